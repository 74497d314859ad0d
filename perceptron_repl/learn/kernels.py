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
        if self.name != "rbf" or not len(others):
            products = points @ others.T
            return (
                products
                if self.name == "linear"
                else np.asarray((products + float(one * one)) ** self.degree)
            )
        # Measured from a point of the data, or squares far from 0 would drown the distances.
        points, others = points - others[0], others - others[0]
        exponents: Floats = (2 * self.gamma * points) @ others.T
        exponents -= self.gamma * np.einsum("ij,ij->i", points, points)[:, None]
        exponents -= self.gamma * np.einsum("ij,ij->i", others, others)
        # Clipped below too, as results that underflow take a hundred times longer.
        return np.exp(exponents.clip(-700, 0, out=exponents), out=exponents)

    def __str__(self) -> str:
        formulas = {
            "linear": "x.z",
            "poly": f"(x.z + 1)^{self.degree}",
            "rbf": f"exp(-{self.gamma:.6g} |x - z|^2)",
        }
        return formulas[self.name]
