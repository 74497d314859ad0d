"""Which row shows, where several fall in one cell of a grid."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Ints, Mask, pieces
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.figure import Places, Rows

CROWD = 1000  # rows
_FEW = 0.2


class Marks(NamedTuple):
    """One for each cell that has rows."""

    cells: Ints
    classes: Ints
    wrong: Mask
    mixed: Mask  # of several classes, with none wrong
    note: str


def cells_of(places: Places, x: Axis, y: Axis, columns: int, rows: int) -> Ints:
    """For each place, its cell in a flattened grid. A place beyond the edge lands on it."""
    xs, ys = places
    cells = np.empty(len(xs), np.int32)
    for piece in pieces(len(xs), 1):
        across = x.to_cells(xs[piece], columns).clip(0, columns - 1).astype(np.int32)
        cells[piece] = y.to_cells(ys[piece], rows).clip(0, rows - 1).astype(np.int32) * columns + across
    return cells


def marks_of(rows: Rows, cells: Ints, classes: int) -> Marks:
    """A wrong row hides the right ones of its cell, unless that would hide the shape of a whole crowd."""
    keys, size = cells * classes + rows.classes, (int(cells.max()) + 1) * classes
    everyone = np.bincount(keys, minlength=size).reshape(-1, classes)
    filled = np.flatnonzero(everyone.any(axis=1))
    everyone = everyone[filled]
    wrong = np.bincount(keys.compress(rows.wrong), minlength=size).reshape(-1, classes)[filled]
    totals, is_wrong, note = everyone.sum(axis=1), wrong.sum(axis=1) > 0, ""
    is_crowd = len(cells) > CROWD
    mostly_wrong = 2 * wrong.sum(axis=1) >= totals
    if is_crowd and np.mean(is_wrong & ~mostly_wrong) > _FEW:
        is_wrong, note = mostly_wrong, "In this crowd, a mark is wrong only if half of its rows are."
    shown = np.where(is_wrong, wrong.argmax(axis=1), (everyone - wrong).argmax(axis=1))
    is_mixed = everyone.max(axis=1) < totals * (1 - _FEW * is_crowd)
    return Marks(filled, shown, is_wrong, is_mixed & ~wrong.any(axis=1), note)
