"""Commands that say why: whether the data can be separated, and how much of a run is luck."""

import math
from collections.abc import Iterator
from typing import Any

from perceptron_repl.data import catalog
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.errors import PerceptronError, counted, listing
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.training import Goal
from perceptron_repl.learn.trials import TEST_POINTS, Statistics, run_trials, statistics
from perceptron_repl.shell.command import FILES, Parameter, Result, command, whole
from perceptron_repl.shell.commands.common import LIMITS, SETTINGS, plot_above
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import reports
from perceptron_repl.view.curves import histogram
from perceptron_repl.view.scatter import Scene
from perceptron_repl.view.text import Screen, number

CHECK_SECONDS = 120
MARGIN_SECONDS = 15  # past this, a margin that is "at least" so large will do


@command("check", "can any line separate it?")
def check(workspace: Workspace) -> Result:
    """Decide whether any hyperplane separates the data, and give the margin or the proof."""
    from perceptron_repl.learn import separability

    data = workspace.data
    answer = separability.decide(data, CHECK_SECONDS)
    if answer is None:
        raise PerceptronError(
            f"No answer could be verified: the data is too large for the limit of {CHECK_SECONDS} seconds, "
            "or too near the edge of floating-point precision. `fit` shows how well a line does."
        )
    workspace.separable[data] = isinstance(answer, separability.Separable)
    if isinstance(answer, separability.Inseparable):
        rows = (answer.witness + 1).tolist()
        flat = reports.flat_name(data)
        why = f"no {flat} can split even rows {listing(rows, 12)}, as their classes' convex hulls meet"
        if len(rows) == 2:
            why = f"rows {rows[0]} and {rows[1]} are the same point, with different classes"
        tried = len(rows) == 2 or (workspace.now.run and workspace.run.problem.curved)
        lines = [f"Not separable: {why}.", *([] if tried else [reports.beyond_lines(data)])]
        scene = Scene(data, proof=answer.witness.tolist())
        return Result(
            lambda: {"separable": False, "witness": rows},
            lambda screen: plot_above(screen, scene, screen.wrap(*lines)),
        )

    found = separability.largest_margin(data, answer, MARGIN_SECONDS)
    least = "" if found.is_largest else "at least "
    lines = [
        f"Separable, with largest margin {least}{number(found.margin)} and radius {number(found.radius)}.",
        f"Novikoff's bound, (radius/margin)^2, is {number(found.bound)} updates from a zero start.",
        *_beside_bound(workspace.now.run),
    ]
    fields = {
        "separable": True,
        **found._asdict(),
        "bound": found.bound if math.isfinite(found.bound) else None,
    }
    return Result(lambda: fields, lambda screen: screen.wrap(*lines))


def _beside_bound(run: Run | None) -> list[str]:
    if run is None:
        return []
    unlike = run.settings.scale or run.problem.curved or any(run.settings.start or ())
    caveat = ", but the bound is not for its --scale, --kernel or --start" if unlike else ""
    return [f"This run has made {counted(run.state.updates, 'update')}{caveat}."]


def _spread(name: str, figures: Statistics) -> str:
    mean, median, stderr = number(figures.mean, 4), number(figures.median, 4), number(figures.stderr, 2)
    return f"{name}: mean {mean}, standard error {stderr}, median {median}."


def _replay_lines(data: Dataset, settings: Settings, goal: Goal) -> list[str]:
    limits = [f"--{name} {value}" for name, value in goal._asdict().items() if value is not None]
    lines = [" ".join(["  train", *limits, settings.typed()])]
    if data.recipe:
        recipe = data.recipe._replace(seed=settings.seed or 0)
        options = (
            f"--{name} {value}"
            for name, value in recipe._asdict().items()
            if name != "kind" and value != recipe._field_defaults.get(name)
        )
        lines.insert(0, " ".join(["  generate", recipe.kind, *options]))
    return lines


@command(
    "trials",
    "statistics of many runs",
    whole("count", "N", "how many runs", required=True),
    *LIMITS,
    Parameter("--test", "FILE", "labelled rows to measure the test error on", also_offers=FILES),
    *SETTINGS,
    examples=("trials 100", "trials 100 --order random-mistake"),
)
def trials(
    workspace: Workspace,
    count: int,
    epochs: int | None = None,
    updates: int | None = None,
    test: str | None = None,
    **given: Any,
) -> Result:
    """Repeat a run many times and show the spread of its updates. The current run is left alone."""
    data, settings, goal = workspace.data, workspace.settings(given), Goal(None, epochs, updates)
    done = run_trials(
        data, settings, goal, count, None if test is None else catalog.load_like(test, data.schema)
    )
    made, errors = (
        statistics(done.updates),
        None if done.test_errors is None else statistics(done.test_errors),
    )
    unseparated, longest = count - int(done.separated.sum()), int(done.updates.argmax()) + 1
    replay = _replay_lines(data, settings._replace(seed=done.seed_of(longest)), goal)

    def text(screen: Screen) -> Iterator[str]:
        fresh = f", each on a fresh set and {TEST_POINTS:,} test points" if data.recipe else ""
        yield from screen.wrap(
            f"{counted(count, 'trial')}{fresh}: {settings._replace(seed=done.seed).typed('order')}"
        )
        yield from histogram(screen, done.updates)
        yield from screen.wrap(
            _spread("Updates", made),
            _spread("Test error", errors) if errors else "Test error: add `--test FILE` to measure it.",
            f"{unseparated:,} of {counted(count, 'run')} hit the limit unseparated.",
            f"To replay trial {longest}, the longest (a seed's last six digits are the trial):",
        )
        yield from replay

    return Result(
        lambda: {
            "trials": count,
            "updates": made._asdict(),
            "test_error": errors and errors._asdict(),
            "hit_limit": unseparated,
            "seed": done.seed,
            "replay": [line.strip() for line in replay],
        },
        text,
    )
