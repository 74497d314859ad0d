"""A plot laid out in its axes' units, ready to be drawn as cells or as SVG."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.palette import Colour, Pen

Places: TypeAlias = tuple[Floats, Floats]  # across, and upwards
Place: TypeAlias = tuple[float, float]
# Given places, it gives a row of scores for each. The highest one says which region the place is in.
Field: TypeAlias = Callable[[Floats, Floats], Floats]


class Regions(NamedTuple):
    field: Field
    colours: Sequence[Colour]  # the first of them are the classes'
    graded: bool = True  # whether the size of a lead means anything


class Border(NamedTuple):
    """The lines between a field's regions."""

    field: Field
    pen: Pen
    if_unseen: str = ""  # a note for when they miss the plot


class Stroke(NamedTuple):
    xs: Floats
    ys: Floats
    pen: Pen
    label: str = ""  # written at its end
    is_arrow: bool = False


class Rows(NamedTuple):
    places: Places
    classes: Ints
    wrong: Mask
    regions: Ints | None  # in which each lies, if that is where its class is predicted


class Figure(NamedTuple):
    x: Axis
    y: Axis
    equal_scale: bool = False
    steady: bool = False
    classes: tuple[str, ...] = ()
    rows: Rows | None = None
    regions: Regions | None = None
    borders: Sequence[Border] = ()
    strokes: Sequence[Stroke] = ()
    singled_out: Sequence[int] = ()  # rows
    why_singled_out: str = ""
    query: Place | None = None
    key: Sequence[tuple[Pen, str]] = ()
    sum_key: Sequence[tuple[Pen, str]] = ()  # of the arrows, to be read as one sentence
    notes: Sequence[str] = ()


def scores_on_grid(field: Field, xs: Floats, ys: Floats) -> Floats:
    """Indexed [y, x, region], and shrunk so that no sum of them overflows."""
    across, up = np.meshgrid(xs, ys)
    scores = field(across.ravel(), up.ravel()).reshape(len(ys), len(xs), -1)
    return np.asarray(scores / (np.abs(scores).max() or 1))
