"""A trained model: its predictions, its scores, and how it fares on data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, Mask, pieces
from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import grid, rule, ties
from perceptron_repl.learn.inputs import Curved, Straight
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.task import Noise

_CELLS_AT_A_TIME = 1 << 16  # they stay in the processor's cache


class Verdict(NamedTuple):
    rows: int
    wrong: int
    mistakes: int  # rows that would cause an update: the wrong ones, and those on the line or in the margin

    @property
    def separated(self) -> bool:
        return self.mistakes == 0


def finite(scores: Floats) -> Floats:
    if not np.isfinite(scores).all():
        raise PerceptronError("A score would overflow. Use smaller values, a smaller --rate, or --scale.")
    return scores


@dataclass(frozen=True, eq=False)
class Model:
    """It holds the loop's own numbers, so it decides every tie as the loop did.

    Methods take `x` with a column for each feature, and give classes as places in `schema.answers`.
    """

    schema: Schema
    inputs: Straight | Curved
    weights: Floats  # vectors of w and b, counted in `unit`
    unit: Fraction
    noise: Noise
    tie: int
    margin: float
    in_fractions: bool = False  # whether its numbers are to be shown as fractions

    @cached_property
    def coefficients(self) -> Floats:
        """The weights as the rule on paper has them: for scaled terms, or for a kernel's rows."""
        return in_own_units(self.weights, self.unit, self.noise)

    @cached_property
    def planes(self) -> Floats | None:
        """Vectors of w and b in the data's own units. A curved model has none."""
        return self.inputs.planes(self.coefficients)

    @property
    def biases(self) -> Floats:
        return (self.coefficients if self.planes is None else self.planes)[:, -1]

    def stated(self) -> dict[str, Any]:
        """The weights and the bias as plain lists and numbers."""
        weights = None if self.planes is None else self.planes[:, :-1]
        return {"weights": one_or_each(weights), "bias": one_or_each(self.biases)}

    @property
    def is_blank(self) -> bool:
        return not self.coefficients[:, :-1].any()

    def predict(self, x: Floats) -> Ints:
        return np.concatenate([self._decide(rows, self._quick(rows))[0] for _, rows in self._rows(x)])

    def answer(self, x: Floats) -> tuple[Ints, Floats]:
        """Each row's class and its score: the signed one of two classes, or the winner's of many."""
        predicted, scores = np.empty(len(x), np.int8), np.empty(len(x))
        for piece, rows in self._rows(x):
            predicted[piece], scores[piece] = self._decide(rows, self._quick(rows))
        return predicted, self._in_own_units(scores)

    def class_scores(self, x: Floats, are_terms: bool = False) -> Floats:
        """A column for each answer. Of two, the negative class scores 0."""
        scores = np.zeros((len(x), len(self.schema.answers)))
        for piece, rows in self._rows(x, are_terms):
            quick = self._quick(rows)
            scores[piece, -len(quick) :] = self._settle(rows, quick, self.weights[:, None]).T
        return self._in_own_units(scores)

    def judge(self, data: Dataset) -> Verdict:
        wrong = mistakes = 0
        for piece, rows in self._rows(data.x):
            quick, labels = self._quick(rows), data.targets[piece]
            predicted, scores = self._decide(rows, quick)
            wrong += (wrong_here := int(np.count_nonzero(predicted != labels)))
            may_be_more = self.margin or len(quick) > 1 or not scores.all()
            mistakes += int(self._mistakes(rows, quick, labels).sum()) if may_be_more else wrong_here
        return Verdict(len(data), wrong, mistakes)

    def _rows(self, x: Floats, are_terms: bool = False) -> Iterator[tuple[slice, Floats]]:
        width = max(min(self.schema.encoder.width, 128), *self.weights.shape[: 1 + (self.planes is None)])
        for piece in progress.each("Scoring", pieces(max(len(x), 1), width, _CELLS_AT_A_TIME)):
            with np.errstate(over="ignore", invalid="ignore"):
                rows = self.inputs.of(x[piece] if are_terms else self.schema.encoder.expand(x[piece]))
            yield piece, rows

    def _in_own_units(self, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return finite(grid.times(scores, self.unit / self.inputs.one))

    def _quick(self, rows: Floats) -> Floats:
        """A line of scores for each vector."""
        with np.errstate(over="ignore", invalid="ignore"):
            scores: Floats = self.weights[:, :-1] @ rows.T
            scores += self.weights[:, -1:] * float(self.inputs.one)
        return finite(scores)

    def _decide(self, rows: Floats, quick: Floats) -> tuple[Ints, Floats]:
        if len(quick) == 1:
            scores = self._settle(rows, quick, self.weights[:, None])[0]
            return (scores >= 0 if self.tie > 0 else scores > 0).view(np.int8), scores
        behind = self._leads(rows, quick, quick.argmax(axis=0))
        winner = len(behind) - 1 - behind[::-1].argmin(axis=0) if self.tie > 0 else behind.argmin(axis=0)
        scores = self._settle(rows, quick, self.weights[:, None])
        return winner.astype(np.int8), scores[winner, np.arange(len(winner))]

    def _mistakes(self, rows: Floats, quick: Floats, labels: Ints) -> Mask:
        margin = float(grid.on_paper(self.margin) / self.unit) if self.margin else 0.0
        rivals = np.arange(len(self.schema.answers))[:, None]
        beyond = self._leads(rows, quick, labels, margin)
        lost: Mask = rule.is_mistake(beyond, labels, rivals, 0 if margin else self.tie) & (labels != rivals)
        return np.asarray(lost.any(axis=0))

    def _leads(self, rows: Floats, quick: Floats, leaders: Ints, less: float = 0.0) -> Floats:
        """By how much each row's leader is ahead of each class."""
        weights, each_row = self.weights, np.arange(len(rows))
        if len(quick) == 1:
            quick, weights = (np.vstack([np.zeros_like(each), each]) for each in (quick, weights))
        leads: Floats = quick[leaders, each_row] - quick - less * float(self.inputs.one)
        leads[leaders, each_row] = np.inf  # no doubt there
        leads = self._settle(rows, leads, weights[None] - weights[:, None], leaders, less)
        leads[leaders, each_row] = 0
        return leads

    def _settle(
        self, rows: Floats, sums: Floats, vectors: Floats, picks: Ints | None = None, less: float = 0.0
    ) -> Floats:
        """Add up again the sums that are in doubt. Sum [i, row] was of `vectors[i, picks[row]]`."""
        one, terms = float(self.inputs.one), self.weights.shape[1]
        row_length = math.hypot(math.sqrt(np.vdot(rows, rows)), one)
        in_doubt = np.abs(sums) < ties.doubt(self._length + less, row_length, terms, self.noise)
        if not in_doubt.any():
            return sums
        lines, places = np.nonzero(in_doubt)
        picked = 0 if picks is None else picks[places]
        tally = ties.NOTHING
        for term in np.flatnonzero(self.weights.any(axis=0)):
            values = rows[places, term] if term < terms - 1 else one
            tally = ties.tallied(tally, vectors[lines, picked, term], values, self.noise)
        sums = sums.copy()
        sums[lines, places] = ties.settled(ties.tallied(tally, -less, one, self.noise))
        return sums

    @cached_property
    def _length(self) -> float:
        return length(self.weights)


def one_or_each(vectors: Floats | None) -> Any:
    """As JSON has it: two classes keep their single vector."""
    return None if vectors is None else (vectors[0] if len(vectors) == 1 else vectors).tolist()


def length(weights: Floats) -> float:
    """At least that of the longest vector."""
    return float(np.abs(weights).max()) * math.sqrt(weights.shape[1])


def in_own_units(weights: Floats, unit: Fraction, noise: Noise) -> Floats:
    return grid.times(np.where(np.abs(weights) < min(noise.weight, 0.5), 0.0, weights), unit)


class Outcome(NamedTuple):
    """A model with the story of its training: what `model` shows and `save` writes."""

    model: Model
    settings: Settings  # with the seed that was used
    steps: int
    updates: int
    epoch: int | None  # that of the last update
    verdict: Verdict
    alpha: Floats | None  # in the dual form: a line for each vector, with a place for each row
