"""What the rule works on: plain arrays and numbers, so that it can be interpreted or compiled.

Weights are an array with a vector for each class, or one vector for two classes.
A vector holds w, then b, and in the dual form alpha·y for each row.
"""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints


class Noise(NamedTuple):
    """How far a weight, or a value in a row, that is not a whole number may be from the one on paper."""

    weight: float = 0.0
    value: float = 0.0

    def over(self, steps: int) -> "Noise":
        """For the sum of the weights of so many steps."""
        return Noise(self.weight * steps, self.value)


class Task(NamedTuple):
    """All in the units of `grid`, which make whole numbers of most homework."""

    rows: Floats  # with a kernel: the inner products of each row that has updated so far
    labels: Ints  # classes from 0; of two, 1 is the positive one
    width: int  # the length of w
    one: float  # the input that the bias multiplies
    rate: float
    bias_rate: float  # 0 for a fixed bias
    margin: float  # counted like a bias, so it is multiplied by `one` too
    tie: int  # equal scores go to the last class (1), the first (-1), or the first but are a mistake (0)
    dual: bool
    curved: bool
    scores: Floats  # room for each class's score
    noise: Noise
    doubt: float = 0.0  # rounding cannot have changed the sign of a score that is this far from 0
    # The rest is for kernels.
    columns: Floats = np.empty((0, 0))  # the points, a term to a line
    slots: Ints = np.empty(0, np.int64)  # where each row is in `rows`, or -1; last, the next free place
    twins: Ints = np.empty(0, np.int64)  # for each row, the first that is the same point
    net: Floats = np.empty(0)  # room for a weight for each row
    gamma: float = 0.0  # 0 for the poly kernel
    degree: int = 0
