"""A framed grid of character cells, drawn by plotext.

plotext is given only positions inside the grid, and at most one marker for each cell. Far-off or
non-finite coordinates can abort the process, and its time grows with the number of markers.
"""

import sys
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask, pieces
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.text import Screen, pad, width

DOTS_ACROSS, DOTS_UP = 2, 4  # in one braille character
_ASCII_FRAME = str.maketrans("─│┌┐└┘┤┬", "-|++++++")
_FRAME_LINES = 4  # its top and bottom, the ticks and the x axis's name


class Mark(NamedTuple):
    glyph: str
    ascii: str
    colour: int
    loud: bool = False

    def shown(self, screen: Screen) -> str:
        return screen.paint(self.ascii if screen.ascii else self.glyph, self.colour, self.loud, self.loud)


@cache
def _plotext() -> Any:
    # Two thirds of plotext's import time goes into typesetting its own manual, which we never show.
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)
    import plotext

    plotext.terminal.limit(False, False)
    return plotext


class Canvas:
    """Grids are indexed [row from the bottom, column]. What is drawn later covers what was drawn earlier."""

    def __init__(
        self, screen: Screen, x: Axis, y: Axis, key: list[str], lines: int, most_rows: int = 1000
    ) -> None:
        self.screen, self.x, self.y = screen, x, y
        self._heading = self._name_and_key(key)
        self.rows = min(most_rows, max(3, lines - len(self._heading) - _FRAME_LINES))
        self._y_ticks = y.ticks(self.rows // 2 if self.rows < 20 else self.rows // 3)
        self._margin = max((width(label) for _, label in self._y_ticks), default=0)
        self.columns = max(4, screen.width - self._margin - 3)
        self._layers: list[tuple[Mask, Mark, bool]] = []

    def _name_and_key(self, key: list[str]) -> list[str]:
        name = self.screen.paint(self.screen.shorten(self.y.name, self.screen.width - 1), bold=True)
        lines = self.screen.fill(key, "  ")
        room = self.screen.width - 1 - width(name)
        if len(lines) == 1 and width(lines[0]) + 3 <= room:
            return [(name + pad(lines[0], room)).rstrip()]
        return [*lines, name] if self.y.name else lines

    def cells_of(self, xs: Floats, ys: Floats) -> Ints:
        """For each point, its place in a flattened grid. A point beyond the edge lands on it."""
        cells = np.empty(len(xs), np.int32)
        for piece in pieces(len(xs), 1):
            columns = self.x.to_cells(xs[piece], self.columns).clip(0, self.columns - 1).astype(np.intp)
            rows = self.y.to_cells(ys[piece], self.rows).clip(0, self.rows - 1).astype(np.intp)
            cells[piece] = rows * self.columns + columns
        return cells

    def mark(self, cells: Mask, mark: Mark) -> None:
        self._layers.append((cells.reshape(self.rows, self.columns), mark, False))

    def stroke(self, dots: Mask, mark: Mark) -> None:
        """A line, given on the finer grid of braille dots."""
        if self.screen.ascii:
            self.mark(self.cells_under(dots), mark)
        else:
            self._layers.append((dots, mark, True))

    def cells_under(self, dots: Mask) -> Mask:
        return np.asarray(dots.reshape(self.rows, DOTS_UP, self.columns, DOTS_ACROSS).any(axis=(1, 3)))

    def thinned(self, dots: Mask) -> Mask:
        """One dot of each cell, which makes a line fainter even without colour."""
        rows, columns = np.nonzero(dots)
        _, first = np.unique(rows // DOTS_UP * self.columns + columns // DOTS_ACROSS, return_index=True)
        thin = np.zeros_like(dots)
        thin[rows[first], columns[first]] = True
        return thin

    def render(self) -> list[str]:
        plotext, screen = _plotext(), self.screen
        figure = plotext.figure
        figure.clear()
        figure.theme("simple")  # the only one that paints no background
        figure.plot_size(self._margin + self.columns + 2, self.rows + 3)
        widest = max((len(label) for _, label in self.x.ticks(10)), default=1)
        x_ticks = self.x.ticks(self.columns // max(7, widest + 3))
        y_ticks = [(value, pad(label, self._margin)) for value, label in self._y_ticks]
        for name, axis, cells, ticks in (
            ("x", self.x, self.columns, x_ticks),
            ("y", self.y, self.rows, y_ticks),
        ):
            places = axis.to_cells(np.array([value for value, _ in ticks]), cells).clip(0, cells - 1)
            ruler = figure.ruler(name).lim(0, cells).alignment(lim="edge")
            ruler.ticks([int(place) + 0.5 for place in places], [label for _, label in ticks])
        for grid, mark, is_braille in self._layers:
            rows, columns = np.nonzero(grid)
            if len(rows):
                xs = (columns + 0.5) * self.columns / grid.shape[1]
                ys = (rows + 0.5) * self.rows / grid.shape[0]
                glyph = "braille" if is_braille else mark.ascii if screen.ascii else mark.glyph
                pixel = plotext.pixel(mark.colour, style="bold inverted" if mark.loud else None)
                figure.draw(figure.signal(xs.tolist(), ys.tolist(), marker=plotext.marker(glyph, pixel)))
        text = figure.build().string(colorless=not screen.colour)
        lines = (text.translate(_ASCII_FRAME) if screen.ascii else text).splitlines()
        name = screen.shorten(self.x.name, self.columns)
        name = " " * (self._margin + 1 + (self.columns - width(name)) // 2) + screen.paint(name, bold=True)
        return [*self._heading, *map(str.rstrip, lines[: self.rows + 3]), name]
