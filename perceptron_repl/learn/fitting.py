"""`fit`: a good model of real data, an honest measure of it, and its probabilities."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.encoder import Values
from perceptron_repl.data.query import texts
from perceptron_repl.learn import folds as dealing
from perceptron_repl.learn.calibration import Calibration, calibrate
from perceptron_repl.learn.evaluate import Evaluation, evaluation_of
from perceptron_repl.learn.folds import Folds
from perceptron_repl.learn.inputs import clipped, standardising
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS
from perceptron_repl.learn.model import Prediction
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings, settings_from
from perceptron_repl.learn.training import Goal, averaging_steps, threads_for, train
from perceptron_repl.learn.trees import LEAF_SHARE, MAX_LEAF_CELLS, USUAL_TREES

KERNELS = "linear", "rbf", "poly", "trees", "auto"
_MOST_ROWS_MEASURED = 1000
# The margin is so many times the mean squared length of a row. It mends the ranking of rare classes.
_MARGIN, _TEXT_MARGIN = 1.5, 2.5


class Recipe(NamedTuple):
    settings: Settings
    goal: Goal


class Candidate(NamedTuple):
    """A recipe, with how it did on rows that were left out of training."""

    recipe: Recipe
    held_out: Evaluation
    calibration: Calibration
    merit: float  # the accuracy or, where classes count the same, their mean recall
    log_loss: float


class Fit(NamedTuple):
    run: Run
    goal: Goal
    folds: Folds | None  # None if there are too few rows to cross-validate
    candidates: list[Candidate]  # the one that was taken comes first

    @property
    def held_out(self) -> Evaluation | None:
        return self.candidates[0].held_out if self.candidates else None


def fit(data: Dataset, kernel: str, balance: bool, seed: int) -> Fit:
    """Cross-validate each recipe that `kernel` allows, and train the best on all the rows."""
    folds = dealing.deal(data, seed)
    has_curves = len(data) <= MAX_DUAL_ROWS and not data.schema.encoder.is_open_ended
    kernels = [kernel] if kernel != "auto" else ["linear", *["rbf"] * has_curves, "trees"]
    recipes = [recipe(data, name, balance) for name in kernels]
    if folds is None:
        run = _trained(data, recipes[0], seed)
        run.calibrate(_calibrate_in_sample(run))
        return Fit(run, recipes[0].goal, None, [])

    testing, candidates = _Testing(data, folds, seed), []
    for each in recipes:
        # A lone recipe's last run need not wait for its folds, unless memory is short.
        trains_alongside = len(recipes) == 1 and folds.tested > 1
        jobs: list[Callable[[], Any]] = [partial(_trained, data, each, seed)] * trains_alongside
        jobs += [partial(testing.answers, each, fold) for fold in range(folds.tested)]
        steps = (each.goal.epochs or 0) * len(data) or averaging_steps(len(data))
        threads = threads_for(data, each.settings, steps * (folds.tested + 1))
        results = progress.in_parallel("Cross-validating", operator.call, jobs, threads)
        candidates.append(testing.candidate(each, results[trains_alongside:]))
    # The log loss tells models apart more surely than accuracy does, but a simpler one wins a draw.
    surest = min(candidates, key=lambda each: each.log_loss)
    best = next(each for each in candidates if each.merit >= surest.merit)
    run = results[0] if trains_alongside else _trained(data, best.recipe, seed)
    run.calibrate(best.calibration)
    return Fit(run, best.recipe.goal, folds, sorted(candidates, key=lambda each: each is not best))


def _trained(data: Dataset, recipe: Recipe, seed: int) -> Run:
    run = Run(data, recipe.settings, seed)
    train(run, recipe.goal)
    return run


def recipe(data: Dataset, kernel: str = "linear", balance: bool = False) -> Recipe:
    """Choose the settings: scaled, clipped, shuffled and averaged, with a margin to suit the rows' length."""
    text_count, square = len(texts(data.schema.encoder)), _mean_square(data)
    most_trees = MAX_LEAF_CELLS // len(data)
    margins = {
        "linear": (_TEXT_MARGIN if text_count else _MARGIN) * square,
        "trees": _MARGIN * (1 + LEAF_SHARE) * square,
        "rbf": 2,
        "poly": 0,
    }
    settings = settings_from(
        order="balanced" if balance else "shuffled",
        rate=1,
        margin=float(f"{margins[kernel]:.2g}"),
        keep="average",
        kernel=kernel,
        trees=most_trees if kernel == "trees" and most_trees < USUAL_TREES else None,
        scale=True,
        clip=bool(data.schema.encoder.dense),
        pairs=text_count > 0,
    )
    return Recipe(settings, Goal(epochs=_epochs(len(data), kernel, text_count, square)))


def _epochs(rows: int, kernel: str, text_count: int, square: float) -> int | None:
    """Return how many epochs to train for, or None for as many as an average usually gets."""
    if kernel == "linear" and text_count:
        # The less of a row's length is its text, the more slowly the words learn.
        return min(
            round(min(max(200_000 // rows, 5), 30) * square / (text_count + 1)), 20_000_000 // rows, 500
        )
    if rows < 200 or kernel == "linear":
        return None
    if kernel == "trees":
        return min(max(200_000 // rows, 5), 12, averaging_steps(rows) // rows)
    return min(max(30_000 // rows, 4), 10)  # each new row that updates takes time and memory


def _mean_square(data: Dataset) -> float:
    """Return the mean squared length of a scaled row, from a sample."""
    rows = clipped(data.subset(np.arange(0, len(data), len(data) // _MOST_ROWS_MEASURED + 1))).rows
    return standardising(rows, data.schema.encoder, centred=True).apply(rows).mean_square()


class _Testing:
    """The rows of all the folds, prepared once. That uses no labels, so it flatters no figure."""

    def __init__(self, data: Dataset, folds: Folds, seed: int) -> None:
        data = data.with_pairs if texts(data.schema.encoder) else data
        if len(used := np.flatnonzero(folds.of_row < folds.fold_count)) < len(data):
            data, folds = data.subset(used), folds._replace(of_row=folds.of_row[used])
        self._folds, self._seed, self._unclipped, rows = folds, seed, data.rows, clipped(data).rows
        # The scale of a rare term depends on each row that has it, so such terms are scaled in each fold.
        self._scaling = None
        if not data.schema.encoder.is_open_ended:
            self._scaling = standardising(rows, data.schema.encoder, centred=True)
            rows = self._scaling.apply(rows)
        self._training = replace(data, rows=rows, values=Values(rows.dense))  # no fold needs the cells

    def answers(self, recipe: Recipe, fold: int) -> Prediction:
        """Train without a fold, and answer for its rows."""
        settings = recipe.settings._replace(clip=False, pairs=False, scale=not self._scaling)
        training = self._training.subset(np.flatnonzero(self._folds.of_row != fold))
        model = _trained(training, Recipe(settings, recipe.goal), self._seed).model
        rows = self._unclipped.take(np.flatnonzero(self._folds.of_row == fold))
        return model.answer(self._scaling.apply(rows) if self._scaling else rows)

    def candidate(self, recipe: Recipe, by_fold: list[Prediction]) -> Candidate:
        targets, answers = self._training.targets, self._training.schema.answers
        truth = np.concatenate([targets[self._folds.of_row == fold] for fold in range(len(by_fold))])
        predicted = np.concatenate([each.classes for each in by_fold])
        scores = np.concatenate([each.scores for each in by_fold])
        held_out = evaluation_of(answers, truth, predicted, scores)
        weights = (
            1 / np.bincount(truth)[truth] if recipe.settings.order == "balanced" else np.ones(len(truth))
        )
        calibration = calibrate(scores, truth, weights)._replace(accuracy=held_out.accuracy)
        losses = -np.log(calibration.probabilities(scores)[np.arange(len(truth)), truth])
        merit, log_loss = (float(np.average(each, weights=weights)) for each in (predicted == truth, losses))
        return Candidate(recipe, held_out, calibration, merit, log_loss)


def _calibrate_in_sample(run: Run) -> Calibration:
    """With too few rows to leave any out, stay as unsure as a single right answer would leave one."""
    scores = run.model.class_scores(run.form.data.rows)
    slope = 1 / (float(np.ptp(scores, axis=1).mean()) or 1.0)
    return Calibration((slope, slope), floor=1 / 2)
