"""A figure drawn on a canvas, layer by layer."""

import math
from functools import cache
from typing import TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Ints, Mask
from perceptron_repl.view.plot import palette
from perceptron_repl.view.plot.canvas import Canvas, border_dots
from perceptron_repl.view.plot.figure import Figure, Marks, Places, Regions, Rows, Stroke, leads, marks_of
from perceptron_repl.view.plot.palette import INK, PAPER, SLATE, YELLOW, Colour, Look, looks

Cell: TypeAlias = tuple[str, Colour, Colour | None]  # a glyph, its ink, and its paper in place of the tint

_TINTS = [0.08, 0.13, 0.18, 0.23, 0.28]  # in true colour, from a region's border inwards
FLAT_TINT = 0.2
# Where a label may go, best first: cells onwards from the end of its stroke, across and up.
_PAST_A_TIP = (2, 0), (1, 1), (0, 1), (3, 0), (1, 0), (-2, 1), (2, -1), (-2, 0), (0, 0)
_ALONG_A_CURVE = (0, 0), (1, 0), (-1, 0), (-2, 0), (-3, 0), (-4, 0)
_WIDE_ROOM, _SOLID_ROOM = 24, 5  # the cells of canvas that each row needs, to get a wide or a solid mark
_HIDING_ROWS, _HIDING_SHARE = 300, 0.2  # so many rows, or wrong marks on such a share, would hide the line


class Drawing:
    def __init__(self, figure: Figure, canvas: Canvas) -> None:
        self.figure, self.canvas, screen = figure, canvas, canvas.screen
        self.looks = looks(figure.classes, screen.colour, screen.ascii)
        self.has_tints = screen.colour and not screen.eight_colours
        self.shade = "." if screen.ascii else "·"
        room = canvas.rows * canvas.columns / (len(figure.rows.classes) if figure.rows else 1)
        self._has_solid_marks = screen.colour and room >= _SOLID_ROOM
        self.has_wide_marks = screen.colour and room >= _WIDE_ROOM
        self.notes = list(figure.notes)
        self.row_cells: Ints = np.empty(0, int)  # where each row is drawn
        self.has_mixed = self.has_wrong = False
        self._taken: set[int] = set()  # the cells that a label must not cover
        self._scores = cache(canvas.scores_at_centres)
        self._regions = self._tint(figure.regions) if figure.regions else None
        self._borders = self._trace_borders()

        self._draw_lines()
        if figure.rows:
            self._draw_rows(figure.rows)
        for stroke in figure.strokes:
            if stroke.label:
                self._label(stroke)
        if figure.shows_origin:
            self._draw_axes()
        if self._regions is not None and not self.has_tints:
            self._name_regions(self._regions)

    def mark(self, look: Look, is_wrong: bool) -> list[Cell]:
        """Return the cells of a row's mark, from left to right."""
        shape = look.wrong_shape if is_wrong else look.shape
        if self.has_wide_marks:
            flank: list[Cell] = [("!", INK, YELLOW)] * is_wrong
            return [*flank, *((glyph, PAPER, look.colour) for glyph in f" {shape} "), *flank]
        if is_wrong:
            return [(shape, look.colour, YELLOW)]
        return [(shape, PAPER, look.colour) if self._has_solid_marks else (shape, look.colour, None)]

    @property
    def bracket_colours(self) -> tuple[Colour, Colour | None]:
        """Return the ink and the paper of the brackets around the rows that are singled out."""
        ring = self.figure.ring
        return (INK, YELLOW) if ring is palette.RED else (PAPER, ring) if ring else (INK, None)

    def _tint(self, regions: Regions) -> Ints:
        """Tint each cell as its region, and return the regions."""
        scores = self._scores(regions.field)[1:-1, 1:-1]
        winners: Ints = scores.argmax(axis=2)
        strengths, depths = [FLAT_TINT], np.zeros_like(winners)
        if regions.graded and self.canvas.screen.true_colour:
            lead = leads(scores)
            depths = (np.sqrt(lead / (lead.max() or 1)) * (len(_TINTS) + 1)).astype(int)
            strengths, depths = _TINTS, depths.clip(0, len(_TINTS) - 1)
        tints = [look.colour.pale(strength) for look in self.looks for strength in strengths]
        choices = winners * len(strengths) + depths
        if self.figure.band:
            choices[self._scores(self.figure.band)[1:-1, 1:-1].argmax(axis=2) == 1] = len(tints)
        self.canvas.tint([*tints, PAPER], choices)
        return winners

    def _trace_borders(self) -> list[Mask]:
        traced = [border_dots(self._scores(border.field)) for border in self.figure.borders]
        for border, dots in zip(self.figure.borders, traced, strict=True):
            if border.if_unseen and not dots.any():
                self.notes.insert(0, border.if_unseen)
        return traced

    def _draw_lines(self) -> None:
        """Draw the borders and the strokes, with the boundary last so that nothing breaks it."""
        canvas, figure = self.canvas, self.figure
        lines = [(dots, border.pen) for border, dots in zip(figure.borders, self._borders, strict=True)]
        lines += [(canvas.dots_along(stroke), stroke.pen) for stroke in figure.strokes]
        for dots, pen in sorted(lines, key=lambda line: line[1] is palette.BOUNDARY):
            canvas.stroke(dots, pen)
        heads = ">>^<<<v>" if canvas.screen.ascii else "▶◥▲◤◀◣▼◢"
        for stroke in figure.strokes:
            if stroke.is_arrow:
                eighths = math.atan2(stroke.ys[1] - stroke.ys[0], stroke.xs[1] - stroke.xs[0]) / math.tau * 8
                canvas.put(self._end_of(stroke), heads[round(eighths) % 8], stroke.pen.colour)

    def _draw_axes(self) -> None:
        """Draw faint lines through the origin, in the cells that nothing else has taken."""
        canvas, screen = self.canvas, self.canvas.screen
        rows, columns = np.indices(canvas.empty.shape)
        on_x = (rows == np.floor(canvas.y.to_cells(np.zeros(1), canvas.rows))) & (not canvas.y.values)
        on_y = (columns == np.floor(canvas.x.to_cells(np.zeros(1), canvas.columns))) & (not canvas.x.values)
        is_free = canvas.empty
        is_free.flat[list(self._taken)] = False
        glyphs = "-|+" if screen.ascii else "─│┼" if screen.colour else "┈┊┼"
        for glyph, is_there in zip(glyphs, (on_x, on_y, on_x & on_y), strict=True):
            canvas.put(np.flatnonzero(is_there & is_free), glyph, palette.FAINT)

    def _end_of(self, stroke: Stroke) -> Ints:
        return self.canvas.cells_of((stroke.xs[-1:], stroke.ys[-1:]))

    def _label(self, stroke: Stroke) -> None:
        """Write a label on a curve's end, or past an arrow's tip: in an empty cell, or one with no row."""
        canvas, end, is_empty = self.canvas, self._end_of(stroke), self.canvas.empty
        across, up = (1 if values[-1] >= values[0] else -1 for values in (stroke.xs, stroke.ys))
        moves = _PAST_A_TIP if stroke.is_arrow else _ALONG_A_CURVE
        cells = [int(cell) for dx, dy in moves for cell in canvas.beside(end, across * dx, up * dy)]
        best = min(cells, key=lambda cell: (cell in self._taken, stroke.is_arrow and not is_empty.flat[cell]))
        canvas.put(best, stroke.label, PAPER, stroke.pen.colour)
        self._taken.add(best)

    def _draw_rows(self, rows: Rows) -> None:
        canvas, figure = self.canvas, self.figure
        cells = canvas.cells_of(rows.places)
        if self._regions is not None and rows.regions is not None:
            cells = _into_regions(cells, rows.regions, self._regions)
        self.row_cells, marks = cells, marks_of(rows, cells, len(self.looks))
        self.has_wrong, self.has_mixed = bool(marks.wrong.any()), bool(marks.mixed.any())
        self.notes += filter(None, [marks.note])
        picked = cells[list(figure.singled_out)]

        self._draw_marks(marks, np.ones_like(marks.wrong))
        canvas.put(marks.cells[marks.mixed], "&", *((PAPER, SLATE) if self._has_solid_marks else (SLATE,)))
        if len(cells) > _HIDING_ROWS:
            self._draw_lines()
            if marks.wrong.sum() <= _HIDING_SHARE * canvas.rows * canvas.columns:
                self._draw_marks(marks, marks.wrong)
        self._enclose(cells[list(figure.support)], "()", spared=marks.cells)
        spared = marks.cells if self.has_wide_marks else picked  # among many, the picked row comes first
        if figure.ring and canvas.screen.colour and not canvas.screen.ascii:
            self._draw_ring(picked, figure.ring, spared)
        for row in figure.singled_out:  # it shows even where another row shares its cell
            own = Marks(cells[[row]], rows.classes[[row]], rows.wrong[[row]], np.zeros(1, bool), "")
            self._draw_marks(own, np.ones(1, bool))
        self._enclose(picked, "[]", spared, self.bracket_colours)
        if figure.query:
            self._draw_query((np.array(figure.query[:1]), np.array(figure.query[1:])), marks)

    def _draw_marks(self, marks: Marks, chosen: Mask) -> None:
        """Draw the sides of all the marks before their middles, so that no row hides another's shape."""
        kinds = sorted(set(zip(marks.wrong[chosen].tolist(), marks.classes[chosen].tolist(), strict=True)))
        parts = []
        for is_wrong, place in kinds:
            own = marks.cells[chosen & (marks.classes == place) & (marks.wrong == is_wrong)]
            mark = self.mark(self.looks[place], is_wrong)
            parts += [(across, own, cell) for across, cell in enumerate(mark, -(len(mark) // 2))]
        for across, own, cell in sorted(parts, key=lambda part: -abs(part[0])):
            cells = self.canvas.beside(own, across)
            self.canvas.put(cells, *cell)
            self._taken.update(cells.tolist())

    def _enclose(
        self, cells: Ints, pair: str, spared: Ints, colours: tuple[Colour, Colour | None] = (INK, None)
    ) -> None:
        """Put a pair of brackets around the marks in these cells."""
        reach = 1 + self.has_wide_marks
        for across, bracket in zip((-reach, reach), pair, strict=True):
            sides = _other_than(self.canvas.beside(cells, across), spared)
            self.canvas.put(sides, bracket, *colours)
            self._taken.update(sides.tolist())

    def _draw_ring(self, cells: Ints, colour: Colour, spared: Ints) -> None:
        """Draw a bar above and below the marks in these cells, which their brackets close into a ring."""
        reach = 1 + self.has_wide_marks
        for up, half in ((1, "▄"), (-1, "▀")):
            for across in range(-reach, reach + 1):
                self.canvas.put(_other_than(self.canvas.beside(cells, across, up), spared), half, colour)

    def _draw_query(self, place: Places, marks: Marks) -> None:
        """Draw the query, unless it would hide a wrong row."""
        cell = self.canvas.cells_of(place)
        if self.figure.regions and self._regions is not None:
            cell = _into_regions(cell, self.figure.regions.field(*place).argmax(axis=1), self._regions)
        if cell[0] not in marks.cells[marks.wrong]:
            self.canvas.put(cell, "?", PAPER, INK)

    def _name_regions(self, regions: Ints) -> None:
        """Show regions without tints: dot the positive side, or write a class's shape in each of many."""
        rows, columns = np.indices(regions.shape)
        if len(self.looks) == 2:
            shaded = (regions == 1) & self.canvas.empty & (rows % 2 == 1) & (columns % 8 == 3)
            self.canvas.put(np.flatnonzero(shaded), self.shade, INK)
            return
        for place, look in enumerate(self.looks):
            free = np.pad((regions == place) & self.canvas.empty, 1)
            free &= np.roll(free, 1, 1) & np.roll(free, -1, 1)  # the tag is three cells wide
            if free.any():
                row, column = _deepest(free)
                for side, glyph in enumerate(f"<{look.shape}>", -1):
                    self.canvas.put((row - 1) * self.canvas.columns + column - 1 + side, glyph, INK)


def _other_than(cells: Ints, spared: Ints) -> Ints:
    return cells[~np.isin(cells, spared, kind="table")]


def _into_regions(cells: Ints, wanted: Ints, regions: Ints) -> Ints:
    """Move each cell to a neighbour in its wanted region, so that a row near a border looks right."""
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


def _deepest(area: Mask) -> tuple[int, int]:
    """Return a row and column far from the edge of an area, which must not touch the grid's own edge."""
    while (inner := area & np.roll(area, 1, 0) & np.roll(area, -1, 0)).any():
        narrower = inner & np.roll(inner, 2, 1) & np.roll(inner, -2, 1)
        area = narrower if narrower.any() else inner
    row, column = np.argwhere(area)[area.sum() // 2]
    return row, column
