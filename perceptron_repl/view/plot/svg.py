"""A figure as SVG, for reports and slides. A place on the sheet is a complex number of pixels."""

import textwrap
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.view.plot import svg_parts as parts
from perceptron_repl.view.plot.axes import at_equal_scale
from perceptron_repl.view.plot.crowd import CROWD, cells_of, marks_of
from perceptron_repl.view.plot.figure import Field, Figure, Rows, scores_on_grid
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.outlines import outlines
from perceptron_repl.view.plot.palette import GREY, Pen, looks
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen

_WIDTH, _HEIGHT = 640, 420  # of the frame
_LEFT, _RIGHT, _LINE = 110, 30, 22
_GRID = 5  # pixels between the places where a field is scored
_CROWD_GRID = 7  # in a crowd, one mark stands for all the rows of so many pixels square
_BOLD = ' font-weight="bold"'


def document(scene: Scene) -> str:
    figures, top, body = scene.curves or (lay_out(scene),), 0.0, []
    for order, figure in enumerate(figures):
        panel = _Panel(figure, _HEIGHT // len(figures))
        key = list(panel.key())
        top += _LINE * panel.key_lines + 14
        body += [f'<g transform="translate({_LEFT} {top:g})">', *key, *panel.draw(f"frame{order}"), "</g>"]
        top += panel.bottom
    size = _LEFT + _WIDTH + _RIGHT, round(top)
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="{2}" stroke-linecap="round" '
        'stroke-linejoin="round">\n<rect width="{0}" height="{1}" fill="white"/>'
    )
    return "\n".join([opening.format(*size, parts.FONT_SIZE), *body, "</svg>\n"])


class _Panel:
    """One figure, with its frame's top left corner at 0."""

    def __init__(self, figure: Figure, height: int) -> None:
        self.figure, self.height, self.notes = figure, height, list(figure.notes)
        self.looks = looks(figure.classes, in_colour=True, in_ascii=False)
        x, y = figure.x, figure.y
        self.y = (at_equal_scale(x, y, _WIDTH, height, 1) if figure.equal_scale else y).fitted(height, 44)
        widest = max((parts.text_width(label) for _, label in x.fitted(_WIDTH, 60).ticks()), default=0)
        gap = max(44, round(widest) + 10) if figure.equal_scale else round(widest) + 44
        scale = self.y.span / height
        self.x = x.at_scale(_WIDTH, gap, scale) if figure.equal_scale else x.fitted(_WIDTH, gap)
        self.key_lines, self.bottom = 0, 0.0
        self._outlines = cache(self._trace)

    def _at(self, xs: Floats, ys: Floats) -> list[complex]:
        up = self.y.to_cells(np.asarray(ys), self.height)
        return list((self.x.to_cells(np.asarray(xs), _WIDTH) + 1j * (self.height - up)).tolist())

    def draw(self, name: str) -> Iterator[str]:
        frame = f'width="{_WIDTH}" height="{self.height}"'
        yield f'<clipPath id="{name}"><rect {frame}/></clipPath><g clip-path="url(#{name})">'
        yield from self._regions()
        for place in self._x_ticks():
            yield f'<path d="M{place:.1f} 0v{self.height}" stroke="black" stroke-opacity=".06"/>'
        for place in self._y_ticks():
            yield f'<path d="M0 {place:.1f}h{_WIDTH}" stroke="black" stroke-opacity=".06"/>'
        rows = list(self._rows(self.figure.rows)) if self.figure.rows else []
        is_crowd = self.figure.rows and len(self.figure.rows.classes) > CROWD
        yield from [*rows, *self._lines()] if is_crowd else [*self._lines(), *rows]
        yield f'</g><rect {frame} fill="none" stroke="{parts.paint(GREY)}"/>'
        yield from self._axes()
        self.bottom = self.height + 2.6 * _LINE
        for note in textwrap.wrap(" ".join(self.notes), 88):
            yield parts.text(1j * (self.bottom + 8), note, colour=GREY)
            self.bottom += _LINE

    def _trace(self, field: Field) -> dict[int, str]:
        """A path around each region. The grid overlaps the frame, which hides the paths' outer sides."""
        across, down = (np.arange(-_GRID, size + 2 * _GRID, _GRID * 1.0) for size in (_WIDTH, self.height))
        xs, ys = self.x.from_cells(across, _WIDTH), self.y.from_cells(self.height - down, self.height)
        return {
            region: "".join(parts.route((loop - 1) @ np.array([_GRID, _GRID * 1j])) for loop in loops)
            for region, loops in outlines(scores_on_grid(field, xs, ys)).items()
        }

    def _regions(self) -> Iterator[str]:
        if regions := self.figure.regions:
            for region, path in self._outlines(regions.field).items():
                tint = parts.paint(regions.colours[region].pale(0.16))
                yield f'<path class="region" d="{path}" fill="{tint}" fill-rule="evenodd"/>'

    def _lines(self) -> Iterator[str]:
        for border in self.figure.borders:
            # Each border is in two regions' outlines, so the last region's can go.
            if paths := list(self._outlines(border.field).values())[:-1]:
                yield parts.line("".join(paths), border.pen)
            elif border.if_unseen:
                self.notes.append(border.if_unseen)
        for stroke in self.figure.strokes:
            places = self._at(stroke.xs, stroke.ys)
            if not stroke.is_arrow:
                yield parts.line(parts.route(places), stroke.pen)
                continue
            tail, tip = places
            yield parts.arrow(tail, tip, stroke.pen)
            if stroke.label:
                beyond = tip + (10 + 12j) * (tip - tail) / (abs(tip - tail) or 1)
                yield parts.text(beyond, stroke.label, "middle", stroke.pen.colour, _BOLD)

    def _rows(self, rows: Rows) -> Iterator[str]:
        shown, radius = np.arange(len(rows.classes)), 4.5 if len(rows.classes) <= 200 else 3.0
        if len(shown) > CROWD:
            cells = cells_of(rows.places, self.x, self.y, _WIDTH // _CROWD_GRID, self.height // _CROWD_GRID)
            marks = marks_of(rows, cells, len(self.looks))
            self.notes += filter(None, [marks.note])
            # Each mark is drawn where one of the rows that it stands for lies.
            kinds, examples = np.zeros((2, cells.max() + 1), int)
            kinds[marks.cells] = 2 * marks.classes + marks.wrong
            alike = np.flatnonzero(kinds[cells] == 2 * rows.classes.astype(int) + rows.wrong)
            examples[cells[alike]] = alike
            shown, radius = examples[marks.cells], 2.2
        xs, ys = rows.places
        for place, look in enumerate(self.looks):
            if len(own := shown[rows.classes[shown] == place]):
                yield parts.shapes(self._at(xs[own], ys[own]), look, radius)
        if len(wrong := shown[rows.wrong[shown]]):
            yield parts.rings(self._at(xs[wrong], ys[wrong]), 2 * radius)
        singled_out = list(self.figure.singled_out)
        yield from map(parts.brackets, self._at(xs[singled_out], ys[singled_out]))
        if self.figure.query:
            yield parts.query(*self._at(*np.array([self.figure.query]).T))

    def _x_ticks(self) -> dict[float, str]:
        return {(value - self.x.low) / self.x.span * _WIDTH: label for value, label in self.x.ticks()}

    def _y_ticks(self) -> dict[float, str]:
        return {(self.y.high - value) / self.y.span * self.height: label for value, label in self.y.ticks()}

    def _axes(self) -> Iterator[str]:
        shorten, room = Screen().shorten, self.x.step / self.x.span * _WIDTH / parts.text_width("x")
        for place, label in self._x_ticks().items():
            yield parts.text(
                place + 1j * (self.height + 14), shorten(label, max(2, int(room))), "middle", GREY
            )
        labels = {place: shorten(label, 13) for place, label in self._y_ticks().items()}
        yield from (parts.text(-8 + 1j * place, label, "end", GREY) for place, label in labels.items())
        yield parts.text(
            _WIDTH / 2 + 1j * (self.height + 38), shorten(self.x.name, 70), "middle", style=_BOLD
        )
        left = min(max(map(parts.text_width, labels.values()), default=0) + 26, _LEFT - 10)
        name = parts.text(0j, shorten(self.y.name, self.height // 8), "middle", style=_BOLD)
        yield f'<g transform="translate({-left:.0f} {self.height / 2:g}) rotate(-90)">{name}</g>'

    def _key_entries(self) -> Iterator[tuple[Callable[[complex], str], str]]:
        def sample(pen: Pen, place: complex) -> str:
            return parts.line(parts.route([place - 9, place + 9]), pen, 2.5)

        figure = self.figure
        for look in self.looks[::-1] if len(self.looks) == 2 else self.looks:
            yield partial(lambda look, place: parts.shapes([place], look, 4.5), look), look.name
        if figure.rows and figure.rows.wrong.any():
            yield lambda place: parts.rings([place], 8), "wrong"
        if len(figure.singled_out):
            yield parts.brackets, figure.why_singled_out
        if figure.query:
            yield parts.query, "query"
        pens = {each.pen for each in figure.borders} | {each.pen for each in figure.strokes}
        for pen, words in (*figure.key, *figure.sum_key):
            if pen in pens or (pen, words) in figure.sum_key:
                yield partial(sample, pen), words

    def key(self) -> Iterator[str]:
        """Above the frame, in as many lines as it takes."""
        placed, across = [], float(_WIDTH)
        for symbol, name in self._key_entries():
            words = Screen().shorten(name, 40)
            size = 46 + parts.text_width(words)
            starts_the_sum = any(name == text for _, text in self.figure.sum_key[:1])
            if across + size > _WIDTH or starts_the_sum:
                across, self.key_lines = 0, self.key_lines + 1
            placed.append((symbol, words, across + 12 + 1j * _LINE * self.key_lines))
            across += size
        for symbol, words, place in placed:
            place -= 1j * (_LINE * self.key_lines + 18)
            yield symbol(place) + parts.text(place + 18, words)
