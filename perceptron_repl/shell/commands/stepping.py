"""Commands that move through a run."""

from collections.abc import Iterator
from typing import Any

from perceptron_repl.data import numerals
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import history
from perceptron_repl.learn.explain import explain
from perceptron_repl.learn.training import check_steps, next_updates
from perceptron_repl.shell.command import Parameter, Result, command, whole
from perceptron_repl.shell.commands.results import (
    SETTINGS,
    log_entries,
    new_run_line,
    outcome_fields,
    weight_fields,
)
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import log as logs
from perceptron_repl.view import reports, verdicts
from perceptron_repl.view.blackboard import workings
from perceptron_repl.view.log import Excerpt
from perceptron_repl.view.plot.page import plot_above
from perceptron_repl.view.plot.scene import scene_of_step
from perceptron_repl.view.text import Screen

_MOST_EPOCHS, _EPOCHS_AT_EACH_END = 1000, 20


def _lesson(
    workspace: Workspace, is_new: bool = False, several: Excerpt | None = None, lead: str = "Step"
) -> Result:
    """Work out the step that the run stands at, after the log of `several` updates that led there."""
    run = workspace.run
    outcome, step = run.outcome, explain(run)
    scene = workspace.show(scene_of_step(run, step))

    def text(screen: Screen) -> Iterator[str]:
        yield from new_run_line(screen, run) if is_new else ()
        yield from logs.table(screen, several) if several else ()
        below = [*verdicts.verdict(screen, outcome, is_brief=True), *screen.wrap(*verdicts.repeats(run))]
        arithmetic = workings(screen, run, lead)
        lines = plot_above(screen, scene, below, above=arithmetic)
        if len(lines) >= screen.height:  # the plot scrolls away, rather than the arithmetic
            lines = plot_above(screen, scene, arithmetic + below)
        yield "\n".join(lines)

    # A batch update comes of its whole epoch.
    steps = len(run.data) if run.settings.batch and step and step.updated else 1
    this_step = Excerpt(run, ((max(outcome.steps - steps, 0), outcome.steps),))
    return Result(lambda: outcome_fields(outcome, several or this_step), text)


@command(
    "next",
    "one update, worked out",
    whole("count", "N", "how many updates (1)"),
    *SETTINGS,
    examples=("next", "next --order cyclic --rate 1", "next 3"),
)
def next_update(workspace: Workspace, count: int = 1, **settings: Any) -> Result:
    """Make the next update and show its arithmetic. At the prompt, Enter then repeats it."""
    run, is_new = workspace.run_for(settings)
    began = run.state
    next_updates(run, count)
    if count and run.state.updates == began.updates:
        outcome = run.outcome
        return Result(
            lambda: outcome_fields(outcome),
            lambda screen: screen.wrap(
                *verdicts.verdict(screen, outcome),
                "No update is left. `back` steps back; `reset` starts again.",
            ),
        )
    return _lesson(workspace, is_new, logs.updates_since(run, began, abridge=True) if count > 1 else None)


@command(
    "back",
    "take an update back",
    whole("count", "N", "how many updates (1)"),
    examples=("back", "back 3"),
)
def back(workspace: Workspace, count: int = 1) -> Result:
    """Take back the last update."""
    run = workspace.run
    if count:
        run.seek(updates=max(0, run.state.updates - count))
    return _lesson(workspace, lead="Back at step")


@command(
    "goto",
    "move to a step",
    whole("step", "STEP", "0 is the start", required=True),
    examples=("goto 5",),
)
def goto(workspace: Workspace, step: int) -> Result:
    """Move to a step, back or ahead."""
    run, is_new = workspace.run_for({})
    run.seek(check_steps(step))
    return _lesson(workspace, is_new)


@command(
    "log",
    "any steps, or the epochs",
    Parameter(
        "first",
        "FROM",
        "the first step to show; or epochs, for the table of them",
        lambda text: "epochs" if text.lower() in ("epochs", "epoch") else numerals.parse_whole(text),
        offers=("epochs",),
    ),
    whole("last", "TO", "the last step or epoch (where the run stands)"),
    examples=("log", "log 1 10", "log epochs"),
)
def show_log(workspace: Workspace, first: int | str | None = None, last: int | None = None) -> Result:
    """Show any part of the run's log, or its epochs."""
    run = workspace.run
    end = run.state.step
    if isinstance(first, str):
        return _epochs(workspace, last)
    if first is None:
        excerpt = logs.steps_since(run, 0, abridge=True)
    elif 1 <= first <= (last := end if last is None else min(last, end)):
        excerpt = Excerpt(run, ((first - 1, last),))
    else:
        raise PerceptronError(f"The run stands at step {end:,}. Give FROM and then TO, from 1 up to that.")
    return Result(
        lambda: {"steps": end, "log": log_entries(excerpt)},
        lambda screen: logs.table(screen, excerpt) if end else ["The run has taken no step yet."],
    )


def _epochs(workspace: Workspace, last: int | None) -> Result:
    run, end = workspace.run, workspace.run.state.step
    every = range(1, run.epoch_of(end) + 1)[:last]
    is_abridged = last is None and len(every) > _MOST_EPOCHS
    parts = [every[:_EPOCHS_AT_EACH_END], every[-_EPOCHS_AT_EACH_END:]] if is_abridged else [every]
    epochs = (epoch for part in parts for epoch in history.epochs(run, part, end))
    if every:
        workspace.table = reports.Table(
            "epochs", lambda: reports.epoch_rows(run, history.epochs(run, every, end))
        )

    def fields(epoch: history.Epoch) -> dict[str, Any]:
        return {
            "epoch": epoch.epoch,
            "updates": epoch.updates,
            "wrong": epoch.verdict.wrong,
            "mistakes": epoch.verdict.mistakes,
            "test_wrong": epoch.test_wrong,
            "norm": history.norm(epoch.model),
            **weight_fields(epoch.model),
        }

    more = [f"`log epochs {len(every)}` shows them all."] * is_abridged
    return Result(
        lambda: {"steps": end, "epochs": list(map(fields, epochs))},
        lambda screen: reports.epoch_lines(screen, run, epochs) + more,
    )
