"""Regions, borders and strokes, worked out on a canvas's cells and dots."""

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.view.plot.canvas import DOTS_ACROSS, DOTS_UP, Canvas
from perceptron_repl.view.plot.figure import Field, Stroke, scores_on_grid


def scores_at_centres(canvas: Canvas, field: Field) -> Floats:
    """Of the cells, and of one more all round."""
    xs = canvas.x.from_cells(np.arange(-0.5, canvas.columns + 1), canvas.columns)
    return scores_on_grid(field, xs, canvas.y.from_cells(np.arange(-0.5, canvas.rows + 1), canvas.rows))


def _between(values: Floats, parts: int) -> Floats:
    """From values at the cells' centres to values at the edges of their parts, along the first axis."""
    places = np.arange((len(values) - 2) * parts + 1) / parts + 0.5
    below, share = places.astype(int), (places % 1)[:, None, None]
    return np.asarray(values[below] * (1 - share) + values[below + 1] * share)


def border_dots(scores: Floats) -> Mask:
    """The dots whose corners are not all in one region.

    Blending the centres' scores is exact for a line, and eight times less work for a curve.
    """
    present = np.flatnonzero(np.bincount(scores.argmax(axis=2).ravel()))
    # The nudge keeps rounding from fraying a line that runs exactly through corners.
    scores = scores[:, :, present] - 1e-12 * np.arange(len(present))
    corners = _between(_between(scores.swapaxes(0, 1), DOTS_ACROSS).swapaxes(0, 1), DOTS_UP).argmax(axis=2)
    first = corners[:-1, :-1]
    return np.asarray((first != corners[1:, :-1]) | (first != corners[:-1, 1:]) | (first != corners[1:, 1:]))


def stroke_dots(canvas: Canvas, stroke: Stroke) -> Mask:
    dots = np.zeros((canvas.rows * DOTS_UP, canvas.columns * DOTS_ACROSS), bool)
    path = canvas.x.to_cells(stroke.xs, dots.shape[1]) + 1j * canvas.y.to_cells(stroke.ys, dots.shape[0])
    travelled = np.append(0, np.abs(np.diff(path)).cumsum())
    trail = np.interp(np.linspace(0, travelled[-1], int(3 * travelled[-1]) + 2), travelled, path)
    up, across = trail.imag.clip(0, dots.shape[0] - 1), trail.real.clip(0, dots.shape[1] - 1)
    dots[up.astype(int), across.astype(int)] = True
    if stroke.pen.heavy and not canvas.screen.ascii:
        dots[1:] |= dots[:-1]
        dots[:, 1:] |= dots[:, :-1]
    return dots


def into_regions(cells: Ints, wanted: Ints, regions: Ints) -> Ints:
    """Each cell or a neighbour that is in the wanted region, so that a row near a border looks right."""
    rows, columns = regions.shape
    regions = regions.astype(np.int8)
    astray = np.flatnonzero(regions.take(cells) != wanted)
    row, column = np.divmod(cells[astray], columns)
    moved, wanted = cells.copy(), wanted[astray]
    for up, across in ((-1, 0), (1, 0), (0, -1), (0, 1)):  # the later ones are nearer, and win
        beside = (row + up).clip(0, rows - 1) * columns + (column + across).clip(0, columns - 1)
        fits = regions.take(beside) == wanted
        moved[astray[fits]] = beside[fits]
    return moved


def deepest(area: Mask) -> tuple[int, int]:
    """A row and column far from the edge of an area, which must not touch the grid's own edge."""
    while (inner := area & np.roll(area, 1, 0) & np.roll(area, -1, 0)).any():
        narrower = inner & np.roll(inner, 2, 1) & np.roll(inner, -2, 1)
        area = narrower if narrower.any() else inner
    row, column = np.argwhere(area)[area.sum() // 2]
    return row, column
