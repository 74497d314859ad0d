"""The primal form, which trains on w and b themselves."""

import math
from fractions import Fraction

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, built, length_bound, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import Ratio
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import grid, jit, ties
from perceptron_repl.learn.inputs import Curved, Straight, standardising
from perceptron_repl.learn.model import Model, Verdict, in_own_units, length
from perceptron_repl.learn.settings import TIES, Settings
from perceptron_repl.learn.task import Noise, Task
from perceptron_repl.wording import counted

LARGEST = 1e250  # of a term of a score, which leaves room to add them up


class Primal:
    def __init__(self, data: Dataset, settings: Settings, start: tuple[float, ...]) -> None:
        self.data, self.settings, self._start = data, settings, start if any(start) else ()
        self._vectors, encoder = data.schema.vectors, data.schema.encoder
        if start and len(start) != self._vectors * (encoder.width + 1):
            each = f" for each of {self._vectors} classes in turn" * (self._vectors > 1)
            raise PerceptronError(
                f"--start takes {counted(encoder.width, 'weight')} and then the bias{each}, "
                f"{self._vectors * (encoder.width + 1)} in all. For no bias, give it as 0."
            )
        typed = settings.rate, settings.margin, *start
        self.in_fractions = data.has_fractions or any(isinstance(number, Ratio) for number in typed)
        self.straight, self._whole = self._choose_inputs()
        self.points = data.x
        if encoder.categories or self.straight != Straight():
            shape = len(data), encoder.width
            self.points = built("Preparing rows", shape, lambda rows: self._inputs_of(data.x[rows]))
        self._set_up()

    def _choose_inputs(self) -> tuple[Straight, bool]:
        if self.settings.scale:  # centring would move a fixed bias
            return Straight(standardising(self.data, centred=self.settings.bias != "fixed")), False
        denominator, whole = grid.common_denominator(self.data.x)
        return Straight(None, denominator), whole

    def _inputs_of(self, x: Floats) -> Floats:
        return self.straight.of(self.data.schema.encoder.expand(x))

    def _set_up(self) -> None:
        one, scaled = self.straight.one, self.settings.scale
        multiples = () if scaled else (self.settings.margin, *self._start)
        self.unit, rate = grid.weight_unit(self.settings.rate, one, multiples)
        size = 1.0 if scaled else grid.usual_size(self.points)
        noise = Noise(ties.SLACK * rate * size, ties.SLACK * scaled)
        known = self.data.longest if self.points is self.data.x else None
        self._row_length = math.hypot(known or length_bound(self.points), one)
        self.task = self._task(jit.for_loop(self.points), self.points.shape[1], one, rate, rate * one, noise)

    def _task(self, rows: Floats, width: int, one: int, rate: int, bias_rate: int, noise: Noise) -> Task:
        settings = self.settings
        margin = settings.margin and grid.to_fraction(settings.margin) / self.unit
        if margin * one > LARGEST:
            raise PerceptronError("--margin is so large beside --rate that scores would overflow.")
        return Task(
            rows=rows,
            labels=self.data.targets,
            width=width,
            one=float(one),
            rate=float(rate),
            bias_rate=float(bias_rate * (settings.bias != "fixed")),
            margin=float(margin),
            tie=TIES[settings.tie],
            dual=settings.form == "dual",
            curved=settings.is_curved,
            scores=np.empty(self._vectors),
            noise=noise,
        )

    def first_weights(self) -> Floats:
        if not self._start:
            return np.zeros((self._vectors, self.task.width + 1 + len(self.data) * self.task.dual))
        start = np.reshape(self._start, (self._vectors, -1)).astype(float)
        if scaling := self.straight.scaling:
            start[:, -1] += start[:, :-1] @ scaling.centre
            start[:, :-1] *= scaling.spread
        if float(np.abs(start).max()) * max(self._row_length, 1e50) > LARGEST * self.unit:
            raise PerceptronError("--start is so large beside --rate that scores would overflow.")
        weights = np.array(
            [[float(grid.to_fraction(value) / self.unit) for value in row] for row in start.tolist()]
        )
        self._whole &= not (weights % 1).any()
        return weights

    def task_for(self, weights: Floats, mistakes: int) -> Task:
        """With a `doubt` that holds for these weights, and for any that so many mistakes can lead to."""
        return self.task._replace(doubt=self._doubt(weights, mistakes, 1))

    def _doubt(self, weights: Floats, mistakes: int, steps: int) -> float:
        task = self.task
        longest = length(weights) + mistakes * task.rate * self._row_length + task.margin * steps
        return ties.doubt(longest, self._row_length, task.width + 1, task.noise.over(steps), self._whole)

    def model(self, weights: Floats, steps: int = 1) -> Model:
        """`weights` may be the sum of those of so many steps, for their average."""
        inputs, vectors = self._parts(weights)
        vectors = vectors if steps == 1 else self._evened(vectors)
        noise, unit = self.task.noise.over(steps), self.unit if steps == 1 else self.unit / steps
        tie, margin = self.task.tie, self.settings.margin
        return Model(self.data.schema, inputs, vectors, unit, noise, tie, margin, self.in_fractions)

    def _evened(self, vectors: Floats) -> Floats:
        """Moves each category's average weight into the bias.

        No row's score changes. But a value that training did not see, which adds nothing, is then average.
        """
        encoder = self.data.schema.encoder
        if not encoder.categories or self.settings.bias == "fixed" or self.settings.is_curved:
            return vectors
        evened, shares = vectors.copy(), encoder.term_means(self.data.x)
        for feature in encoder.categories:
            terms = np.flatnonzero(encoder.feature_of == feature)
            average = vectors[:, terms] @ shares[terms]
            evened[:, terms] -= average[:, None]
            evened[:, -1] += average
        return evened

    def judged(self, weights: Floats, steps: int = 1) -> tuple[Model, Verdict]:
        """The same as `model.judge`, but from the rows as they are already prepared."""
        model, data, bias = self.model(weights, steps), self.data, self.task.width
        doubt, parts = self._doubt(weights, 0, steps), []
        for piece in progress.each("Scoring", pieces(len(data), len(weights), 1 << 16)):
            scores = self._products_with(weights, piece)
            scores += weights[:, bias : bias + 1] * self.task.one
            parts.append(model.judge_by(scores, doubt, data.x[piece], data.targets[piece]))
        return model, Verdict.of_all(parts)

    def _products_with(self, weights: Floats, rows: slice) -> Floats:
        """Of each vector's w."""
        return weights[:, : self.task.width] @ self.points[rows].T

    def _parts(self, weights: Floats) -> tuple[Straight | Curved, Floats]:
        return self.straight, np.ascontiguousarray(weights[:, : self.task.width + 1])

    def scores(self, counted: Floats) -> Floats:
        """The loop's scores in the data's own units."""
        with np.errstate(over="ignore"):
            return grid.times(counted, self.unit / Fraction(self.task.one))

    def on_paper(self, weights: Floats) -> Floats:
        """What one would write down of weights, or of a stack of them: w, or else alpha, and then b."""
        return in_own_units(weights, self.unit, self.task.noise)

    def logged(self, weights: Floats) -> Floats:
        """The same, but for the data's own units."""
        return np.asarray(self.straight.planes(self.on_paper(weights)))

    def alpha(self, weights: Floats) -> Floats | None:
        return None

    def point(self, row: int) -> Floats:
        """A row's terms as the rule on paper has them: scaled, if they are."""
        return np.asarray(self.points[row] / self.straight.one)

    def factors(self, weights: Floats, row: int) -> tuple[Floats, Floats]:
        """Vectors that end in the bias, and what their other weights multiply to score this row."""
        return self.on_paper(weights), self.point(row)

    def gram(self) -> Floats | None:
        return None

    @property
    def cells(self) -> int:
        return int(self.task.rows.size)
