"""A trained model: its predictions, its scores, and how it fares on data."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.data.encoder import Encodable
from perceptron_repl.data.numerals import to_fraction
from perceptron_repl.data.rows import Rows, Sparse
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import compile, exact, loop, rule
from perceptron_repl.learn.calibration import Calibration
from perceptron_repl.learn.inputs import Inputs
from perceptron_repl.learn.settings import MULTICLASS, TIES, Settings
from perceptron_repl.learn.task import Gram, Noise, Task

_CELLS_AT_A_TIME = 1 << 17  # they stay in the processor's cache
_LEAST_ROWS_AT_A_TIME = 256  # or a product of matrices runs at a fraction of its speed
_SURELY_FINITE = 1e280  # a bound on errors below this means that no score can have overflowed
_WORTH_THREADS = 10_000_000  # multiplications
_NO_LABELS = np.empty(0, np.int8)
_count_errors = compile.Loop(loop.count_errors, is_minor=True)
_settle_ties = compile.Loop(loop.settle_ties)
Array = TypeVar("Array", bound=np.ndarray)


class Verdict(NamedTuple):
    rows: int
    wrong: int
    mistakes: int  # rows that would cause an update: the wrong ones, and those on the line or in the margin

    @property
    def separated(self) -> bool:
        return self.mistakes == 0


class Prediction(NamedTuple):
    """A model's answers for some rows."""

    classes: Ints  # places in the schema's answers
    scores: Floats  # a column for each answer; of two, the negative class scores 0
    probabilities: Floats | None  # likewise, if the model came from `fit`

    @property
    def score(self) -> Floats:
        """Return the signed score of two classes, or the winner's of many."""
        return self.scores[:, 1] if self.scores.shape[1] == 2 else self.scores.max(axis=1)


@dataclass(frozen=True, eq=False)
class Model:
    """It holds the loop's own numbers, so it decides every tie as the loop did."""

    schema: Schema
    settings: Settings
    inputs: Inputs
    weights: Floats  # vectors of w and b, counted in `unit`
    unit: Fraction
    noise: Noise
    in_fractions: bool = False  # whether its numbers are to be shown as fractions
    calibration: Calibration | None = None

    @property
    def tie(self) -> int:
        return TIES[self.settings.tie]

    @cached_property
    def coefficients(self) -> Floats:
        """Return the weights as the rule on paper has them, for whatever `inputs` makes of a row."""
        return exact.in_own_units(self.weights, self.unit, self.noise)

    @cached_property
    def planes(self) -> Floats | None:
        """Return a vector of the terms' weights and the bias, in the data's own units. A curve has none."""
        if self.inputs.layer:
            return None
        scaling, encoder = self.inputs.scaling, self.schema.encoder
        planes = scaling.to_own_terms(self.coefficients) if scaling else self.coefficients
        return planes.take(np.append(encoder.column_of_term, -1), 1) if encoder.sparse else planes

    @property
    def biases(self) -> Floats:
        return (self.coefficients if self.planes is None else self.planes)[:, -1]

    def stated(self) -> dict[str, Any]:
        """Return the weights and the bias as plain lists and numbers."""
        weights = None if self.planes is None else self.planes[:, :-1]
        return {"weights": one_or_each(weights), "bias": one_or_each(self.biases)}

    @property
    def is_blank(self) -> bool:
        return not self.coefficients[:, :-1].any()

    def rows_of(self, data: Dataset) -> Rows:
        """Return a dataset's rows as this model encodes them, which is mostly as the dataset has them."""
        encoder = self.schema.encoder
        return data.rows if data.schema.encoder.features == encoder.features else encoder.encode(data.values)

    def answer(self, given: Encodable) -> Prediction:
        classes, scores = self._answer(given, settles_winners=True)
        return Prediction(classes, scores, self.calibration and self.calibration.probabilities(scores))

    def predict(self, given: Encodable) -> Ints:
        return self._answer(given, settles_winners=True)[0]

    def class_scores(self, given: Encodable) -> Floats:
        """Return a column of scores for each answer. Of two, the negative class scores 0."""
        return self._answer(given, settles_winners=False)[1]

    def judge(self, data: Dataset) -> Verdict:
        parts = [
            verdict_of(self._task(rows, data.targets[piece]), self.weights)
            for piece, rows in self._prepared(self.rows_of(data))
        ]
        return Verdict(*map(sum, zip(*parts, strict=True)))

    def _answer(self, given: Encodable, settles_winners: bool) -> tuple[Ints, Floats]:
        encoded, vectors = self.schema.encoder.encode(given), len(self.weights)
        classes, scores = np.empty(encoded.height, np.int8), np.zeros((encoded.height, max(vectors, 2)))
        for piece, rows in self._prepared(encoded):
            task = self._task(rows, _NO_LABELS)
            with np.errstate(over="ignore", invalid="ignore"):
                counted = rule.score(self.weights.T, rows, None)
            sizes = np.abs(counted if task.error_bound < _SURELY_FINITE else finite(counted))
            # Floats decide for most rows. Those too near a tie go through the rule one by one.
            if vectors == 1:
                classes[piece] = rule.is_positive(counted[:, 0], self.tie)
                is_near = sizes[:, 0] < task.error_bound
            else:
                classes[piece] = winners = counted.argmax(axis=1)
                is_near = _rows_with((sizes < task.error_bound) & (sizes > 0), 1)
                if settles_winners:
                    highest = np.take_along_axis(counted, winners[:, None], 1)
                    is_near |= _rows_with(counted >= highest - task.error_bound, 2)
            if len(near := np.flatnonzero(is_near)):
                _settle_ties.expect(10 * len(near) * cost_of_row(rows.cells // rows.height, vectors))
                _settle_ties(task, self.weights, near, classes[piece], counted)
            scores[piece, -vectors:] = counted
        with np.errstate(over="ignore"):
            return classes, finite(exact.times(scores, self.unit / self.inputs.one))

    def _prepared(self, rows: Rows) -> Iterator[tuple[slice, Rows]]:
        """Yield a piece of the rows at a time, as the weights multiply them."""
        width = rows.cells // max(rows.height, 1) + len(self.weights)
        width += self.weights.shape[1] // 16 if self.inputs.layer else 0
        cells = max(_CELLS_AT_A_TIME, width * _LEAST_ROWS_AT_A_TIME)
        for piece in progress.each("Scoring", pieces(rows.height, width, cells)):
            with np.errstate(over="ignore", invalid="ignore"):
                prepared = self.inputs.of(rows.take(piece))
            yield piece, prepared

    @cached_property
    def _margin_and_length(self) -> tuple[float, float]:
        margin = float(to_fraction(self.settings.margin) / self.unit) if self.settings.margin else 0.0
        return margin, exact.longest_vector(self.weights) + margin

    def _task(self, rows: Rows, labels: Ints) -> Task:
        margin, length = self._margin_and_length
        bound = exact.error_bound(length, rows.length_bound(), self.weights.shape[1], self.noise)
        task = new_task(rows, labels, len(self.weights), self.settings, margin, self.noise)
        return task._replace(error_bound=bound)


class Outcome(NamedTuple):
    """A model with the story of its training, which is what `model` shows and `save` writes."""

    model: Model
    settings: Settings  # with the seed that was used
    steps: int
    updates: int
    epoch: int | None  # that of the last update
    verdict: Verdict
    alpha: Floats | None  # in the dual form: a line for each vector, with a place for each row
    test_rows: int = 0
    test_wrong: int | None = None


def new_task(
    rows: Rows,
    labels: Ints,
    vectors: int,
    settings: Settings,
    margin: float,
    noise: Noise,
    gram: Gram | None = None,
) -> Task:
    """Make a task whose arrays are always of the same types, so that each loop is compiled only once."""
    gram, (starts, columns, values, width) = gram or Gram(), rows.sparse
    sparse = Sparse(_read_only(starts), _read_only(columns), _read_only(values), int(width))
    return Task(
        rows._replace(dense=_read_only(rows.dense), sparse=sparse, leaves=_read_only(rows.leaves)),
        _read_only(labels),
        bias_input=0.0 if settings.bias == "fixed" else rows.one,
        margin=margin,
        tie=TIES[settings.tie],
        multiclass=MULTICLASS[settings.multiclass],
        scores=np.empty(vectors),
        to_update=np.zeros(vectors, np.int64),
        noise=noise,
        gram=gram,
    )


def _read_only(array: Array) -> Array:
    """Return a view that is contiguous, aligned and in native byte order, copying only if need be."""
    is_fit = array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative
    view: Any = (array if is_fit else array.astype(array.dtype.newbyteorder("="), order="C")).view(np.ndarray)
    view.flags.writeable = False
    return view  # type: ignore[no-any-return]


def cost_of_row(terms: int, vectors: int) -> int:
    """Return about how many multiplications it takes to judge one row."""
    return 6 + vectors * (5 + terms)


def verdict_of(task: Task, weights: Floats) -> Verdict:
    rows = task.rows.height
    cost = rows * cost_of_row(task.rows.cells // rows, len(weights))
    _count_errors.expect(cost)
    if cost < _WORTH_THREADS or len(task.gram.lines):
        return Verdict(rows, *_count_errors(task, weights, 0, rows))

    def count(part: int) -> tuple[int, int]:
        own = task._replace(scores=task.scores.copy(), to_update=task.to_update.copy())
        return _count_errors(own, weights, rows * part // parts, rows * (part + 1) // parts)

    parts = 2 + cost // (20 * _WORTH_THREADS)  # each is short enough for Ctrl-C to be heard
    counts = progress.in_parallel("Scoring", count, range(parts), progress.cores())
    return Verdict(rows, *map(sum, zip(*counts, strict=True)))


def finite(scores: Floats) -> Floats:
    if not np.isfinite(scores).all():
        raise PerceptronError("A score would overflow. Use smaller values, a smaller --rate, or --scale.")
    return scores


def one_or_each(vectors: Floats | None) -> Any:
    """Return vectors as JSON has them: two classes keep their single one."""
    return None if vectors is None else (vectors[0] if len(vectors) == 1 else vectors).tolist()


def _rows_with(marks: np.ndarray, least: int) -> np.ndarray:
    """Mark the rows that have at least so many marks. Counting them all first mostly shows that none has."""
    if np.count_nonzero(marks) <= (least - 1) * len(marks):
        return np.zeros(len(marks), bool)
    return np.asarray(marks.sum(axis=1) >= least)
