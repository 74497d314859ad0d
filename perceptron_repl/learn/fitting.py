"""`fit`: a good model of real data, an honest measure of it, and its probabilities."""

from functools import partial
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.dataset import Dataset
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
from perceptron_repl.learn.trees import LEAF_SHARE

KERNELS = "linear", "rbf", "poly", "trees", "auto"
_MOST_ROWS_MEASURED = 5000
_MARGIN = 1.5  # times the mean squared length of a row; it mends the ranking of rare classes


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
    folds, encoder = dealing.deal(data, seed), data.schema.encoder
    has_curves = len(data) <= MAX_DUAL_ROWS and encoder.is_drawable
    kernels = [kernel] if kernel != "auto" else ["linear", *["rbf"] * has_curves, "trees"]
    recipes = [recipe(data, name, balance) for name in (kernels if folds else kernels[:1])]
    candidates = [_cross_validate(data, each, folds, seed) for each in recipes] if folds else []
    if candidates:
        # The log loss tells models apart more surely than accuracy does, but a simpler one wins a draw.
        surest = min(candidates, key=lambda each: each.log_loss)
        best = next(each for each in candidates if each.merit >= surest.merit)
        candidates.sort(key=lambda each: each is not best)
    settings, goal = candidates[0].recipe if candidates else recipes[0]
    run = Run(data, settings, seed)
    train(run, goal)
    run.calibrate(candidates[0].calibration if candidates else _calibrate_in_sample(run))
    return Fit(run, goal, folds, candidates)


def recipe(data: Dataset, kernel: str = "linear", balance: bool = False) -> Recipe:
    """Choose the settings: scaled, clipped, shuffled and averaged, with a margin to suit the rows' length."""
    has_text = bool(texts(data.schema.encoder))
    if kernel in ("linear", "trees"):
        margin = _MARGIN * _mean_square(data) * (1 + LEAF_SHARE * (kernel == "trees"))
    else:
        margin = 2 * (kernel == "rbf")
    settings = settings_from(
        order="balanced" if balance else "shuffled",
        rate=1,
        margin=float(f"{margin:.2g}"),
        keep="average",
        kernel=kernel,
        scale=True,
        clip=bool(data.schema.encoder.dense),
        pairs=has_text,
    )
    return Recipe(settings, Goal(epochs=_epochs(len(data), kernel, has_text)))


def _epochs(rows: int, kernel: str, has_text: bool) -> int | None:
    """Return None for as many as an average usually gets. With very many terms, fewer do as well."""
    if rows < 200 or (kernel == "linear" and not has_text):
        return None
    if kernel in ("rbf", "poly"):  # each new row that updates takes time and memory
        return min(max(30_000 // rows, 4), 10)
    return min(max(200_000 // rows, 5), 12, averaging_steps(rows) // rows)


def _mean_square(data: Dataset) -> float:
    """Return the mean squared length of a scaled row, from a sample."""
    rows = clipped(data.subset(np.arange(0, len(data), len(data) // _MOST_ROWS_MEASURED + 1))).rows
    return standardising(rows, data.schema.encoder, centred=True).apply(rows).mean_square()


def _cross_validate(data: Dataset, recipe: Recipe, folds: Folds, seed: int) -> Candidate:
    settings, tested = recipe.settings, range(folds.tested)
    if settings.pairs:  # they are found once; a pair that a fold's training rows lack adds nothing there
        data, settings = data.with_pairs, settings._replace(pairs=False)
    steps = (recipe.goal.epochs or 0) * len(data) or averaging_steps(len(data))
    threads = threads_for(data, settings, steps * (folds.tested + 1))
    work = partial(_test_fold, data, Recipe(settings, recipe.goal), folds, seed)
    parts = progress.in_parallel("Cross-validating", work, tested, threads)
    truth = np.concatenate([data.targets[folds.of_row == fold] for fold in tested])
    predicted, scores = (np.concatenate(each) for each in list(zip(*parts, strict=True))[:2])
    is_balanced = settings.order == "balanced"
    weights = 1 / np.bincount(truth)[truth] if is_balanced else np.ones(len(truth))
    calibration = calibrate(scores, truth, weights)._replace(accuracy=float(np.mean(predicted == truth)))
    losses = -np.log(calibration.probabilities(scores)[np.arange(len(truth)), truth])
    merit, log_loss = (float(np.average(each, weights=weights)) for each in (predicted == truth, losses))
    return Candidate(
        recipe, evaluation_of(data.schema.answers, truth, predicted, scores), calibration, merit, log_loss
    )


def _test_fold(data: Dataset, recipe: Recipe, folds: Folds, seed: int, fold: int) -> Prediction:
    training, testing = folds.split(fold)
    run = Run(data.subset(training), recipe.settings, seed)
    train(run, recipe.goal)
    return run.model.answer(data.rows.take(testing))


def _calibrate_in_sample(run: Run) -> Calibration:
    """With too few rows to leave any out, stay as unsure as a single right answer would leave one."""
    scores = run.model.class_scores(run.form.data.rows)
    slope = 1 / (float(np.ptp(scores, axis=1).mean()) or 1.0)
    return Calibration((slope, slope), floor=1 / 2)
