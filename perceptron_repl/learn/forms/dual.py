"""The dual form, which counts how often each row was added, and so can take a kernel."""

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, length_bound
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import grid, ties
from perceptron_repl.learn.forms.primal import LARGEST, Primal
from perceptron_repl.learn.inputs import Curved, Straight
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS, Kernel
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.task import Noise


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
        alpha = grid.times(weights[..., width + 1 :], grid.to_fraction(self.settings.rate))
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
        largest = (length_bound(self.data.x) ** 2 + len(self.data.schema.features) + 1) * straight.one**2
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
            if square > LARGEST ** (1 / self.kernel.degree):
                raise PerceptronError("The kernel's values would overflow. Add --scale, or lower --degree.")
            self._largest = square**self.kernel.degree
        self.unit, rows = grid.to_fraction(self.settings.rate), len(points)
        one = Curved(self.straight, self.kernel, points).one
        products = np.empty((rows, rows))  # it takes memory only where it is written to
        self.task = self._task(products, rows, one, 1, 1, Noise(0.0, ties.SLACK))._replace(
            columns=np.column_stack([points, np.full(rows, float(self.straight.one))]).T.copy(),
            slots=np.append(np.full(rows, -1), 0),
            twins=_twins(points),
            net=np.empty(rows),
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
        bias, alpha = self.task.width, np.zeros((len(weights), self.task.width))
        np.add.at(alpha.T, self.task.twins, weights[:, bias + 1 :].T)
        used = np.flatnonzero(alpha.any(axis=0))
        vectors = np.column_stack([alpha[:, used], weights[:, bias]])
        return Curved(self.straight, self.kernel, self.points[used]), np.ascontiguousarray(vectors)


def _twins(points: Floats) -> Ints:
    firsts: dict[bytes, int] = {}
    whole_rows = np.ascontiguousarray(points + 0.0).view(f"V{8 * points.shape[1]}").ravel().tolist()
    return np.fromiter(map(firsts.setdefault, whole_rows, range(len(points))), np.int64, len(points))
