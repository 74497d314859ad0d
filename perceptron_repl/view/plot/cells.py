"""A figure drawn on a canvas, layer by layer."""

import math

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.view.plot import raster
from perceptron_repl.view.plot.canvas import Canvas
from perceptron_repl.view.plot.crowd import Marks, cells_of, marks_of
from perceptron_repl.view.plot.figure import Field, Figure, Places, Regions, Rows, Stroke
from perceptron_repl.view.plot.palette import INK, PAPER, SLATE, looks

TINTS = (0.08, 0.13, 0.18, 0.23, 0.28)  # in true colour, from a region's border inwards
FLAT_TINT = 0.2
_BURYING_ROWS, _BURYING_SHARE = 300, 0.2


class Drawing:
    def __init__(self, figure: Figure, canvas: Canvas) -> None:
        self.figure, self.canvas, screen = figure, canvas, canvas.screen
        self.looks = looks(figure.classes, screen.colour, screen.ascii)
        self.shade = "." if screen.ascii else "·"
        self.notes = list(figure.notes)
        self.row_cells: Ints = np.empty(0, int)  # where each row is drawn
        self.has_mixed = self.has_wrong = False
        self._scores: dict[Field, Floats] = {}
        self._regions = self._tint(figure.regions) if figure.regions else None
        self._borders = self._trace_borders()
        self._draw_lines()
        if figure.rows:
            self._draw_rows(figure.rows)
        if self._regions is not None and not screen.colour:
            self._name_regions(self._regions)

    def _scores_of(self, field: Field) -> Floats:
        if field not in self._scores:
            self._scores[field] = raster.scores_at_centres(self.canvas, field)
        return self._scores[field]

    def _cells_of(self, places: Places) -> Ints:
        canvas = self.canvas
        return cells_of(places, canvas.x, canvas.y, canvas.columns, canvas.rows)

    def _tint(self, regions: Regions) -> Ints:
        scores = self._scores_of(regions.field)[1:-1, 1:-1]
        winners: Ints = scores.argmax(axis=2)
        if regions.graded and self.canvas.screen.true_colour:
            ordered = np.sort(scores, axis=2)
            leads = ordered[:, :, -1] - ordered[:, :, -2]
            depths = (np.sqrt(leads / (leads.max() or 1)) * (len(TINTS) + 1)).astype(int)
            tints = [colour.pale(strength) for colour in regions.colours for strength in TINTS]
            self.canvas.tint(tints, winners * len(TINTS) + depths.clip(0, len(TINTS) - 1))
        else:
            self.canvas.tint([colour.pale(FLAT_TINT) for colour in regions.colours], winners)
        return winners

    def _trace_borders(self) -> list[Mask]:
        traced = [raster.border_dots(self._scores_of(border.field)) for border in self.figure.borders]
        for border, dots in zip(self.figure.borders, traced, strict=True):
            if border.if_unseen and not dots.any():
                self.notes.insert(0, border.if_unseen)
        return traced

    def _draw_lines(self) -> None:
        for border, dots in zip(self.figure.borders, self._borders, strict=True):
            self.canvas.stroke(dots, border.pen)
        for stroke in self.figure.strokes:
            self.canvas.stroke(raster.stroke_dots(self.canvas, stroke), stroke.pen)
        labelled: list[int] = []
        for stroke in self.figure.strokes:
            end = int(self._cells_of((stroke.xs[-1:], stroke.ys[-1:]))[0])
            if stroke.is_arrow:
                self._draw_head(stroke, end)
            elif stroke.label:
                self.canvas.put(end - labelled.count(end), stroke.label, stroke.pen.colour)
                labelled.append(end)

    def _draw_head(self, arrow: Stroke, tip: int) -> None:
        """With its label just past it, in a cell that no row has."""
        canvas, across, up = self.canvas, arrow.xs[1] - arrow.xs[0], arrow.ys[1] - arrow.ys[0]
        heads = ">>^<<<v>" if canvas.screen.ascii else "▶◥▲◤◀◣▼◢"
        canvas.put(tip, heads[round(math.atan2(up, across) / math.tau * 8) % 8], arrow.pen.colour)
        if arrow.label and self.figure.rows:
            taken = self._cells_of(self.figure.rows.places)
            steps = np.array([2, 3, 1, -2]) * (1 if across >= 0 else -1)
            beside = [tip + step for step in steps if 0 <= tip % canvas.columns + step < canvas.columns]
            free = next((cell for cell in beside if cell not in taken), tip)
            canvas.put(free, arrow.label, PAPER, arrow.pen.colour)

    def _draw_rows(self, rows: Rows) -> None:
        cells = self._cells_of(rows.places)
        if self._regions is not None and rows.regions is not None:
            cells = raster.into_regions(cells, rows.regions, self._regions)
        self.row_cells, marks = cells, marks_of(rows, cells, len(self.looks))
        self.has_wrong, self.has_mixed = bool(marks.wrong.any()), bool(marks.mixed.any())
        self.notes += filter(None, [marks.note])

        self._draw_marks(marks, ~marks.wrong)
        self.canvas.put(marks.cells[marks.mixed], "&", SLATE)
        wrong_rows_bury = marks.wrong.sum() > _BURYING_SHARE * self.canvas.empty.size
        if wrong_rows_bury:
            self._draw_marks(marks, marks.wrong)
        if len(cells) > _BURYING_ROWS:
            self._draw_lines()
        self._single_out(rows)
        if self.figure.query:
            across, up = self.figure.query
            self._draw_query((np.array([across]), np.array([up])))
        if not wrong_rows_bury:
            self._draw_marks(marks, marks.wrong & ~np.isin(marks.cells, cells[list(self.figure.singled_out)]))

    def _draw_marks(self, marks: Marks, chosen: Mask) -> None:
        for place in set(marks.classes[chosen].tolist()):
            here = chosen & (marks.classes == place)
            self._draw_mark(marks.cells[here & ~marks.wrong], place, is_wrong=False)
            self._draw_mark(marks.cells[here & marks.wrong], place, is_wrong=True)

    def _draw_mark(self, cells: Ints | int, place: int, is_wrong: bool) -> None:
        look = self.looks[place]
        if is_wrong:
            self.canvas.put(cells, look.wrong_shape, PAPER, look.colour)
        else:
            self.canvas.put(cells, look.shape, look.colour)

    def _single_out(self, rows: Rows) -> None:
        columns, chosen = self.canvas.columns, self.figure.singled_out
        for cell in self.row_cells[list(chosen)].tolist():
            for side, bracket in ((-1, "["), (1, "]")):
                if 0 <= cell % columns + side < columns:
                    self.canvas.put(cell + side, bracket, INK)
        for row in chosen:
            self._draw_mark(self.row_cells[row], rows.classes[row], rows.wrong[row])

    def _draw_query(self, place: Places) -> None:
        cell = self._cells_of(place)
        if self.figure.regions and self._regions is not None:
            cell = raster.into_regions(cell, self.figure.regions.field(*place).argmax(axis=1), self._regions)
        self.canvas.put(cell, "?", PAPER, INK)

    def _name_regions(self, regions: Ints) -> None:
        """Without colour, dots shade the positive side, and each of many regions holds its class's shape."""
        rows, columns = np.indices(regions.shape)
        if len(self.looks) == 2:
            shaded = (regions == 1) & self.canvas.empty & (rows % 2 == 1) & (columns % 8 == 3)
            self.canvas.put(np.flatnonzero(shaded), self.shade, INK)
            return
        for place, look in enumerate(self.looks):
            free = np.pad((regions == place) & self.canvas.empty, 1)
            free &= np.roll(free, 1, 1) & np.roll(free, -1, 1)  # the tag is three cells wide
            if free.any():
                row, column = raster.deepest(free)
                for side, glyph in enumerate(f"<{look.shape}>", -1):
                    self.canvas.put((row - 1) * self.canvas.columns + column - 1 + side, glyph, INK)
