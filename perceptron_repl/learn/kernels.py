"""Kernels: inner products that let a straight rule draw a curve."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, pieces, product
from perceptron_repl.data.rows import Rows
from perceptron_repl.learn.task import NONE, Gram

MAX_DUAL_ROWS = 10_000  # if every one of them updates, their inner products take 800 MB
_FAR = 100  # past this gamma times a squared length, rounding shows in an rbf value
_NEGLIGIBLE = -50  # as an exponent


class Kernel(NamedTuple):
    name: str
    degree: int = 2
    gamma: float = 0.0

    def __str__(self) -> str:
        poly, rbf = f"(x.z + 1)^{self.degree}", f"exp(-{self.gamma:.6g} |x - z|^2)"
        return {"linear": "x.z", "poly": poly, "rbf": rbf}[self.name]


class Support:
    """Some points, and a kernel to compare others with them. All are multiplied by a denominator."""

    def __init__(self, kernel: Kernel, points: Floats, denominator: int = 1) -> None:
        self.kernel, self.points, self._denominator = kernel, np.ascontiguousarray(points), denominator
        # What a product of 1 is counted as.
        self.one = denominator ** (2 * kernel.degree if kernel.name == "poly" else 2)

    def of(self, rows: Rows) -> Rows:
        """Replace each row's terms by its kernel with each of the points."""
        return Rows(self.products(rows.to_dense()), one=float(self.one))

    def products(self, others: Floats, out: Floats | None = None) -> Floats:
        """Return the kernel of each of `others` with each of the points, counted in units of 1/`one`."""
        if self.kernel.name == "rbf" and len(self.points):
            # Clipped below too, as results that underflow take a hundred times longer.
            exponents = self._exponents(others)
            return np.exp(exponents.clip(-700.0, 0.0, out=exponents), out=exponents if out is None else out)
        products = product(others, self.points.T)
        if self.kernel.name == "linear":
            return products
        return np.asarray(np.power(products + float(self._denominator**2), self.kernel.degree, out=out))

    @cached_property
    def _centred(self) -> tuple[Floats, Floats, Floats, float]:
        """Return the points' centre, their offsets from it, gamma times those squared, and the largest."""
        centre = self.points.mean(axis=0)
        offsets = self.points - centre
        squares = self.kernel.gamma * np.einsum("ij,ij->i", offsets, offsets)
        return centre, offsets.T.copy(), squares, float(squares.max())

    def _exponents(self, others: Floats) -> Floats:
        """Return -gamma |x - z|², by one product of matrices wherever that is accurate enough."""
        (centre, offsets, squares, largest), gamma = self._centred, self.kernel.gamma
        moved = others - centre
        own_squares = gamma * np.einsum("ij,ij->i", moved, moved)[:, None]
        exponents = product(2 * gamma * moved, offsets)
        exponents -= squares
        exponents -= own_squares
        if largest > _FAR:  # two points can be far out, yet near each other
            sizes = squares + own_squares
            rows, points = np.nonzero((sizes > _FAR) & (exponents > _NEGLIGIBLE - 1e-12 * sizes))
            for piece in pieces(len(rows), others.shape[1]):
                gaps = others[rows[piece]] - self.points[points[piece]]
                exponents[rows[piece], points[piece]] = -gamma * np.einsum("ij,ij->i", gaps, gaps)
        return exponents


def empty_gram(points: Floats) -> Gram:
    """Make room for the points' kernel with each other, which takes memory only as it is filled."""
    count = len(points)
    return Gram(np.empty((count, count)), np.full(count, NONE), first_duplicates(points), np.empty(count))


def fill(gram: Gram, support: Support, rows: Ints) -> None:
    """Work out these rows' kernel with all the others."""
    firsts, next_line = sorted(set(gram.first_duplicate[rows].tolist())), gram.lines.max() + 1
    support.products(support.points[firsts], out=gram.products[next_line : next_line + len(firsts)])
    gram.lines[firsts] = np.arange(len(firsts)) + next_line
    gram.lines[:] = gram.lines[gram.first_duplicate]


def first_duplicates(points: Floats) -> Ints:
    """Return, for each row, the first that is the same point."""
    firsts: dict[bytes, int] = {}
    whole_rows = np.ascontiguousarray(points + 0.0).view(f"V{8 * points.shape[1]}").ravel().tolist()
    return np.fromiter(map(firsts.setdefault, whole_rows, range(len(points))), np.int64, len(points))
