"""Repeating a run many times, to see what is luck."""

from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Mask
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.generate import samples
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.evaluate import evaluate
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.training import Goal, train

MAX_TRIALS = 999_999
TEST_POINTS = 1000


class Statistics(NamedTuple):
    mean: float
    median: float
    stderr: float


class Trials(NamedTuple):
    seed: int
    updates: Floats
    test_errors: Floats | None
    separated: Mask

    def seed_of(self, trial: int) -> int:
        return _trial_seed(self.seed, trial)


def _trial_seed(seed: int, trial: int) -> int:
    """The trial's number can be read off the last six digits."""
    return seed * (MAX_TRIALS + 1) + trial


def statistics(values: Floats) -> Statistics:
    stderr = values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else 0.0
    middle = np.sort(values)[(len(values) - 1) // 2 : len(values) // 2 + 1]
    return Statistics(float(values.mean()), float(middle.mean()), float(stderr))


def run_trials(data: Dataset, settings: Settings, goal: Goal, count: int, test: Dataset | None) -> Trials:
    if not 1 <= count <= MAX_TRIALS:
        raise PerceptronError(f"The number of trials must be from 1 to the limit of {MAX_TRIALS:,}.")
    if data.recipe and test:
        raise PerceptronError("--test cannot go with generated data: each trial draws its own test points.")
    seed, recipe = seed_or_fresh(settings.seed), data.recipe
    updates, errors, separated = np.empty(count), np.empty(count), np.empty(count, bool)
    for done in progress.each("Trials", range(count)):
        trial_seed = _trial_seed(seed, done + 1)
        if recipe:
            data, test = samples(recipe._replace(seed=trial_seed), TEST_POINTS)
        run = Run(data, settings._replace(seed=trial_seed))
        train(run, goal)
        outcome = run.outcome
        updates[done], separated[done] = outcome.updates, outcome.verdict.separated
        if test:
            errors[done] = 1 - evaluate(outcome.model, test).accuracy
    return Trials(seed, updates, errors if test else None, separated)
