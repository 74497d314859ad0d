"""What a plot is to show, as plain values."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.model import Model
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.figure import Figure


class Corridor(NamedTuple):
    """The widest empty strip between two classes."""

    plane: Floats  # along its middle: the weights and then the bias, in the data's units
    half_width: float


class Scene(NamedTuple):
    data: Dataset
    model: Model | None = None
    query: Sequence[float] | None = None  # as a row of `data.x`
    features: tuple[int, int] | None = None  # across and upwards
    before: Model | None = None  # the model before an update
    picked: Sequence[int] = ()  # the rows that a step visited, from 0
    proof: Sequence[int] = ()  # rows whose classes' hulls cross
    corridor: Corridor | None = None
    steady: bool = False  # one of a series, whose axes, key and height must hold still
    frame: tuple[Axis, Axis] | None = None  # the ranges to show, in place of the data's own
    curves: tuple[Figure, ...] = ()  # shown in place of the rows
