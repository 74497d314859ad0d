"""Experiments: many runs that differ in their seed, to see what is luck, or in a setting, to compare."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.generate import samples
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import history
from perceptron_repl.learn.run import Run, loop_for, step_cost
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.training import Goal, check_steps, threads_for, train

MAX_TRIALS = 999_999
TEST_POINTS = 1000
_LEAST_COST_FOR_THREADS = 2_000_000  # of one run; a shorter one is mostly Python, which threads only slow
_POINTS_IN_ALL_CURVES = 1000  # of one variant, so that many runs have coarser curves


class Variant(NamedTuple):
    """One way to train. Its settings hold a seed."""

    settings: Settings
    goal: Goal


class Curve(NamedTuple):
    """The kept model's error, as a share of the rows, at the end of some epochs."""

    epochs: Floats
    errors: Floats


class Trial(NamedTuple):
    """How one run ended."""

    seed: int
    epochs: int
    updates: int
    separated: bool
    wrong: int
    training_error: float
    test_wrong: int | None
    test_error: float | None
    curve: Curve | None  # of the test error or, without test rows, of the training error


class Statistics(NamedTuple):
    mean: float
    median: float
    stderr: float


def draws_fresh_sets(data: Dataset) -> bool:
    """Say whether each trial generates its own rows and test points."""
    return data.recipe is not None and data.test is None


def run_trials(
    data: Dataset, variants: Sequence[Variant], count: int | None, with_curves: bool = False
) -> list[list[Trial]]:
    """Return `count` trials of each variant or, given None, the one run that its own seed gives."""
    if count is not None and not 1 <= count <= MAX_TRIALS:
        raise PerceptronError(f"The number of runs must be from 1 to the limit of {MAX_TRIALS:,}.")
    for settings, goal in variants[1:]:  # whatever is refused, is refused before any run starts
        check_steps(max((goal.epochs or 0) * len(data), goal.updates or 0))
        Run(data, settings)
    runs = count or 1
    in_full = min(max(_POINTS_IN_ALL_CURVES // runs, 5), history.EPOCHS_IN_FULL) if with_curves else 0

    def work(place: int) -> Trial:
        (settings, goal), rows = variants[place // runs], data
        seed = settings.seed or 0
        if count:  # the trial's number can be read off the seed's last six digits
            seed = seed * (MAX_TRIALS + 1) + place % runs + 1
            rows = _fresh_set(data, seed) if draws_fresh_sets(data) else data
        return _trial(Run(rows, settings._replace(seed=seed)), goal, in_full)

    every, threads = range(runs * len(variants)), _get_ready(data, variants, runs * (1 + with_curves))
    trials = progress.in_parallel("Trials", work, every, threads)
    return [trials[first : first + runs] for first in every[::runs]]


def _get_ready(data: Dataset, variants: Sequence[Variant], runs: int) -> int:
    """Have the loops compiled if the work ahead repays that, and return how many threads should share it."""
    threads = []
    for settings, goal in variants:
        # A run may be over in its first epochs. One that goes on tells the loop so itself.
        steps = goal.updates or len(data) * min(goal.epochs or 5, 20)
        alike = sum(loop_for(each.settings) is loop_for(settings) for each in variants)
        most = threads_for(data, settings, steps * runs * alike)
        threads.append(most if steps * step_cost(data, settings) > _LEAST_COST_FOR_THREADS else 1)
    return min(threads)


def _fresh_set(data: Dataset, seed: int) -> Dataset:
    assert data.recipe
    rows, test = samples(data.recipe._replace(seed=seed), TEST_POINTS)
    return replace(rows, test=test)


def _trial(run: Run, goal: Goal, epochs_in_full: int) -> Trial:
    train(run, goal)
    outcome, test_wrong = run.outcome, run.outcome.test_wrong
    return Trial(
        seed=run.settings.seed or 0,
        epochs=run.epoch_of(outcome.steps),
        updates=outcome.updates,
        separated=outcome.verdict.separated,
        wrong=outcome.verdict.wrong,
        training_error=outcome.verdict.wrong / len(run.data),
        test_wrong=test_wrong,
        test_error=None if test_wrong is None else test_wrong / outcome.test_rows,
        curve=_curve(run, epochs_in_full) if epochs_in_full else None,
    )


def _curve(run: Run, epochs_in_full: int) -> Curve:
    test = run.data.test
    points = [
        (run.epoch_of(state.step), run.test_wrong_at(state) if test else history.wrong_at(run, state))
        for state in history.sampled_epochs(run, epochs_in_full)
    ]
    epochs, wrong = np.array(points, float).T
    return Curve(epochs, wrong / len(test or run.data))


def mean_curve(trials: Sequence[Trial]) -> Curve:
    """Average the trials' curves. A run that has ended keeps its last error."""
    curves = [trial.curve for trial in trials if trial.curve]
    epochs = max((curve.epochs for curve in curves), key=np.max)
    return Curve(epochs, np.mean([np.interp(epochs, *curve) for curve in curves], axis=0))


def measured(trials: Sequence[Trial], name: str) -> Floats:
    """Return one field of each trial, or nothing if it was not measured."""
    return np.array([value for trial in trials if (value := getattr(trial, name)) is not None], float)


def statistics(values: Floats) -> Statistics | None:
    if not len(values):
        return None
    stderr = values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else 0.0
    middle = np.sort(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
    return Statistics(float(values.mean()), float(middle.mean()), float(stderr))
