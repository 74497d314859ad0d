"""The playground's screen: the plot, the panel beside or under it, and where things are on it."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.explain import explain
from perceptron_repl.learn.model import Model
from perceptron_repl.shell.playground.panel import Panel
from perceptron_repl.shell.playground.player import Player
from perceptron_repl.view.closing import WIDE, side_by_side
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.figure import Figure
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.page import Page, page
from perceptron_repl.view.plot.palette import OLD_BOUNDARY
from perceptron_repl.view.plot.scene import Scene, scene_of_step
from perceptron_repl.view.text import Screen

_BESIDE = 78  # columns, from which the panel stands beside the plot
_EMPTY_FRAME = Axis("x1", -2, 2), Axis("x2", -2, 2)


class Spot(NamedTuple):
    """A cell of the plot."""

    point: tuple[float, float]
    row: int | None  # that is drawn there, from 0


class Stage:
    def __init__(self, player: Player) -> None:
        self._player, self._panel = player, Panel()
        # The ranges stay as they are when rows come and go, or the plot would move under the pointer.
        self._frame = None if player.board.data else _EMPTY_FRAME
        self.page: Page | None = None
        self.model: Model | None = None

    def lines(self, screen: Screen, height: int, keys: list[str] | None) -> list[str]:
        """As the window narrows, the arithmetic moves under the plot, and then the rest of the panel."""
        run = self._player.board.run
        if screen.width < _BESIDE:
            below = keys or self._panel.arithmetic(screen, run)
            plot_height = height - len(below) - (0 if keys else height // 6)
            plot = self._draw(screen, plot_height)[: max(plot_height, 0)]
            return [*plot, *below, *self._progress(screen, height - plot_height - len(below))][:height]
        side = screen._replace(width=min(max(screen.width * 3 // 8, 35), 64) if screen.width >= WIDE else 35)
        above = [*self._panel.arithmetic(side, run), ""] if screen.width >= WIDE else []
        below = [] if above else self._panel.arithmetic(screen, run)
        plot_height = max(height - len(below), 0)
        plot = self._draw(screen._replace(width=screen.width - side.width - 2), plot_height)
        beside = keys or [*above, *self._progress(side, plot_height - len(above))]
        return [*side_by_side(plot, screen.width - side.width, beside)[:plot_height], *below][:height]

    def _progress(self, screen: Screen, height: int) -> list[str]:
        timeline = self._player.timeline
        return self._panel.progress(screen, timeline, self.model, height) if timeline and self.model else []

    def _draw(self, screen: Screen, height: int) -> list[str]:
        board = self._player.board
        scene = board.data and self._scene(board.data)
        figure = lay_out(scene) if scene else _empty_figure(*(self._frame or _EMPTY_FRAME))
        if self._player.is_fast:  # without the old line and graded tints, a frame takes far fewer bytes
            flat = figure.regions and figure.regions._replace(graded=False)
            figure = figure._replace(regions=flat, borders=figure.borders[-1:])
        self.model, self.page = scene.model if scene else None, page(screen, figure, height)
        if board.is_editable and board.data and self._take_in(board.data, self.page):
            return self._draw(screen, height)
        return self.page.lines

    def _scene(self, data: Dataset) -> Scene:
        run = self._player.board.run
        scene = scene_of_step(run, explain(run)) if run else Scene(data, steady=True)
        return scene._replace(frame=self._frame)

    def _take_in(self, data: Dataset, drawn: Page) -> bool:
        """Widen the frame if rows have fallen off it, as when the window shrinks."""
        canvas, figure = drawn.drawing.canvas, drawn.drawing.figure
        x, y = (
            wanted
            if min(shown.low, wanted.low) <= least and most <= max(shown.high, wanted.high)
            else wanted._replace(low=min(wanted.low, least), high=max(wanted.high, most))
            for wanted, shown, least, most in zip(
                (figure.x, figure.y), (canvas.x, canvas.y), *data.extent, strict=True
            )
        )
        self._frame = x, y
        return (x, y) != (figure.x, figure.y)

    @property
    def area(self) -> tuple[range, range]:
        """The screen's columns and lines that the plot's cells take."""
        if not self.page:
            return range(0), range(0)
        canvas, top = self.page.drawing.canvas, self.page.top
        return range(canvas.margin + 1, canvas.margin + 1 + canvas.columns), range(top, top + canvas.rows)

    def spot(self, column: int, line: int) -> Spot | None:
        columns, lines = self.area
        if not (self.page and column in columns and line in lines):
            return None
        canvas, across, up = self.page.drawing.canvas, column - columns.start, lines[-1] - line
        rows = np.flatnonzero(self.page.drawing.row_cells == up * canvas.columns + across)
        point = _centre(canvas.x, across, canvas.columns), _centre(canvas.y, up, canvas.rows)
        return Spot(point, int(rows[-1]) if len(rows) else None)


def _empty_figure(x: Axis, y: Axis) -> Figure:
    """With the key that the first row will bring, so that the frame stays where it is."""
    key = [(OLD_BOUNDARY, "before")]
    return Figure(
        x, y, equal_scale=True, steady=True, classes=("-1", "+1"), why_singled_out="picked", key=key
    )


def _centre(axis: Axis, cell: int, cells: int) -> float:
    """With the fewest decimal places that stay in the cell, so that the arithmetic can be checked by hand."""
    size = axis.span / cells
    return float(round(axis.low + (cell + 0.5) * size, math.ceil(-math.log10(size) - 1e-6))) + 0.0
