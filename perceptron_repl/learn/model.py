"""A trained model: scores, predictions, and how it fares on data."""

from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, Mask, pieces
from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import rule
from perceptron_repl.learn.kernels import PRODUCTS_AT_A_TIME, Kernel
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.ties import Ties


class Scaling(NamedTuple):
    centre: Floats
    spread: Floats

    def apply(self, points: Floats) -> Floats:
        scaled = points - self.centre
        scaled /= self.spread
        return scaled


class Curve(NamedTuple):
    """The rows that caused updates, through which a kernel scores any point."""

    kernel: Kernel
    support: Floats  # already scaled
    scaling: Scaling | None

    def products(self, points: Floats) -> Floats:
        if not len(self.support):
            return np.empty((len(points), 0))
        return self.kernel.products(self.scaling.apply(points) if self.scaling else points, self.support)


class Verdict(NamedTuple):
    rows: int
    wrong: int
    mistakes: int  # rows that would cause an update: the wrong ones, and perhaps some on the line

    @property
    def separated(self) -> bool:
        return self.mistakes == 0


def finite(scores: Floats) -> Floats:
    if not np.isfinite(scores).all():
        raise PerceptronError("A score would overflow. Use smaller values, a smaller --rate, or --scale.")
    return scores


def signs(scores: Floats, tie: int) -> Ints:
    """The side that each score predicts."""
    predicted: Ints = (scores >= 0 if tie > 0 else scores > 0).view(np.int8) * 2 - 1
    return predicted


class Model(NamedTuple):
    schema: Schema
    weights: Floats  # one for each feature; with a curve, one for each of its rows
    bias: float
    tie: int
    ties: Ties
    curve: Curve | None = None

    def scores(self, points: Floats) -> Floats:
        scores = np.empty(len(points))
        width = len(self.weights) + points.shape[1] if self.curve else min(len(self.weights), 64)
        with np.errstate(over="ignore", invalid="ignore"):
            for piece in progress.each("Scoring", pieces(len(points), width, PRODUCTS_AT_A_TIME)):
                terms = self.curve.products(points[piece]) if self.curve else points[piece]
                scores[piece] = self.ties.snap(finite(terms @ self.weights + self.bias), points[piece])
        return scores

    def predict(self, points: Floats) -> Ints:
        return signs(self.scores(points), self.tie)

    def mistakes(self, scores: Floats, labels: Ints) -> Mask:
        found: Mask = rule.is_mistake(scores, labels, 0.0, self.tie)
        return found

    def judge(self, data: Dataset) -> Verdict:
        scores = self.scores(data.x)
        wrong = int(np.count_nonzero(signs(scores, self.tie) != data.y))
        mistakes = wrong if scores.all() else int(np.count_nonzero(self.mistakes(scores, data.y)))
        return Verdict(len(data), wrong, mistakes)


class Outcome(NamedTuple):
    """A model with the story of its training: what `model` shows and `save` writes."""

    model: Model
    settings: Settings  # with the seed that was used
    steps: int
    updates: int
    verdict: Verdict
    alpha: Floats | None
