"""What a model's weights multiply: a row's terms, or its kernel with the rows that updated."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn import grid
from perceptron_repl.learn.kernels import Kernel


class Scaling(NamedTuple):
    centre: Floats
    spread: Floats

    def apply(self, terms: Floats) -> Floats:
        scaled = terms - self.centre
        scaled /= self.spread
        return scaled


def standardising(data: Dataset, centred: bool) -> Scaling:
    """A feature that never varies becomes 0. A category's terms stay 0 and 1."""
    encoder, (least, most) = data.schema.encoder, data.extent
    varies = most - least > 1e-150  # below this its square is lost
    centre = np.where(varies, data.means, least) if centred else np.zeros(len(least))
    offsets = (data.x[piece] - centre for piece in pieces(*data.x.shape))
    squares = sum(np.einsum("ij,ij->j", each, each) for each in offsets)
    spread = np.where(varies, np.sqrt(squares / len(data)), 1.0)
    return Scaling(
        np.where(encoder.is_one_hot, 0.0, centre[encoder.feature_of]),
        np.where(encoder.is_one_hot, 1.0, spread[encoder.feature_of]),
    )


class Straight(NamedTuple):
    scaling: Scaling | None = None
    denominator: int = 1

    @property
    def one(self) -> int:
        return self.denominator

    def of(self, terms: Floats) -> Floats:
        return self.scaling.apply(terms) if self.scaling else grid.in_units(terms, self.denominator)

    def planes(self, weights: Floats) -> Floats | None:
        """Vectors of w and b, or a stack of them, as they are for unscaled terms."""
        if not self.scaling:
            return weights
        slopes, bias = weights[..., :-1] / self.scaling.spread, weights[..., -1:]
        shift = slopes * self.scaling.centre
        own_bias = bias - shift.sum(axis=-1, keepdims=True)
        is_noise = np.abs(own_bias) <= 1e-14 * np.abs(shift).sum(axis=-1, keepdims=True)
        return np.concatenate([slopes, np.where(is_noise, 0.0, own_bias)], axis=-1)


class Curved(NamedTuple):
    straight: Straight
    kernel: Kernel
    support: Floats  # as `straight` gives them

    @property
    def one(self) -> int:
        return int(self.straight.one ** (2 * self.kernel.degree))

    def of(self, terms: Floats) -> Floats:
        return self.kernel.products(self.straight.of(terms), self.support, self.straight.one)

    def planes(self, weights: Floats) -> Floats | None:
        return None
