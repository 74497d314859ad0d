"""Inner products, straight and curved."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats

MAX_DUAL_ROWS = 10_000  # if every one of them updates, their inner products take 800 MB


class Kernel(NamedTuple):
    name: str
    degree: int = 2
    gamma: float = 0.0

    def products(self, points: Floats, others: Floats, one: int = 1) -> Floats:
        """Of each of `points` with each of `others`, all counted in units of 1/`one`."""
        return self.finish(self.left(points, others[:1], one) @ self.right(others, others[:1], one))

    # Each kernel is a function of one product of matrices. The right one can be made once, for many rows.
    # rbf measures from a point of the data, or squares far from 0 would drown the distances.

    def left(self, points: Floats, origin: Floats, one: int) -> Floats:
        if self.name != "rbf" or not len(origin):
            return self.right(points, origin, one).T
        points = points - origin
        squares = np.einsum("ij,ij->i", points, points)
        return self.gamma * np.column_stack([2 * points, -squares, np.full(len(points), -1.0)])

    def right(self, points: Floats, origin: Floats, one: int) -> Floats:
        ones = np.full(len(points), float(one * (self.name != "linear")))
        if self.name != "rbf" or not len(origin):
            return np.vstack([points.T, ones])
        points = points - origin
        return np.vstack([points.T, ones, np.einsum("ij,ij->i", points, points)])

    def finish(self, products: Floats) -> Floats:
        """In place."""
        if self.name == "rbf":
            # Clipped below too, as results that underflow take a hundred times longer.
            np.exp(products.clip(-700, 0, out=products), out=products)
        elif self.name == "poly":
            products **= self.degree
        return products

    def __str__(self) -> str:
        formulas = {
            "linear": "x.z",
            "poly": f"(x.z + 1)^{self.degree}",
            "rbf": f"exp(-{self.gamma:.6g} |x - z|^2)",
        }
        return formulas[self.name]
