"""The good default for real data, and an honest measure of it."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.randomness import FOLDS, Rng
from perceptron_repl.learn import jit
from perceptron_repl.learn.confusion import Confusion, confusion
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings, settings_from
from perceptron_repl.learn.training import Goal, train

FOLD_COUNT = 5
MOST_ROWS_FOR_ALL_FOLDS = 100_000  # one fold of more rows gives the accuracy to a few tenths of a point
_MOST_ROWS_TESTED = 250_000  # and a sample of so many does as well as all
_KERNEL_SETTINGS = {"linear": {}, "rbf": {"rate": 1, "margin": 2}, "poly": {"rate": 1}}


class Candidate(NamedTuple):
    settings: Settings
    goal: Goal
    held_out: Confusion | None  # predictions for rows left out of training, if there are enough rows

    @property
    def merit(self) -> float:
        if self.held_out is None:
            return 0.0
        recall = self.held_out.recall.values()
        return sum(recall) / len(recall) if self.settings.order == "balanced" else self.held_out.accuracy


def recipe(rows: int, kernel: str = "linear", balance: bool = False) -> tuple[Settings, Goal]:
    order, extra = "balanced" if balance else "shuffled", _KERNEL_SETTINGS[kernel]
    settings = settings_from(order=order, keep="average", scale=True, kernel=kernel, **extra)
    if kernel == "linear" or rows < 200:
        return settings, Goal()
    # A curve learns its rows by heart in the end, and each new row that updates takes time and memory.
    return settings, Goal(epochs=min(max(30_000 // rows, 4), 10))


def candidates(data: Dataset, kernel: str, balance: bool, seed: int) -> list[Candidate]:
    """Cross-validated, with the best first. A line wins a draw."""
    kernels = [kernel] if kernel != "auto" else ["linear", "rbf"][: 1 + (len(data) <= MAX_DUAL_ROWS)]
    recipes = [recipe(len(data), name, balance) for name in kernels]
    found = [Candidate(*each, cross_validate(data, *each, seed)) for each in recipes]
    return sorted(found, key=lambda candidate: -candidate.merit)


def cross_validate(data: Dataset, settings: Settings, goal: Goal, seed: int) -> Confusion | None:
    folds = min(FOLD_COUNT, int(np.sort(np.bincount(data.targets, minlength=2))[-2]))
    if folds < 2:
        return None
    hands = folds * math.ceil(len(data) / _MOST_ROWS_TESTED)  # only the first `folds` of them are used
    fold_of = _dealt(data.targets, hands, seed)

    def trained_without(fold: int) -> Model:
        run = Run(data.subset(np.flatnonzero((fold_of != fold) & (fold_of < folds))), settings, seed)
        train(run, goal)
        return run.model

    def held_out(fold: int) -> Confusion:
        return confusion(trained_without(fold), data.subset(np.flatnonzero(fold_of == fold)))

    tested = range(folds if len(data) <= MOST_ROWS_FOR_ALL_FOLDS else 1)
    return reduce(Confusion.plus, map(held_out, jit.each_run("Cross-validating", tested)))


def _dealt(targets: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold. They are shuffled within each class and dealt in turn, so every fold has its share."""
    fold_of, chance = np.empty(len(targets), np.int16), Rng(seed, FOLDS).uniform(len(targets)) + targets
    fold_of[progress.wait_for("Dealing folds", chance.argsort)] = np.arange(len(targets)) % folds
    return fold_of


def guessing(data: Dataset) -> Confusion:
    """What always answering the commonest class comes to."""
    sizes = np.bincount(data.targets, minlength=len(data.schema.answers))
    return Confusion(data.schema.answers, np.outer(sizes, np.arange(len(sizes)) == sizes.argmax()))


def giveaways(data: Dataset) -> list[str]:
    """Features that tell the class all by themselves. Such a one is often known only afterwards."""
    sample = slice(None, None, len(data) // 2000 + 1)
    targets, categories = data.targets[sample].astype(np.intp), data.schema.encoder.categories
    guessed_wrong = len(targets) - int(np.bincount(targets).max())
    if guessed_wrong < 10 or len(data.schema.features) < 2:  # too few rows to tell from luck
        return []
    return [
        data.schema.features[place]
        for place in progress.each("Looking for leaks", range(data.x.shape[1]))
        if _wrong_by_itself(data.x[sample, place], targets, place in categories) <= guessed_wrong / 100
    ]


def _wrong_by_itself(values: Floats, targets: Ints, is_category: bool) -> int:
    """The rows missed by a rule that gives a class to each recurring value, or to each of a few ranges."""
    distinct, groups = np.unique(values, return_inverse=True)
    classes = int(targets.max()) + 1
    counts = np.bincount(groups * classes + targets, minlength=len(distinct) * classes).reshape(-1, classes)
    values_recur = len(distinct) * (3 if is_category else 10) <= len(values)
    is_simple = values_recur or np.count_nonzero(np.diff(counts.argmax(axis=1))) < classes
    return len(values) - int(counts.max(axis=1).sum()) if is_simple else len(values)
