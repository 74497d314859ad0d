"""Inner products, straight and curved."""

from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.errors import PerceptronError

MAX_DUAL_ROWS = 10_000  # their Gram matrix takes 800 MB
_MAX_PRODUCT = 1e250  # leaves room to add them up
PRODUCTS_AT_A_TIME = 1 << 17


class Kernel(NamedTuple):
    name: str
    degree: int
    gamma: float

    def products(self, points: Floats, others: Floats) -> Floats:
        """Of each of `points` with each of `others`."""
        if self.name == "linear":
            return points @ others.T
        if self.name == "poly":
            with np.errstate(over="ignore"):
                return np.asarray((points @ others.T + 1) ** self.degree)
        # Measured from a point of the data, or squares far from 0 would drown the distances.
        points, others = points - others[:1], others - others[:1]
        squares = (points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * points @ others.T
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(-self.gamma * np.maximum(squares, 0)))

    def gram(self, points: Floats) -> Floats:
        if len(points) > MAX_DUAL_ROWS:
            raise PerceptronError(
                f"The dual form and kernels keep a product for each pair of rows, so their limit is "
                f"{MAX_DUAL_ROWS:,} rows. Use fewer rows, or --form primal."
            )
        gram = np.empty((len(points), len(points)))
        for piece in progress.each("Inner products", pieces(len(gram), len(gram), 8 * PRODUCTS_AT_A_TIME)):
            gram[piece] = self.products(points[piece], points)
            if not np.abs(gram[piece]).max() <= _MAX_PRODUCT:
                raise PerceptronError("The kernel's values would overflow. Add --scale, or lower --degree.")
        return gram

    def __str__(self) -> str:
        formulas = {
            "linear": "x.z",
            "poly": f"(x.z + 1)^{self.degree}",
            "rbf": f"exp(-{self.gamma:.6g} |x - z|^2)",
        }
        return formulas[self.name]
