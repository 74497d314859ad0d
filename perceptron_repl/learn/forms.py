"""The forms of the perceptron. Each sets a task up for the loop, and reads its numbers back as a model."""

import math
from fractions import Fraction

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, built, longest_row, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.spelling import Ratio
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import grid, jit, ties
from perceptron_repl.learn.inputs import Curved, Straight, standardising
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS, Kernel
from perceptron_repl.learn.model import Model, Verdict, in_own_units, length
from perceptron_repl.learn.settings import TIES, Settings
from perceptron_repl.learn.task import Noise, Task
from perceptron_repl.wording import counted

_LARGEST = 1e250  # of a term of a score, which leaves room to add them up


def form_for(data: Dataset, settings: Settings, start: tuple[float, ...]) -> "Primal":
    kind = Kernelised if settings.is_curved else Dual if settings.form == "dual" else Primal
    return kind(data, settings, start)


class Primal:
    def __init__(self, data: Dataset, settings: Settings, start: tuple[float, ...]) -> None:
        self.data, self.settings, self._start = data, settings, start if any(start) else ()
        self._vectors, encoder = data.schema.vectors, data.schema.encoder
        if start and len(start) != self._vectors * (encoder.width + 1):
            each = f" for each of {self._vectors} classes in turn" * (self._vectors > 1)
            raise PerceptronError(
                f"--start takes {counted(encoder.width, 'weight')} and then the bias{each}, "
                f"{self._vectors * (encoder.width + 1)} in all."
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
        self.unit, rate = grid.weight_unit(
            self.settings.rate, one, () if scaled else (self.settings.margin, *self._start)
        )
        size = 1.0 if scaled else grid.usual_size(self.points)
        noise = Noise(ties.SLACK * rate * size, ties.SLACK * scaled)
        self._row_length = math.hypot(
            (self.points is self.data.x and self.data.longest) or longest_row(self.points), one
        )
        self.task = self._task(jit.for_loop(self.points), self.points.shape[1], one, rate, rate * one, noise)

    def _task(self, rows: Floats, width: int, one: int, rate: int, bias_rate: int, noise: Noise) -> Task:
        settings = self.settings
        margin = settings.margin and grid.on_paper(settings.margin) / self.unit
        if margin * one > _LARGEST:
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
        if float(np.abs(start).max()) * max(self._row_length, 1e50) > _LARGEST * self.unit:
            raise PerceptronError("--start is so large beside --rate that scores would overflow.")
        weights = np.array(
            [[float(grid.on_paper(value) / self.unit) for value in row] for row in start.tolist()]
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
        noise, unit = self.task.noise.over(steps), self.unit if steps == 1 else self.unit / steps
        tie, margin = self.task.tie, self.settings.margin
        return Model(self.data.schema, inputs, vectors, unit, noise, tie, margin, self.in_fractions)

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


class Dual(Primal):
    """Counts alpha, how often each row was added. w is their sum, and scores faster than inner products."""

    def __init__(self, data: Dataset, settings: Settings, start: tuple[float, ...]) -> None:
        if len(data) > MAX_DUAL_ROWS:
            raise PerceptronError(
                f"The dual form and kernels work on pairs of rows, so their limit is {MAX_DUAL_ROWS:,} rows. "
                "Use fewer rows, or a straight boundary in the primal form."
            )
        self.kernel = Kernel(settings.kernel, settings.degree or 2)
        super().__init__(data, settings, start)

    def _pulls(self, weights: Floats) -> Floats:
        """alpha·y for each row, and then b."""
        width = self.task.width
        alpha = grid.times(weights[..., width + 1 :], grid.on_paper(self.settings.rate))
        return np.concatenate([alpha, grid.times(weights[..., width : width + 1], self.unit)], axis=-1)

    def logged(self, weights: Floats) -> Floats:
        return self.on_paper(weights)

    def on_paper(self, weights: Floats) -> Floats:
        values = self._pulls(weights)
        if self._vectors == 1:  # of two classes, the sign is y's
            values[..., :-1] = np.abs(values[..., :-1])
        return values

    def alpha(self, weights: Floats) -> Floats:
        return self.logged(weights)[..., :-1]

    def factors(self, weights: Floats, row: int) -> tuple[Floats, Floats]:
        pulls = self._pulls(weights)
        used = np.flatnonzero(pulls[:, :-1].any(axis=0))
        used = used if len(used) else np.array([row])
        return pulls[:, [*used, -1]], self._products(np.array([row]), used)[0]

    def gram(self) -> Floats:
        every_row = np.arange(len(self.data))
        return self._products(every_row, every_row)

    def _products(self, rows: Ints, others: Ints) -> Floats:
        one = self.straight.one
        power = 2 * self.kernel.degree if self.kernel.name == "poly" else 2
        return self.kernel.products(self.points[rows], self.points[others], one) / float(one**power)


class Kernelised(Dual):
    """w is kept as its product with each row. See `gram`."""

    def _choose_inputs(self) -> tuple[Straight, bool]:
        straight, whole = super()._choose_inputs()
        largest = (longest_row(self.data.x) ** 2 + len(self.data.schema.features) + 1) * straight.one**2
        if whole and self.kernel.name == "poly" and largest < ties.EXACT ** (1 / self.kernel.degree):
            return straight, True
        return Straight(straight.scaling), False

    def _set_up(self) -> None:
        points, self._largest = self.points, 1.0
        if self.kernel.name == "rbf":
            usual = 1 / max(points.shape[1] * float(points.var()), 1e-300)
            self.kernel = self.kernel._replace(gamma=self.settings.gamma or usual)
        else:
            square = float(np.einsum("ij,ij->i", points, points).max()) + self.straight.one**2
            if square > _LARGEST ** (1 / self.kernel.degree):
                raise PerceptronError("The kernel's values would overflow. Add --scale, or lower --degree.")
            self._largest = square**self.kernel.degree
        self.unit, rows = grid.on_paper(self.settings.rate), len(points)
        one = Curved(self.straight, self.kernel, points).one
        products = np.empty((rows, rows))  # it takes memory only where it is written to
        self.task = self._task(products, rows, one, 1, 1, Noise(0.0, ties.SLACK))._replace(
            columns=np.column_stack([points, np.full(rows, float(self.straight.one))]).T.copy(),
            slots=np.append(np.full(rows, -1), 0),
            gamma=float(self.kernel.gamma),
            degree=self.kernel.degree,
        )

    def _products_with(self, weights: Floats, rows: slice) -> Floats:
        return weights[:, : self.task.width][:, rows].copy()

    @property
    def cells(self) -> int:
        return int(self.task.slots[-1]) * self.task.width

    def _doubt(self, weights: Floats, mistakes: int, steps: int) -> float:
        # Each product with w is a running sum, with a term for each mistake so far.
        terms = int(np.abs(weights[:, self.task.width + 1 :]).sum()) // steps + mistakes + self.task.width
        return ties.doubt(
            (4 * terms + self.task.margin) * steps, self._largest, terms, self.task.noise, self._whole
        )

    def _parts(self, weights: Floats) -> tuple[Straight | Curved, Floats]:
        bias = self.task.width
        used = np.flatnonzero(weights[:, bias + 1 :].any(axis=0))
        return Curved(self.straight, self.kernel, self.points[used]), weights.take(
            np.append(used + bias + 1, bias), axis=1
        )
