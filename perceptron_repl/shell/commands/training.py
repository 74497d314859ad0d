"""Commands that train."""

from collections.abc import Iterator
from typing import Any

from perceptron_repl.learn import training
from perceptron_repl.learn.given import outcome_without_rows
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import Goal
from perceptron_repl.shell.command import Result, choice, command, whole
from perceptron_repl.shell.commands.plotting import scene_without_rows
from perceptron_repl.shell.commands.results import LIMITS, SETTINGS, ending, new_run_line, outcome_fields
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.view import log as logs
from perceptron_repl.view import verdicts
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.plot.page import plot_above
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import listing


@command(
    "train",
    "N steps, or until separated",
    whole("steps", "N", "exactly this many steps; without it, until separated, at most 1,000 epochs"),
    *LIMITS,
    choice("--log", "WHAT", "all, updates or none, at any length", ("all", "updates", "none")),
    *SETTINGS,
    examples=(
        "train 20",
        "train --order cyclic --rate 1",
        "train --epochs 50 --keep pocket",
        "train --kernel rbf",
    ),
)
def train(
    workspace: Workspace,
    steps: int | None = None,
    epochs: int | None = None,
    updates: int | None = None,
    log: str | None = None,
    **settings: Any,
) -> Result:
    """Train for N steps, or until the data is separated. With `--keep average` it goes on past that, for 20
    epochs or so, as the average needs."""
    if workspace.now.data is None and not steps and isinstance(settings.get("start"), tuple):
        return _take_as_given(workspace, settings)
    run, is_new = workspace.run_for(settings)
    began = run.state
    training.train(run, Goal(steps, epochs, updates))
    workspace.now = workspace.now._replace(goal=Goal(None, epochs, updates))
    outcome, excerpt = run.outcome, None
    if log == "all" or (log is None and steps is not None):
        excerpt = logs.steps_since(run, began.step, abridge=log is None)
    elif log != "none":
        excerpt = logs.updates_since(run, began, abridge=log is None)

    def text(screen: Screen) -> Iterator[str]:
        yield from new_run_line(screen, run) if is_new else ()
        yield from logs.table(screen, excerpt) if excerpt else ()
        yield "\n".join(ending(screen, workspace, run))

    return Result(lambda: outcome_fields(outcome, excerpt), text)


def _take_as_given(workspace: Workspace, settings: dict[str, Any]) -> Result:
    """Make a model of the weights in --start, though there are no rows."""
    outcome = outcome_without_rows(settings)
    workspace.replace(Work(saved=outcome))
    model = outcome.model

    def text(screen: Screen) -> list[str]:
        hint = f"Type {listing(model.schema.features, 4)} to ask about a point."
        below = [*weights_line(screen, model), *verdicts.verdict(screen, outcome), *screen.wrap(hint)]
        return (
            plot_above(screen, scene_without_rows(model), below) if len(model.schema.features) <= 2 else below
        )

    return Result(lambda: outcome_fields(outcome), text)


@command("reset", "start the run anew")
def reset(workspace: Workspace) -> Result:
    """Start a new run with the same settings, and a fresh seed unless one was given."""
    run = workspace.take(Run(workspace.data, workspace.settings({})), trained=False)
    return Result(lambda: outcome_fields(run.outcome), lambda screen: new_run_line(screen, run))
