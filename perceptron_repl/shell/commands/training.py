"""Commands that train."""

import time
from collections.abc import Iterator
from typing import Any

from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.learn import training
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import FIT, Goal
from perceptron_repl.shell.command import Result, choice, command, whole
from perceptron_repl.shell.commands.common import (
    LIMITS,
    SEED,
    SETTINGS,
    new_run_line,
    outcome_fields,
    plot_above,
)
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import answers, verdicts
from perceptron_repl.view import log as logs
from perceptron_repl.view.plot.scatter import Scene
from perceptron_repl.view.text import Screen

_LEAST_SOLVER_SECONDS = 0.15


def _is_separable(workspace: Workspace, run: Run, seconds: float) -> bool | None:
    """As far as can be told in a small share of the time that training took."""
    known, budget = workspace.separable, _LEAST_SOLVER_SECONDS + seconds / 10
    if known.get(run.data) is None and not run.problem.curved:
        from perceptron_repl.learn import separability

        answer = separability.decide(run.data, budget)
        known[run.data] = None if answer is None else isinstance(answer, separability.Separable)
    return known.get(run.data)


def ending(screen: Screen, workspace: Workspace, run: Run, seconds: float = 0.0) -> list[str]:
    """How every run ends: the plot, the verdict and, if it is not separated, what to try."""
    outcome = run.outcome
    lines = verdicts.verdict(screen, outcome)
    if not outcome.verdict.separated:
        lines.append(verdicts.advice(run, _is_separable(workspace, run, seconds)))
    return plot_above(screen, Scene(run.data, outcome.model, workspace.now.query), screen.wrap(*lines))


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
    """Train for N steps, or until the data is separated."""
    run, is_new = workspace.run_for(settings)
    began, clock = run.state, time.monotonic()
    training.train(run, Goal(steps, epochs, updates))
    outcome, seconds = run.outcome, time.monotonic() - clock
    excerpt = None
    if log == "all" or (log is None and steps is not None):
        excerpt = logs.steps_since(run, began.step, abridge=log is None)
    elif log != "none":
        excerpt = logs.updates_since(run, began, abridge=log is None)

    def text(screen: Screen) -> Iterator[str]:
        yield from new_run_line(screen, run) if is_new else ()
        yield from logs.table(screen, excerpt) if excerpt else ()
        yield "\n".join(ending(screen, workspace, run, seconds))

    return Result(lambda: outcome_fields(outcome, excerpt), text)


@command("fit", "a good model of real data", SEED)
def fit(workspace: Workspace, seed: int | None = None) -> Result:
    """Train scaled, shuffled and averaged, and give the cross-validated accuracy."""
    data, chosen = workspace.data, seed_or_fresh(seed)
    accuracy = training.cross_validate(data, FIT, chosen)
    run = Run(data, FIT._replace(seed=seed), chosen)
    training.train(run, Goal())
    workspace.take(run)
    outcome, line = run.outcome, f"train {run.outcome.settings.typed()}"

    def text(screen: Screen) -> list[str]:
        lines = [
            *verdicts.verdict(screen, outcome),
            *answers.cross_validation(data, accuracy),
            f"To repeat it: `{line}`",
        ]
        return plot_above(screen, Scene(data, outcome.model), screen.wrap(*lines))

    extra = {"cv_accuracy": accuracy, "baseline": data.baseline, "line": line}
    return Result(lambda: outcome_fields(outcome) | extra, text)


@command("reset", "start the run anew")
def reset(workspace: Workspace) -> Result:
    """Start a new run with the same settings, and a fresh seed unless one was given."""
    run = workspace.take(Run(workspace.data, workspace.settings({})), trained=False)
    return Result(lambda: outcome_fields(run.outcome), lambda screen: new_run_line(screen, run))
