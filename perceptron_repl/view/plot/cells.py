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
_AROUND_A_TIP = (
    (2, 0),
    (1, 1),
    (0, 1),
    (3, 0),
    (1, 0),
    (-2, 1),
    (2, -1),
    (-2, 0),
    (0, 0),
)  # onwards: across, up
_BURYING_ROWS, _BURYING_SHARE = 300, 0.2


class Drawing:
    def __init__(self, figure: Figure, canvas: Canvas) -> None:
        self.figure, self.canvas, screen = figure, canvas, canvas.screen
        self.looks = looks(figure.classes, screen.colour, screen.ascii)
        self.shade = "." if screen.ascii else "·"
        self.notes = list(figure.notes)
        self.row_cells: Ints = np.empty(0, int)  # where each row is drawn
        self.has_mixed = self.has_wrong = False
        self._kept: set[int] = set()  # the cells that a label must not cover
        self._scores: dict[Field, Floats] = {}
        self._regions = self._tint(figure.regions) if figure.regions else None
        self._borders = self._trace_borders()
        self._draw_lines()
        if figure.rows:
            self._draw_rows(figure.rows)
        for stroke in figure.strokes:
            if stroke.label:
                self._label(stroke)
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
        canvas = self.canvas
        for border, dots in zip(self.figure.borders, self._borders, strict=True):
            canvas.stroke(dots, border.pen)
        for stroke in self.figure.strokes:
            canvas.stroke(raster.stroke_dots(canvas, stroke), stroke.pen)
        for stroke in self.figure.strokes:
            if stroke.is_arrow:
                heads = ">>^<<<v>" if canvas.screen.ascii else "▶◥▲◤◀◣▼◢"
                eighths = math.atan2(stroke.ys[1] - stroke.ys[0], stroke.xs[1] - stroke.xs[0]) / math.tau * 8
                canvas.put(self._end_of(stroke), heads[round(eighths) % 8], stroke.pen.colour)

    def _end_of(self, stroke: Stroke) -> int:
        return int(self._cells_of((stroke.xs[-1:], stroke.ys[-1:]))[0])

    def _label(self, stroke: Stroke) -> None:
        """In an empty cell just past its end or, failing that, in any that has no row."""
        canvas, (row, column) = self.canvas, divmod(self._end_of(stroke), self.canvas.columns)
        across, up = (1 if values[-1] >= values[0] else -1 for values in (stroke.xs, stroke.ys))
        moves = _AROUND_A_TIP if stroke.is_arrow else [(step, 0) for step in (1, 0, -1, -2, -3, -4)]
        places = ((row + up * dy, column + across * dx) for dx, dy in moves)
        cells = [
            y * canvas.columns + x for y, x in places if 0 <= y < canvas.rows and 0 <= x < canvas.columns
        ]
        ranked = sorted(cells, key=lambda cell: (cell in self._kept, not canvas.empty.flat[cell]))
        canvas.put(ranked[0], stroke.label, PAPER, stroke.pen.colour)
        self._kept.add(ranked[0])

    def _draw_rows(self, rows: Rows) -> None:
        cells = self._cells_of(rows.places)
        if self._regions is not None and rows.regions is not None:
            cells = raster.into_regions(cells, rows.regions, self._regions)
        self.row_cells, marks = cells, marks_of(rows, cells, len(self.looks))
        self.has_wrong, self.has_mixed = bool(marks.wrong.any()), bool(marks.mixed.any())
        self._kept.update(marks.cells.tolist())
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
