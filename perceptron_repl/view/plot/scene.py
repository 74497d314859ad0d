"""What a plot is to show, as plain values."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.explain import Explanation
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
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


def scene_of_step(run: Run, step: Explanation | None) -> Scene:
    """The weights as they stand, with the rows that the step visited and the line before its update."""
    scene = Scene(run.data, run.model_at(run.state), steady=True)
    return scene._replace(picked=step.rows, before=step.before if step.updated else None) if step else scene
