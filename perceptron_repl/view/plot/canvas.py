"""A grid of character cells to draw on, in a frame whose ticks plotext lays out."""

from functools import lru_cache

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.figure import Field, Places, Stroke, cells_of, present_regions, scores_on_grid
from perceptron_repl.view.plot.palette import INK, PAPER, Colour, Pen, painted
from perceptron_repl.view.text import Screen, pad, width

DOTS_ACROSS, DOTS_UP = 2, 4  # in one braille character
_BRAILLE_BITS = np.array([0x40, 0x80, 0x04, 0x20, 0x02, 0x10, 0x01, 0x08])  # row by row, from the bottom
_BLOCKS = np.array([ord(block) for block in " ▖▗▄▘▌▚▙▝▞▐▟▀▛▜█"])  # by the bits of their quarters, likewise
_ASCII_FRAME = str.maketrans("─│┌┐└┘┤┬", "-|++++++")
_LONGEST_LANE_NAME = 14

_painted_run = lru_cache(maxsize=4096)(painted)


def y_labels(screen: Screen, y: Axis) -> list[str]:
    """Return the labels of the ticks, padded to one width."""
    most = _LONGEST_LANE_NAME if y.values else screen.width // 2
    labels = [screen.shorten(label, most) for _, label in y.ticks()]
    return [pad(label, max(map(width, labels))) for label in labels]


class Canvas:
    """Cells are counted along the rows, from the bottom left. What is drawn later covers what was earlier."""

    def __init__(self, screen: Screen, x: Axis, y: Axis, columns: int, rows: int, margin: int) -> None:
        self.screen, self.x, self.y, self.columns, self.rows = screen, x, y, columns, rows
        self.margin = margin  # for the labels of the y axis
        self._colours = {PAPER: 0, INK: 1}
        self._glyphs = np.full(rows * columns, ord(" "), "<u4")
        self._inks, self._papers = np.ones(rows * columns, int), np.zeros(rows * columns, int)

    @property
    def empty(self) -> Mask:
        return np.asarray(self._glyphs == ord(" ")).reshape(self.rows, self.columns)

    def cells_of(self, places: Places) -> Ints:
        return cells_of(places, self.x, self.y, self.columns, self.rows)

    def beside(self, cells: Ints, across: int, up: int = 0) -> Ints:
        """Return the cells that lie so far from these, less those that are off the canvas."""
        row, column = cells // self.columns + up, cells % self.columns + across
        is_inside = (row >= 0) & (row < self.rows) & (column >= 0) & (column < self.columns)
        return np.asarray(row * self.columns + column)[is_inside]

    def scores_at_centres(self, field: Field) -> Floats:
        """Score the centre of each cell, and of one more all round."""
        xs = self.x.from_cells(np.arange(-0.5, self.columns + 1), self.columns)
        return scores_on_grid(field, xs, self.y.from_cells(np.arange(-0.5, self.rows + 1), self.rows))

    def dots_along(self, stroke: Stroke) -> Mask:
        dots = np.zeros((self.rows * DOTS_UP, self.columns * DOTS_ACROSS), bool)
        path = self.x.to_cells(stroke.xs, dots.shape[1]) + 1j * self.y.to_cells(stroke.ys, dots.shape[0])
        travelled = np.append(0, np.abs(np.diff(path)).cumsum())
        trail = np.interp(np.linspace(0, travelled[-1], int(3 * travelled[-1]) + 2), travelled, path)
        up, across = trail.imag.clip(0, dots.shape[0] - 1), trail.real.clip(0, dots.shape[1] - 1)
        dots[up.astype(int), across.astype(int)] = True
        return dots

    def _colour_index(self, colour: Colour) -> int:
        return self._colours.setdefault(colour, len(self._colours))

    def tint(self, colours: list[Colour], choices: Ints) -> None:
        self._papers = np.array([self._colour_index(colour) for colour in colours])[choices.ravel()]

    def put(self, cells: Ints | int, glyph: str | Ints, ink: Colour, paper: Colour | None = None) -> None:
        self._glyphs[cells] = ord(glyph) if isinstance(glyph, str) else glyph
        self._inks[cells] = self._colour_index(ink)
        if paper:
            self._papers[cells] = self._colour_index(paper)

    def stroke(self, dots: Mask, pen: Pen) -> None:
        """Draw a line that is given on the finer grid of braille dots, indexed [up, across]."""
        is_solid = pen.is_solid_on(self.screen)
        if pen.heavy and not (is_solid or self.screen.ascii):
            dots = dots.copy()
            dots[1:] |= dots[:-1]
            dots[:, 1:] |= dots[:, :-1]
        blocks = dots.reshape(self.rows, DOTS_UP, self.columns, DOTS_ACROSS).swapaxes(1, 2)
        by_cell = blocks.reshape(-1, DOTS_UP * DOTS_ACROSS)
        cells = np.flatnonzero(by_cell.any(axis=1))
        by_cell = by_cell[cells]
        if self.screen.ascii:  # a cell that the line only grazes would thicken it
            self.put(cells[by_cell.sum(axis=1) > 1], pen.ascii, pen.colour)
        elif is_solid:
            quarters = by_cell.reshape(-1, 2, 2, DOTS_ACROSS).any(axis=2).reshape(-1, 4)
            self.put(cells, _BLOCKS[quarters @ [1, 2, 4, 8]], pen.colour)
        else:
            bits = by_cell @ _BRAILLE_BITS
            lowest = bits & -bits
            self.put(cells, 0x2800 + (lowest if pen.is_sparse_on(self.screen) else bits), pen.colour)

    def render(self) -> list[str]:
        """Return the frame with its cells, and a line of ticks under it."""
        screen, colours, columns = self.screen, list(self._colours), self.columns
        inks, papers = self._inks.tolist(), self._papers.tolist()
        is_start = np.diff((self._inks * len(colours) + self._papers) * screen.colour, prepend=-1) != 0
        is_start[::columns] = True
        starts, text = np.flatnonzero(is_start).tolist(), self._glyphs.tobytes().decode("utf-32-le")
        rows = [""] * self.rows
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            run = _painted_run(screen, text[start:end], colours[inks[start]], colours[papers[start]])
            rows[start // columns] += run
        top, *sides, bottom, ticks = _frame(screen, self.x, self.y, columns, self.rows, self.margin)
        filled = (side[: -columns - 1] + row + side[-1] for side, row in zip(sides, rows[::-1], strict=True))
        return [top, *filled, bottom, ticks]


@lru_cache(maxsize=2)  # the pictures of an animation share one
def _frame(screen: Screen, x: Axis, y: Axis, columns: int, rows: int, margin: int) -> list[str]:
    """Return the lines of an empty frame. plotext gets no data, as a far-off point can abort the process."""
    import plotext

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(margin + columns + 2, rows + 3)
    room = round(x.step / x.span * columns) - 1
    for name, axis, cells, labels in (
        ("x", x, columns, [screen.shorten(label, max(room, 2)) for _, label in x.ticks()]),
        ("y", y, rows, [pad(label, margin) for label in y_labels(screen, y)]),
    ):
        places = axis.to_cells(np.array([value for value, _ in axis.ticks()]), cells).clip(0, cells - 1)
        ruler = figure.ruler(name).lim(0, cells).alignment(lim="edge")
        ruler.ticks([int(place) + 0.5 for place in places], labels)
    lines = figure.build().string(colorless=True).splitlines()[: rows + 3]
    return [(line.translate(_ASCII_FRAME) if screen.ascii else line).rstrip() for line in lines]


def _interpolated(values: Floats, parts: int) -> Floats:
    """Interpolate from the cells' centres to the edges of their parts, along the first axis."""
    places = np.arange((len(values) - 2) * parts + 1) / parts + 0.5
    below, share = places.astype(int), (places % 1)[:, None, None]
    return np.asarray(values[below] * (1 - share) + values[below + 1] * share)


def border_dots(scores: Floats) -> Mask:
    """Return the dots whose corners are not all in one region.

    Blending the centres' scores is exact for a line, and eight times less work for a curve.
    """
    scores = present_regions(scores)[1]  # or rounding would fray a line that runs exactly through corners
    along_rows = _interpolated(scores.swapaxes(0, 1), DOTS_ACROSS).swapaxes(0, 1)
    corners = _interpolated(along_rows, DOTS_UP).argmax(axis=2)
    first = corners[:-1, :-1]
    return np.asarray((first != corners[1:, :-1]) | (first != corners[:-1, 1:]) | (first != corners[1:, 1:]))
