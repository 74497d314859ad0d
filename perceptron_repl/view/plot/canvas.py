"""A framed grid of character cells, drawn by plotext.

plotext is given the cells as runs of one colour, never as coordinates: far-off or non-finite ones can
abort the process, and its time grows with the number of markers.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from perceptron_repl.data.arrays import Ints, Mask
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.palette import INK, PAPER, Colour, Pen
from perceptron_repl.view.text import Screen, pad, width

DOTS_ACROSS, DOTS_UP = 2, 4  # in one braille character
_BRAILLE_BITS = np.array([[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]])  # from the bottom
_ASCII_FRAME = str.maketrans("─│┌┐└┘┤┬", "-|++++++")
_LONGEST_LANE_NAME = 14


@cache
def _plotext() -> Any:
    import plotext

    plotext.terminal.limit(False, False)
    return plotext


@lru_cache(maxsize=4096)
def _run(text: str, ink: Colour, paper: Colour, true_colour: bool) -> Any:
    colours = (ink.rgb, paper.rgb) if true_colour else (ink.code, paper.code)
    return _plotext().colorize(text, _plotext().pixel(*colours)).matrix()


def painted(screen: Screen, text: str, ink: Colour, paper: Colour) -> str:
    return str(_run(text, ink, paper, screen.true_colour).string()).rstrip("\n") if screen.colour else text


def y_labels(screen: Screen, y: Axis) -> list[str]:
    """All of one width."""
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

    def _number(self, colour: Colour) -> int:
        return self._colours.setdefault(colour, len(self._colours))

    def tint(self, colours: list[Colour], choices: Ints) -> None:
        self._papers = np.array([self._number(colour) for colour in colours])[choices.ravel()]

    def put(self, cells: Ints | int, glyph: str | Ints, ink: Colour, paper: Colour | None = None) -> None:
        self._glyphs[cells] = ord(glyph) if isinstance(glyph, str) else glyph
        self._inks[cells] = self._number(ink)
        if paper:
            self._papers[cells] = self._number(paper)

    def stroke(self, dots: Mask, pen: Pen) -> None:
        """A line, given on the finer grid of braille dots, indexed [up, across]."""
        by_cell = dots.reshape(self.rows, DOTS_UP, self.columns, DOTS_ACROSS).swapaxes(1, 2)
        bits = by_cell.reshape(-1, _BRAILLE_BITS.size) @ _BRAILLE_BITS.ravel()
        cells = np.flatnonzero(bits)
        bits = bits[cells]
        if self.screen.ascii:  # a cell that the line only grazes would thicken it
            self.put(cells[np.bitwise_count(bits) > 1], pen.ascii, pen.colour)
        else:
            self.put(cells, 0x2800 + (bits & -bits if pen.broken else bits), pen.colour)  # broken: one dot

    def render(self) -> list[str]:
        """The frame with its cells, and a line of ticks under it."""
        screen, colours = self.screen, list(self._colours)
        matrix = _frame(screen, self.x, self.y, self.columns, self.rows, self.margin).copy()
        inks = np.where(self.empty.ravel(), 1, self._inks)
        is_start = np.diff((inks * len(colours) + self._papers) * screen.colour, prepend=-1) != 0
        is_start[:: self.columns] = True
        starts, text = np.flatnonzero(is_start).tolist(), self._glyphs.tobytes().decode("utf-32-le")
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            row, column = divmod(start, self.columns)
            run = _run(
                text[start:end], colours[inks[start]], colours[self._papers[start]], screen.true_colour
            )
            matrix.insert(self.margin + 1 + column, self.rows - row, run)
        lines = matrix.string(colorless=not screen.colour).splitlines()[: self.rows + 3]
        return [(line.translate(_ASCII_FRAME) if screen.ascii else line).rstrip() for line in lines]


@lru_cache(maxsize=2)  # the frames of an animation share one
def _frame(screen: Screen, x: Axis, y: Axis, columns: int, rows: int, margin: int) -> Any:
    figure = _plotext().figure
    figure.clear()
    figure.theme("simple")  # the only one that leaves the terminal's background around the frame
    figure.plot_size(margin + columns + 2, rows + 3)
    room = round(x.step / x.span * columns) - 1
    for name, axis, cells, labels in (
        ("x", x, columns, [screen.shorten(label, max(room, 2)) for _, label in x.ticks()]),
        ("y", y, rows, [pad(label, margin) for label in y_labels(screen, y)]),
    ):
        places = axis.to_cells(np.array([value for value, _ in axis.ticks()]), cells).clip(0, cells - 1)
        ruler = figure.ruler(name).lim(0, cells).alignment(lim="edge")
        ruler.ticks([int(place) + 0.5 for place in places], labels)
    return figure.build()
