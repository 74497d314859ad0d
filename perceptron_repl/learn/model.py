"""A trained model: its predictions, its scores, and how it fares on data."""

import math
from collections.abc import Callable, Iterator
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
_LEAST_ROWS_AT_A_TIME = 256  # or a product of matrices runs at a fraction of its speed
_SURELY_FINITE = 1e280  # a doubt below this means that no score can have overflowed


class Verdict(NamedTuple):
    rows: int
    wrong: int
    mistakes: int  # rows that would cause an update: the wrong ones, and those on the line or in the margin

    @property
    def separated(self) -> bool:
        return self.mistakes == 0

    @staticmethod
    def of_all(parts: list["Verdict"]) -> "Verdict":
        return Verdict(*map(sum, zip(*parts, strict=True)))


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
        return np.concatenate([self._winners(rows, *self._quick(rows)) for _, rows in self._rows(x)])

    def answer(self, x: Floats) -> tuple[Ints, Floats]:
        """Each row's class and its score: the signed one of two classes, or the winner's of many."""
        predicted, scores = np.empty(len(x), np.int8), np.empty(len(x))
        for piece, rows in self._rows(x):
            quick, doubt = self._quick(rows)
            predicted[piece] = winners = self._winners(rows, quick, doubt)
            own = winners if len(quick) > 1 else 0
            scores[piece] = self._settled(rows, quick, doubt)[own, np.arange(len(rows))]
        return predicted, self._in_own_units(scores)

    def class_scores(self, x: Floats, are_terms: bool = False) -> Floats:
        """A column for each answer. Of two, the negative class scores 0."""
        scores = np.zeros((len(x), len(self.schema.answers)))
        for piece, rows in self._rows(x, are_terms):
            scores[piece, -len(self.weights) :] = self._settled(rows, *self._quick(rows)).T
        return self._in_own_units(scores)

    def judge(self, data: Dataset) -> Verdict:
        parts = [
            self.judge_by(*self._quick(rows), data.x[piece], data.targets[piece])
            for piece, rows in self._rows(data.x)
        ]
        return Verdict.of_all(parts)

    def judge_by(self, quick: Floats, doubt: float, x: Floats, labels: Ints) -> Verdict:
        """From quick scores, which it uses up, wherever they are beyond doubt."""
        if len(quick) == 1:
            leads = quick[0] * (2 * labels - 1)
        else:
            leads = quick[labels, np.arange(len(x))]
            quick[labels, np.arange(len(x))] = -np.inf
            leads -= quick.max(axis=0)
        margin = self._margin * float(self.inputs.one)
        in_doubt = np.abs(leads) <= doubt
        if margin:
            in_doubt |= np.abs(leads - margin) <= doubt + ties.SLACK * margin
        wrong = mistakes = 0
        if in_doubt.any():
            leads, labels = leads[~in_doubt], labels[in_doubt]
            for piece, rows in self._rows(x[in_doubt]):
                wrong += int((self._winners(rows, *self._quick(rows)) != labels[piece]).sum())
                mistakes += int(self._mistakes(rows, labels[piece]).sum())
        return Verdict(
            len(x), int(wrong + np.count_nonzero(leads < 0)), int(mistakes + np.count_nonzero(leads < margin))
        )

    @cached_property
    def _margin(self) -> float:
        return float(grid.to_fraction(self.margin) / self.unit) if self.margin else 0.0

    @cached_property
    def _length(self) -> float:
        return length(self.weights) + self._margin

    def _rows(self, x: Floats, are_terms: bool = False) -> Iterator[tuple[slice, Floats]]:
        width = max(self.schema.encoder.width, *self.weights.shape)
        cells = max(_CELLS_AT_A_TIME, width * _LEAST_ROWS_AT_A_TIME)
        for piece in progress.each("Scoring", pieces(max(len(x), 1), width, cells)):
            with np.errstate(over="ignore", invalid="ignore"):
                rows = self.inputs.of(x[piece] if are_terms else self.schema.encoder.expand(x[piece]))
            yield piece, rows

    def _in_own_units(self, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return finite(grid.times(scores, self.unit / self.inputs.one))

    def _quick(self, rows: Floats) -> tuple[Floats, float]:
        """A line of scores for each vector, and how near to each other or to 0 they cannot be trusted."""
        one = float(self.inputs.one)
        with np.errstate(over="ignore", invalid="ignore"):
            scores: Floats = self.weights[:, :-1] @ rows.T
            scores += self.weights[:, -1:] * one
        row_length = math.hypot(math.sqrt(np.vdot(rows, rows)), one)
        doubt = ties.doubt(self._length, row_length, self.weights.shape[1], self.noise)
        return scores if doubt < _SURELY_FINITE else finite(scores), doubt

    def _winners(self, rows: Floats, quick: Floats, doubt: float) -> Ints:
        if len(quick) == 1:
            scores = self._settled(rows, quick, doubt)[0]
            return np.asarray(scores >= 0 if self.tie > 0 else scores > 0).view(np.int8)
        is_near_top = quick >= quick.max(axis=0) - doubt
        winners = is_near_top.argmax(axis=0)
        if np.count_nonzero(is_near_top) > len(rows):
            close = np.flatnonzero(is_near_top.sum(axis=0) > 1)
            behind = self._leads(rows[close], winners[close])
            winners[close] = (
                len(behind) - 1 - behind[::-1].argmin(axis=0) if self.tie > 0 else behind.argmin(axis=0)
            )
        return np.asarray(winners, np.int8)

    def _mistakes(self, rows: Floats, labels: Ints) -> Mask:
        rivals, beyond = np.arange(len(self.schema.answers))[:, None], self._leads(rows, labels, self._margin)
        lost = rule.is_mistake(beyond, labels, rivals, 0 if self.margin else self.tie) & (labels != rivals)
        return np.asarray(lost.any(axis=0))

    def _leads(self, rows: Floats, leaders: Ints, less: float = 0.0) -> Floats:
        """By how much each row's leader is ahead of each class, less a margin."""
        (quick, doubt), weights, each_row = self._quick(rows), self.weights, np.arange(len(rows))
        if len(quick) == 1:
            quick, weights = (np.vstack([np.zeros_like(each), each]) for each in (quick, weights))
        leads: Floats = quick[leaders, each_row] - quick - less * float(self.inputs.one)
        rivals, places = np.nonzero((np.abs(leads) < doubt) & (np.arange(len(quick))[:, None] != leaders))
        ahead = leaders[places]
        leads[rivals, places] = self._exact(
            rows, places, lambda at: weights[ahead, at] - weights[rivals, at], less
        )
        return leads

    def _settled(self, rows: Floats, quick: Floats, doubt: float) -> Floats:
        """The quick scores, with those near 0 added up again."""
        if (in_doubt := np.abs(quick) < doubt).any():
            vectors, places = np.nonzero(in_doubt)
            quick[vectors, places] = self._exact(rows, places, lambda at: self.weights[vectors, at])
        return quick

    def _exact(
        self, rows: Floats, places: Ints, weight_at: Callable[[int], Floats], less: float = 0.0
    ) -> Any:
        """Each of these rows' terms times its own weights, added up with the loop's test for a tie."""
        one, bias, tally = float(self.inputs.one), rows.shape[1], ties.NOTHING
        for term in np.flatnonzero(self.weights.any(axis=0)).tolist() if len(places) else ():
            if (weights := weight_at(term)).any():
                tally = ties.tallied(tally, weights, one if term == bias else rows[places, term], self.noise)
        return ties.settled(ties.tallied(tally, -less, one, self.noise))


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
