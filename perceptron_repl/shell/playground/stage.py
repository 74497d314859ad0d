"""The playground's screen: the plot, what stands around it, and what lies under the pointer."""

import math
import re
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.explain import explain
from perceptron_repl.learn.model import Model
from perceptron_repl.shell.playground import captions
from perceptron_repl.shell.playground.player import Player
from perceptron_repl.view.plot import page
from perceptron_repl.view.plot.axes import Axis
from perceptron_repl.view.plot.drawing import Drawing
from perceptron_repl.view.plot.figure import Figure, Place
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.palette import OLD_BOUNDARY
from perceptron_repl.view.plot.scene import Scene, scene_of_step
from perceptron_repl.view.text import Screen, pad, to_height, vector, width

_PANEL_COLUMNS = 19, 36  # the least and the most
_EMPTY_FRAME = Axis("x1", -2, 2), Axis("x2", -2, 2)


class Spot(NamedTuple):
    """A cell of the plot."""

    point: Place
    row: int | None  # that is drawn there, from 0


class Stage:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.is_zoomed = False  # whether the plot is alone
        # The ranges stay as they are when rows come and go, or the plot would move under the pointer.
        self._frame = None if player.board.data else _EMPTY_FRAME
        self._drawing: Drawing | None = None
        self._model: Model | None = None
        self._plot: list[str] = []
        self._beside: list[str] = []
        self._caption: list[str] = []

    def draw(self, screen: Screen) -> None:
        """Lay out a new picture that fills the screen."""
        scene, caption = self._scene_and_caption(screen)
        if self.is_zoomed:
            caption = []
        elif screen.width < captions.WIDE:
            verdict = captions.current_verdict(screen, self._player.board.run)
            caption = [*screen.wrap(*caption), ""][:3] + to_height(verdict, 1)
        has_panel = screen.width >= captions.WIDE and not self.is_zoomed
        side = min(max(screen.width // 5, _PANEL_COLUMNS[0]), _PANEL_COLUMNS[1]) * has_panel
        height = screen.height - len(caption)
        drawing = self._draw_plot(screen._replace(width=screen.width - side, height=height), scene)
        self._drawing, self._model, self._caption = drawing, scene.model if scene else None, caption
        self._plot, self._beside = page.framed(drawing.canvas), []
        if has_panel:
            self._beside = captions.panel(screen._replace(width=side, height=height), self._player, drawing)

    def lines(self, spot: Spot | None) -> list[str]:
        """Return the picture last laid out, with a word on the cell that is pointed at."""
        if not (drawing := self._drawing):
            return []
        lines = [self._top_of_frame(drawing, spot), *self._plot[1:]]
        for place, text in enumerate(self._beside[: len(lines)]):
            lines[place] = pad(lines[place], drawing.canvas.screen.width, left=True) + text
        return [*lines, *self._caption]

    def _scene_and_caption(self, screen: Screen) -> tuple[Scene | None, list[str]]:
        data, run, mistake = self._player.board.data, self._player.board.run, self._player.mistake
        if not run:
            return Scene(data, steady=True) if data else None, captions.WELCOME
        if mistake:
            scene = scene_of_step(run, None)._replace(picked=mistake.rows, after=mistake.after)
            return scene, captions.Caption(screen, run, mistake).mistake()
        if (step := explain(run)) and step.updated:
            return scene_of_step(run, step), captions.Caption(screen, run, step).correction()
        return scene_of_step(run, None), captions.without_update(screen, run)

    def _draw_plot(self, screen: Screen, scene: Scene | None) -> Drawing:
        if scene:
            figure = lay_out(scene._replace(frame=self._frame))
        else:
            x, y = self._frame or _EMPTY_FRAME
            figure = Figure(x, y, equal_scale=True, steady=True, shows_origin=True, classes=("-1", "+1"))
        if self._player.is_fast:  # without the old line and graded tints, a frame takes far fewer bytes
            borders = [border for border in figure.borders if border.pen is not OLD_BOUNDARY]
            flat = figure.regions and figure.regions._replace(graded=False)
            figure = figure._replace(regions=flat, borders=borders)
        drawing = page.draw(screen, figure, screen.height - page.frame_lines(figure))
        if scene and self._player.board.is_editable and self._widen_frame(scene.data, drawing):
            return self._draw_plot(screen, scene)
        return drawing

    def _widen_frame(self, data: Dataset, drawing: Drawing) -> bool:
        """Widen the frame if rows have fallen off it, as when the window shrinks, and say if they had."""

        def widened(wanted: Axis, shown: Axis, least: float, most: float) -> Axis:
            if min(shown.low, wanted.low) <= least and most <= max(shown.high, wanted.high):
                return wanted
            return wanted._replace(low=min(wanted.low, least), high=max(wanted.high, most))

        canvas, figure = drawing.canvas, drawing.figure
        x, y = map(widened, (figure.x, figure.y), (canvas.x, canvas.y), *data.extent)
        self._frame = x, y
        return (x, y) != (figure.x, figure.y)

    def _top_of_frame(self, drawing: Drawing, spot: Spot | None) -> str:
        """Write the y axis's name into the frame's top line, and the first remark that fits after it."""
        screen, top, room = drawing.canvas.screen, self._plot[0], drawing.canvas.columns
        name = screen.shorten(f" {drawing.figure.y.name} ", room) if drawing.figure.y.name else ""
        remarks = [*self._describe_spot(screen, spot), *(["z shows the rest"] * self.is_zoomed)]
        for note in drawing.notes[:1]:
            remarks += [note, re.split("[,:] ", note)[0]]
        fitting = (f" {screen.spell(remark)} " for remark in remarks)
        remark = next((text for text in fitting if width(name + text) <= room), "")
        rule = top[-2] * (room - width(name + remark))
        return top[: -room - 1] + screen.paint(name, bold=True) + rule + remark + top[-1]

    def _describe_spot(self, screen: Screen, spot: Spot | None) -> list[str]:
        """Return what can be said of a cell, in full and in brief."""
        data = self._player.board.data
        if not (spot and self._player.board.is_editable):
            return []
        point, place = spot.point, vector(spot.point)
        if spot.row is not None and data:
            point = tuple(data.x[spot.row])
            place = f"row {spot.row + 1:,} {vector(point, digits=4)}"
        if not self._model:
            return [place]
        prediction = self._model.answer(np.array([point]))
        (answer,), (score,) = prediction.classes, prediction.score
        predicts = f"{place} predicts {screen.shorten(self._model.schema.answers[answer], 24)}"
        return [f"{predicts}, score {number(score, 3)}", predicts, place]

    @property
    def area(self) -> tuple[range, range]:
        """Return the screen's columns and lines that the plot's cells take."""
        if not self._drawing:
            return range(0), range(0)
        canvas = self._drawing.canvas
        return range(canvas.margin + 1, canvas.margin + 1 + canvas.columns), range(1, 1 + canvas.rows)

    def spot(self, column: int, line: int) -> Spot | None:
        columns, lines = self.area
        if not (self._drawing and column in columns and line in lines):
            return None
        canvas, across, up = self._drawing.canvas, column - columns.start, lines[-1] - line
        point = _centre(canvas.x, across, canvas.columns), _centre(canvas.y, up, canvas.rows)
        for side in (0, -1, 1) if self._drawing.has_wide_marks else (0,):
            cells = canvas.beside(np.array([up * canvas.columns + across]), side)
            if len(cells) and len(rows := np.flatnonzero(self._drawing.row_cells == cells[0])):
                return Spot(point, int(rows[-1]))
        return Spot(point, None)


def _centre(axis: Axis, cell: int, cells: int) -> float:
    """Return a cell's centre, rounded as far as the cell allows so that sums can be checked by hand."""
    size = axis.span / cells
    return float(round(axis.low + (cell + 0.5) * size, math.ceil(-math.log10(size) - 1e-6))) + 0.0
