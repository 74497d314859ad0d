"""A plot laid out in its axes' units, ready to be drawn as cells or as SVG."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask, pieces
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.palette import Colour, Pen

Places: TypeAlias = tuple[Floats, Floats]  # across, and upwards
Place: TypeAlias = tuple[float, float]
# Given places, it gives a row of scores for each. The highest one says which region the place is in.
Field: TypeAlias = Callable[[Floats, Floats], Floats]

CROWD = 1000  # rows
_SMALL_SHARE = 0.2


class Regions(NamedTuple):
    field: Field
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
    steady: bool = False  # one of a series, whose key and height must hold still
    shows_origin: bool = False
    classes: tuple[str, ...] = ()
    rows: Rows | None = None
    regions: Regions | None = None  # one for each class
    band: Field | None = None  # its second region, the margin, is left untinted
    borders: Sequence[Border] = ()
    strokes: Sequence[Stroke] = ()
    singled_out: Sequence[int] = ()  # rows
    why_singled_out: str = ""
    ring: Colour | None = None  # around the rows that a step picked
    support: Sequence[int] = ()  # the rows that a kernel's model is made of
    query: Place | None = None
    key: Sequence[tuple[Pen, str]] = ()
    sum_key: Sequence[tuple[Pen, str]] = ()  # of the arrows, to be read as one sentence
    notes: Sequence[str] = ()


def scores_on_grid(field: Field, xs: Floats, ys: Floats) -> Floats:
    """Return the scores indexed [y, x, region], shrunk so that no sum of them overflows."""
    across, up = np.meshgrid(xs, ys)
    scores = field(across.ravel(), up.ravel()).reshape(len(ys), len(xs), -1)
    return np.asarray(scores / (np.abs(scores).max() or 1))


def leads(scores: Floats) -> Floats:
    """Return how far the best score is above the next, along the last axis."""
    ordered = np.sort(scores)
    return np.asarray(ordered[..., -1] - ordered[..., -2])


def present_regions(scores: Floats) -> tuple[Ints, Floats]:
    """Return the regions that a grid of scores shows, and their scores, with ties going to the first."""
    present = np.flatnonzero(np.bincount(scores.argmax(axis=2).ravel()))
    return present, scores[:, :, present] - 1e-12 * np.arange(len(present))


class Marks(NamedTuple):
    """What is drawn in each cell of a grid that has rows."""

    cells: Ints
    classes: Ints
    wrong: Mask
    mixed: Mask  # of several classes, with none wrong
    note: str


def cells_of(places: Places, x: Axis, y: Axis, columns: int, rows: int) -> Ints:
    """Return each place's cell in a flattened grid. A place beyond the edge lands on it."""
    xs, ys = places
    cells = np.empty(len(xs), np.int32)
    for piece in pieces(len(xs), 1):
        across = x.to_cells(xs[piece], columns).clip(0, columns - 1).astype(np.int32)
        cells[piece] = y.to_cells(ys[piece], rows).clip(0, rows - 1).astype(np.int32) * columns + across
    return cells


def marks_of(rows: Rows, cells: Ints, classes: int) -> Marks:
    """Choose each cell's mark. A wrong row hides the right ones, unless that would hide a crowd's shape."""
    keys, size = cells * classes + rows.classes, (int(cells.max()) + 1) * classes
    everyone = np.bincount(keys, minlength=size).reshape(-1, classes)
    filled = np.flatnonzero(everyone.any(axis=1))
    everyone = everyone[filled]
    wrong = np.bincount(keys.compress(rows.wrong), minlength=size).reshape(-1, classes)[filled]
    totals, is_wrong, note = everyone.sum(axis=1), wrong.sum(axis=1) > 0, ""
    is_crowd = len(cells) > CROWD
    mostly_wrong = 2 * wrong.sum(axis=1) >= totals
    if is_crowd and np.mean(is_wrong & ~mostly_wrong) > _SMALL_SHARE:
        is_wrong, note = mostly_wrong, "In this crowd, a mark is wrong only if half of its rows are."
    shown = np.where(is_wrong, wrong.argmax(axis=1), (everyone - wrong).argmax(axis=1))
    is_mixed = everyone.max(axis=1) < totals * (1 - _SMALL_SHARE * is_crowd)
    return Marks(filled, shown, is_wrong, is_mixed & ~wrong.any(axis=1), note)
