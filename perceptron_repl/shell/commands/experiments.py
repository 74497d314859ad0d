"""`trials`: how much of a run is luck."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_repl.data import numerals, strings
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import holdout
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.training import Goal
from perceptron_repl.learn.trials import TEST_POINTS, Statistics, Trials, run_trials, statistics
from perceptron_repl.shell.command import FILES, Parameter, Result, command, whole
from perceptron_repl.shell.commands.loading import READING, change, check_source, data_fields
from perceptron_repl.shell.commands.parameters import LIMITS, SETTINGS
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view.plot.curves import histogram
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import counted


def _spread(name: str, figures: Statistics) -> str:
    mean, median, stderr = number(figures.mean, 4), number(figures.median, 4), number(figures.stderr, 2)
    return f"{name}: mean {mean}, standard error {stderr}, median {median}."


def _what_varies(done: Trials) -> list[tuple[str, Floats]]:
    """A measure that is the same in every run would be one bar."""
    measures = [
        ("updates", done.updates),
        *([] if done.test_errors is None else [("test error", done.test_errors)]),
    ]
    return [(name, values) for name, values in measures if np.ptp(values)] or measures[:1]


def _replay_lines(data: Dataset, settings: Settings, goal: Goal) -> list[str]:
    lines = [" ".join(["  train", *goal.typed(), settings.typed()])]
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
    "test",
    "set test rows aside",
    Parameter(
        "source",
        "SHARE|FILE|none",
        "the share of each class to set aside, a file of labelled rows, or none to put things back",
        offers=("none",),
        also_offers=FILES,
        required=True,
        takes_rest=True,
    ),
    whole("--seed", "N", "the same seed sets the same rows aside"),
    *READING,
    examples=("test 0.3", "test 0.3 --seed 1", "test test.csv", "test none"),
)
def set_test_rows(workspace: Workspace, source: str, seed: int | None = None, **reading: str) -> Result:
    """Choose test rows, from which nothing is learned. From then on, verdicts, tables and curves give the
    test error beside the training error."""
    data, share = holdout.put_back(workspace.data), _share(source)
    is_none = source.lower() == "none"
    if seed is not None and share is None:
        raise PerceptronError("--seed goes only with a share, as in `test 0.3 --seed 1`.")
    if reading and (is_none or share):
        raise PerceptronError(f"--{next(iter(reading))} says how to read a file. Name one, or leave it out.")
    if is_none:
        if workspace.data.test:
            return change(workspace, Work(data), "No test rows now")
        return Result(lambda: data_fields(workspace.now), lambda screen: ["There are no test rows."])
    if len(data.schema.classes) < 2:
        raise PerceptronError("A test needs rows of two classes. `add` one of the other class first.")
    if share:
        data = holdout.set_aside(data, share, seed_or_fresh(seed))
    else:
        check_source(workspace, source)
        data = replace(data, test=catalog.load_like(source, data.schema, "test FILE", **reading))
    return change(workspace, Work(data), "To train on", "`train` now gives the test error too.")


def _share(text: str) -> float | None:
    """Read a share such as 0.3, 1/3 or 30%. Anything that is no number is taken for a name."""
    try:
        share = numerals.parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except PerceptronError:
        return None
    if not 0 < share < 1:
        raise PerceptronError("The share must be above 0 and below 1. For 30% of the rows, type `test 0.3`.")
    return share


@command(
    "trials",
    "statistics of many runs",
    whole("count", "N", "how many runs", required=True),
    *LIMITS,
    Parameter("--test", "FILE", "labelled rows to measure the test error on", also_offers=FILES),
    *READING,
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
    """Show the spread of the updates and the test error over many runs. The current run is left alone."""
    reading = {name: given.pop(name) for name in list(given) if name not in Settings._fields}
    data, settings, goal = workspace.data, workspace.settings(given), Goal(None, epochs, updates)
    test_data = None
    if test is not None:
        check_source(workspace, test)
        line = " ".join([f"trials {count}", *goal.typed(), settings.typed(), "--test", strings.quoted(test)])
        test_data = catalog.load_like(test, data.schema, line, **reading)
    elif reading:
        raise PerceptronError(
            f"--{next(iter(reading))} says how to read `--test FILE`. Add that, or leave it out."
        )
    done = run_trials(data, settings, goal, count, test_data)
    made = statistics(done.updates)
    errors = None if done.test_errors is None else statistics(done.test_errors)
    unseparated, longest = count - int(done.separated.sum()), int(done.updates.argmax()) + 1
    replay = _replay_lines(data, settings._replace(seed=done.seed_of(longest)), goal)

    def text(screen: Screen) -> Iterator[str]:
        fresh = f", each on a fresh set and {TEST_POINTS:,} test points" if data.recipe else ""
        is_random = data.recipe or settings.is_random
        line = settings._replace(seed=None).typed("order") + f" --seed {done.seed}" * bool(is_random)
        yield from screen.wrap(f"{counted(count, 'trial')}{fresh}: {line}")
        for name, values in _what_varies(done):
            yield from histogram(screen, values, name)
        yield from screen.wrap(
            _spread("Updates", made),
            _spread("Test error", errors) if errors else "Test error: add `--test FILE` to measure it.",
            f"{unseparated:,} of {counted(count, 'run')} hit the limit unseparated.",
            f"To replay trial {longest}, the longest (a seed's last six digits are the trial):"
            if is_random
            else "Nothing is random in this order, so every trial was the same run:",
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
