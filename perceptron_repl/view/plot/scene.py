"""What a plot is to show, as plain values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.explain import Explanation
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.figure import Figure


class Corridor(NamedTuple):
    """The widest empty strip between two classes."""

    plane: Floats  # along its middle: a weight for each column of the encoded rows, and then the bias
    half_width: float


class Scene(NamedTuple):
    data: Dataset
    model: Model | None = None
    query: Sequence[float] | None = None  # as a row of `data.x`
    features: tuple[int, int] | None = None  # across and upwards
    before: Model | None = None  # the model before an update
    after: Model | None = None  # the model after the coming update, for whose arrows room is left
    kept: Model | None = None  # the pocket or the average, beside the current weights
    kept_name: str = ""
    support: Sequence[int] = ()  # the rows that a kernel's model is made of
    picked: Sequence[int] = ()  # the rows that a step visited, from 0
    proof: Sequence[int] = ()  # rows whose classes' hulls cross
    corridor: Corridor | None = None
    steady: bool = False  # one of a series, whose rows, axes and height must hold still
    frame: tuple[Axis, Axis] | None = None  # the ranges to show, in place of the data's own
    curves: tuple[Figure, ...] = ()  # shown in place of the rows


def check_drawable(data: Dataset) -> None:
    if not data.schema.encoder.is_drawable:
        raise PerceptronError(
            "Text and wide sparse rows have too many terms to draw. `plot errors` shows the run."
        )


def scene_of_step(run: Run, step: Explanation | None) -> Scene:
    """Return the current weights, with the rows that the step visited and the line before its update."""
    scene = Scene(run.data, run.model_at(run.state), steady=True)
    if run.settings.keep != "last":
        scene = scene._replace(kept=run.model, kept_name=run.settings.keep)
    if (alpha := run.form.alpha(run.state.weights)) is not None:
        scene = scene._replace(support=np.flatnonzero(alpha.any(axis=0)).tolist())
    return scene._replace(picked=step.rows, before=step.before if step.updated else None) if step else scene
