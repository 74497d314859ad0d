"""Setting a run's task up for the loop, and reading the loop's numbers back as a model.

The primal form trains w itself. The dual form also counts alpha, how much of each row was added to w. With a
kernel, w exists only through alpha.
"""

from fractions import Fraction

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.limits import MAX_CELLS, check_terms
from perceptron_repl.data.numerals import Ratio, to_fraction
from perceptron_repl.data.rows import Rows, Sparse
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import exact, kernels, trees
from perceptron_repl.learn.inputs import Inputs, clipped, standardising
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS, Kernel, Support
from perceptron_repl.learn.model import Model, Verdict, new_task, verdict_of
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.task import NONE, Gram, Noise, Task
from perceptron_repl.wording import counted

LARGEST = 1e250  # of a term of a score, which leaves room to add them up
_MOST_ROWS_AT_ONCE = 31


def form_for(data: Dataset, settings: Settings, start: tuple[float, ...], seed: int) -> "Primal":
    kind = Kernelised if settings.has_kernel else Dual if settings.form == "dual" else Primal
    return kind(data, settings, start, seed)


class Primal:
    def __init__(self, data: Dataset, settings: Settings, start: tuple[float, ...], seed: int) -> None:
        self._unclipped = data.with_pairs if settings.pairs else data
        self.data = clipped(self._unclipped) if settings.clip else self._unclipped
        self.settings, self.schema, self._start = settings, self.data.schema, start if any(start) else ()
        self._check(start)
        typed = settings.rate, settings.margin, *start
        self.in_fractions = data.has_fractions or any(isinstance(number, Ratio) for number in typed)
        self.in_fractions |= settings.decay is not None

        self.inputs, self._is_whole = self._choose_inputs()
        self._is_whole &= settings.decay is None
        self.rows = self.inputs.of(self.data.rows)
        if settings.kernel == "trees":
            count = settings.trees or trees.USUAL_TREES
            forest = trees.draw(self.rows, data.targets, self.schema.encoder, count, seed)
            self.inputs, self.rows = self.inputs._replace(layer=forest), forest.of(self.rows)
        self.task = self._set_up()

    def _check(self, start: tuple[float, ...]) -> None:
        vectors, terms, settings = self.schema.vectors, self.schema.encoder.width, self.settings
        check_terms(terms, vectors)
        if start and len(start) != vectors * (terms + 1):
            each = f" for each of {vectors} classes in turn" * (vectors > 1)
            raise PerceptronError(
                f"--start takes {counted(terms, 'weight')} and then the bias{each}, "
                f"{vectors * (terms + 1)} in all. For no bias, give it as 0."
            )
        if settings.form == "dual" and (len(self.data) > MAX_DUAL_ROWS or len(self.data) * terms > MAX_CELLS):
            raise PerceptronError(
                f"The dual form, poly and rbf work on pairs of rows, so their limit is {MAX_DUAL_ROWS:,} "
                f"rows and {MAX_CELLS:,} rows times terms. Use the primal form, or --kernel trees."
            )
        if (
            settings.kernel == "trees"
            and len(self.data) * (settings.trees or trees.USUAL_TREES) > trees.MAX_LEAF_CELLS
        ):
            raise PerceptronError(
                f"Rows times --trees is past the limit of {trees.MAX_LEAF_CELLS:,}. Use fewer."
            )

    def _choose_inputs(self) -> tuple[Inputs, bool]:
        """Return how the rows are prepared, and whether that makes every value whole."""
        rows = self.data.rows
        if self.settings.scale:  # centring would move a fixed bias
            return Inputs(
                standardising(rows, self.schema.encoder, centred=self.settings.bias != "fixed")
            ), False
        if self.settings.kernel == "trees":
            return Inputs(), False
        denominator, is_whole = exact.common_denominator(rows.dense, rows.sparse.values)
        return Inputs(None, denominator), is_whole

    def _set_up(self) -> Task:
        settings, rows = self.settings, self.rows
        multiples = () if settings.scale else (settings.margin, *self._start)
        # The rate is counted in `unit`, like the weights.
        self.unit, self.rate = exact.weight_unit(settings.rate, self.inputs.one, multiples)
        size = (
            1.0 if settings.scale else exact.usual_size(rows.dense if rows.dense.size else rows.sparse.values)
        )
        is_as_given = rows.dense is self.data.values.numbers
        self._row_length = rows.length_bound(self.data.values.length_bound if is_as_given else None)
        return self._task(rows, Noise(exact.SLACK * self.rate * size, exact.SLACK * settings.scale))

    def _task(self, rows: Rows, noise: Noise, gram: Gram | None = None) -> Task:
        settings = self.settings
        margin = settings.margin and to_fraction(settings.margin) / self.unit
        if margin * rows.one > LARGEST:
            raise PerceptronError("--margin is so large beside --rate that scores would overflow.")
        task = new_task(rows, self.data.targets, self.schema.vectors, settings, float(margin), noise, gram)
        return task._replace(first_alpha=rows.width if settings.form == "dual" else NONE)

    def first_weights(self) -> Floats:
        alphas = len(self.data) if self.settings.form == "dual" else 0
        if not self._start:
            return np.zeros((self.schema.vectors, self.task.rows.width + alphas + 1))
        start: Floats = np.empty((self.schema.vectors, self.schema.encoder.width + 1))
        start[:, [*self.schema.encoder.column_of_term, -1]] = np.reshape(self._start, start.shape)
        start = self.inputs.scaling.to_scaled_terms(start) if self.inputs.scaling else start
        if float(np.abs(start).max()) * max(self._row_length, 1e50) > LARGEST * self.unit:
            raise PerceptronError("--start is so large beside --rate that scores would overflow.")
        weights = np.array(
            [[float(to_fraction(value) / self.unit) for value in row] for row in start.tolist()]
        )
        self._is_whole &= not (weights % 1).any()
        return weights

    def task_for(self, weights: Floats, mistakes: int, steps: int = 1) -> Task:
        """Return the task with a bound on errors that holds until these weights have met so many mistakes.

        The weights may be the sum of those of so many steps, for their average.
        """
        task = self.task
        if not (mistakes or weights.any()):  # every score is exactly 0, so none needs adding up again
            return task
        if steps > 1:
            task = task._replace(margin=task.margin * steps, noise=task.noise.summed(steps))
        return task._replace(error_bound=self._error_bound(task, weights, mistakes, steps))

    def _error_bound(self, task: Task, weights: Floats, mistakes: int, steps: int) -> float:
        longest = exact.longest_vector(weights) + mistakes * self.rate * self._row_length + task.margin
        return exact.error_bound(longest, self._row_length, task.rows.width + 1, task.noise, self._is_whole)

    def model(self, weights: Floats, steps: int = 1) -> Model:
        """Return the model of these weights, which may be the sum of those of so many steps."""
        inputs, vectors = self._model_parts(weights)
        if steps > 1 and self.settings.bias != "fixed" and not self.settings.has_kernel:
            vectors = self._centre_categories(vectors)
        noise = self.task.noise.summed(steps)
        vectors = np.ascontiguousarray(vectors)
        return Model(self.schema, self.settings, inputs, vectors, self.unit / steps, noise, self.in_fractions)

    def _model_parts(self, weights: Floats) -> tuple[Inputs, Floats]:
        return self.inputs, weights

    def _centre_categories(self, vectors: Floats) -> Floats:
        """Move each category's average weight into the bias.

        No row's score changes. But a value that training did not see, which adds nothing, is then average.
        """
        encoder = self.schema.encoder
        centred = vectors.copy() if encoder.categories else vectors
        for at in encoder.categories:
            terms = centred[:, len(encoder.dense) :][:, encoder.spans[at]]
            average = terms @ encoder.sparse[at].means
            terms -= average[:, None]
            centred[:, -1] += average
        return centred

    def verdict(self, weights: Floats, steps: int = 1) -> Verdict:
        """Judge the weights on the rows as the loop has them."""
        return verdict_of(self.task_for(weights, 0, steps), weights)

    def model_and_verdict(self, weights: Floats, steps: int = 1) -> tuple[Model, Verdict]:
        """Return the model, and its verdict on the rows as they are, whether or not training clipped them."""
        model = self.model(weights, steps)
        return model, self.verdict(weights, steps) if self.data is self._unclipped else model.judge(
            self._unclipped
        )

    def scores(self, counted: Floats) -> Floats:
        """Turn the loop's scores into the data's own units."""
        with np.errstate(over="ignore"):
            return exact.times(counted, self.unit / Fraction(self.task.rows.one))

    def rates(self, counted: Floats) -> Floats:
        """Turn the loop's rates, or its alphas, into those on paper."""
        return exact.times(counted, to_fraction(self.settings.rate) / self.rate)

    def written(self, weights: Floats) -> Floats:
        """Return what one would write down of weights, or of a stack of them: w or alpha, and then b."""
        vectors = exact.in_own_units(weights, self.unit, self.task.noise)
        return vectors[..., [*self.schema.encoder.column_of_term, -1]]

    def logged(self, weights: Floats) -> Floats:
        """Return the same as `written`, but in the data's own units rather than scaled ones."""
        vectors = exact.in_own_units(weights, self.unit, self.task.noise)
        vectors = self.inputs.scaling.to_own_terms(vectors) if self.inputs.scaling else vectors
        return vectors[..., [*self.schema.encoder.column_of_term, -1]]

    def alpha(self, weights: Floats) -> Floats | None:
        return None

    def point(self, row: int) -> Floats:
        """Return a row's terms as the rule on paper has them: scaled, if they are."""
        terms = self.rows.take(slice(row, row + 1)).to_dense()[0]
        return np.asarray(terms[self.schema.encoder.column_of_term] / self.inputs.denominator)

    def factors(self, weights: Floats, row: int) -> tuple[Floats, Floats]:
        """Return vectors that end in the bias, and what their other weights multiply to score this row."""
        return self.written(weights), self.point(row)

    def gram(self) -> Floats | None:
        return None

    @property
    def cells(self) -> int:
        """Return about how many numbers it keeps in memory."""
        return self.rows.cells + int(self.task.gram.lines.max(initial=0)) * len(self.data)


class Dual(Primal):
    """It scores by w, which is the sum of the rows that were added and is faster than inner products."""

    @property
    def kernel(self) -> Kernel:
        return Kernel(self.settings.kernel, self.settings.degree or 2)

    def _model_parts(self, weights: Floats) -> tuple[Inputs, Floats]:
        return self.inputs, np.column_stack([weights[:, : self.task.first_alpha], weights[:, -1]])

    def _dual_coefficients(self, weights: Floats) -> Floats:
        """Return alpha·y for each row, and then b. A record of one row's alpha and b is read likewise."""
        alpha = weights[..., :-1][..., -len(self.data) :]
        return np.concatenate([self.rates(alpha), exact.times(weights[..., -1:], self.unit)], axis=-1)

    def written(self, weights: Floats) -> Floats:
        values = self._dual_coefficients(weights)
        if self.schema.vectors == 1:  # of two classes, the sign is y's
            values[..., :-1] = np.abs(values[..., :-1])
        return values

    def logged(self, weights: Floats) -> Floats:
        return self.written(weights)

    def alpha(self, weights: Floats) -> Floats:
        return self.written(weights)[..., :-1]

    def factors(self, weights: Floats, row: int) -> tuple[Floats, Floats]:
        coefficients = self._dual_coefficients(weights)
        used = np.flatnonzero(coefficients[:, :-1].any(axis=0))
        used = used if len(used) else np.array([row])
        return coefficients[:, [*used, -1]], self._products(np.array([row]), used)[0]

    def gram(self) -> Floats:
        every_row = np.arange(len(self.data))
        return self._products(every_row, every_row)

    def _support(self, rows: Ints | slice) -> Support:
        return Support(self.kernel, self.rows.take(rows).to_dense(), self.inputs.denominator)

    def _products(self, rows: Ints, others: Ints) -> Floats:
        support = self._support(others)
        return support.products(self.rows.take(rows).to_dense()) / float(support.one)


class Kernelised(Dual):
    """It keeps w as its product with each row; see `task.Gram`."""

    _gamma = 0.0

    @property
    def kernel(self) -> Kernel:
        return super().kernel._replace(gamma=self._gamma)

    def _choose_inputs(self) -> tuple[Inputs, bool]:
        inputs, is_whole = super()._choose_inputs()
        largest = (self.data.rows.length_bound() * inputs.denominator) ** 2
        if (
            is_whole
            and self.kernel.name == "poly"
            and largest < exact.LARGEST_WHOLE ** (1 / self.kernel.degree)
        ):
            return inputs, True
        return Inputs(inputs.scaling), False

    def _set_up(self) -> Task:
        points, self._largest = self.rows.to_dense(), 1.0
        if self.kernel.name == "rbf":
            self._gamma = self.settings.gamma or 1 / max(points.shape[1] * float(points.var()), 1e-300)
        else:
            square = float(np.einsum("ij,ij->i", points, points).max()) + self.rows.one**2
            if square > LARGEST ** (1 / self.kernel.degree):
                raise PerceptronError("The kernel's values would overflow. Add --scale, or lower --degree.")
            self._largest = square**self.kernel.degree
        self.unit, self.rate, count = to_fraction(self.settings.rate), 1, len(points)
        self._every_row = Support(self.kernel, points, self.inputs.denominator)
        identity = Sparse.of(np.ones(count, int), np.arange(count), np.ones(count), count)
        rows = Rows(np.empty((count, 0)), identity, one=float(self._every_row.one))
        of_alphas = exact.SLACK * bool(self.settings.decay)  # a falling rate makes fractions of them
        task = self._task(rows, Noise(of_alphas, exact.SLACK), kernels.empty_gram(points))
        return task._replace(bias_input=float(self.settings.bias != "fixed"))

    def fill_gram(self, row: int, weights: Floats) -> None:
        """Work out a row's kernel. Once many rows have updated, take along those that score worst so far.

        They will mostly be wanted soon, and several rows at once take little longer than one.
        """
        task, rows = self.task, np.array([row])
        more = min((int(task.gram.lines.max()) + 1) // 8, _MOST_ROWS_AT_ONCE)
        if more and len(weights) == 1:  # of many classes, too many guesses would be wasted
            waiting = np.flatnonzero(task.gram.lines == NONE)
            leads = weights[0, waiting] * (2 * task.labels[waiting] - 1)
            rows = np.append(rows, waiting[leads.argpartition(min(more, len(leads) - 1))[:more]])
        kernels.fill(task.gram, self._every_row, rows)

    def _error_bound(self, task: Task, weights: Floats, mistakes: int, steps: int) -> float:
        # Each product with w is a running sum, with a term for each mistake so far.
        terms = int(np.abs(weights[:, task.first_alpha : -1]).sum()) // steps + mistakes + len(self.data)
        return exact.error_bound(
            4 * terms * steps + task.margin, self._largest, terms, task.noise, self._is_whole
        )

    def _model_parts(self, weights: Floats) -> tuple[Inputs, Floats]:
        alpha = np.zeros((len(weights), len(self.data)))
        np.add.at(alpha.T, self.task.gram.first_duplicate, weights[:, self.task.first_alpha : -1].T)
        used = np.flatnonzero(alpha.any(axis=0))
        return self.inputs._replace(layer=self._support(used)), np.column_stack(
            [alpha[:, used], weights[:, -1]]
        )
