"""A figure as SVG, for reports and slides. A place on the sheet is a complex number of pixels."""

import cmath
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from html import escape

import numpy as np

from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Floats
from perceptron_repl.view.plot.axes import at_equal_scale
from perceptron_repl.view.plot.figure import CROWD, Field, Figure, Rows, cells_of, marks_of, scores_on_grid
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.outlines import outlines
from perceptron_repl.view.plot.palette import GREY, INK, RED, Colour, Look, Pen, in_key_order, looks
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen, width

_WIDTH, _HEIGHT = 640, 420  # of the frame
_LEFT, _RIGHT, _LINE = 110, 30, 22
_GRID = 5  # pixels between the places where a field is scored
_CROWD_GRID = 7  # in a crowd, one mark stands for all the rows of so many pixels square
_BOLD = ' font-weight="bold"'
_FONT_SIZE = 14
_BARB = 11 * cmath.exp(2.75j)  # one side of the head of an arrow that points right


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
    return "\n".join([opening.format(*size, _FONT_SIZE), *body, "</svg>\n"])


class _Panel:
    """One figure, with its frame's top left corner at 0."""

    def __init__(self, figure: Figure, height: int) -> None:
        self.figure, self.height, self.notes = figure, height, list(figure.notes)
        self.looks = looks(figure.classes, in_colour=True, in_ascii=False)
        x, y = figure.x, figure.y
        self.y = (at_equal_scale(x, y, _WIDTH, height, 1) if figure.equal_scale else y).fitted(height, 44)
        widest = max((_text_width(label) for _, label in x.fitted(_WIDTH, 60).ticks()), default=0)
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
        yield f'</g><rect {frame} fill="none" stroke="{_hex(GREY)}"/>'
        yield from self._axes()
        self.bottom = self.height + 2.6 * _LINE
        for note in textwrap.wrap(" ".join(self.notes), 88):
            yield _text(1j * (self.bottom + 8), note, colour=GREY)
            self.bottom += _LINE

    def _trace(self, field: Field) -> dict[int, str]:
        """Return a path around each region. The grid overlaps the frame, which hides their outer sides."""
        across, down = (np.arange(-_GRID, size + 2 * _GRID, _GRID * 1.0) for size in (_WIDTH, self.height))
        xs, ys = self.x.from_cells(across, _WIDTH), self.y.from_cells(self.height - down, self.height)
        return {
            region: "".join(_path((loop - 1) @ np.array([_GRID, _GRID * 1j])) for loop in loops)
            for region, loops in outlines(scores_on_grid(field, xs, ys)).items()
        }

    def _regions(self) -> Iterator[str]:
        if regions := self.figure.regions:
            for region, path in self._outlines(regions.field).items():
                tint = _hex(self.looks[region].colour.pale(0.16))
                yield f'<path class="region" d="{path}" fill="{tint}" fill-rule="evenodd"/>'
        if self.figure.band and (band := self._outlines(self.figure.band).get(1)):
            yield f'<path d="{band}" fill="white" fill-rule="evenodd"/>'

    def _lines(self) -> Iterator[str]:
        for border in self.figure.borders:
            # Each border is in two regions' outlines, so the last region's can go.
            if paths := list(self._outlines(border.field).values())[:-1]:
                yield _line("".join(paths), border.pen)
            elif border.if_unseen:
                self.notes.append(border.if_unseen)
        for stroke in self.figure.strokes:
            places = self._at(stroke.xs, stroke.ys)
            if not stroke.is_arrow:
                yield _line(_path(places), stroke.pen) + _tag(places[-1], stroke.label, stroke.pen)
                continue
            tail, tip = places
            yield _arrow(tail, tip, stroke.pen)
            if stroke.label:
                beyond = tip + (10 + 12j) * (tip - tail) / (abs(tip - tail) or 1)
                yield _text(beyond, stroke.label, "middle", stroke.pen.colour, _BOLD)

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
                yield _shapes(self._at(xs[own], ys[own]), look, radius)
        if len(wrong := shown[rows.wrong[shown]]):
            yield _rings(self._at(xs[wrong], ys[wrong]), 2 * radius)
        singled_out = list(self.figure.singled_out)
        yield from map(_brackets, self._at(xs[singled_out], ys[singled_out]))
        if len(support := list(self.figure.support)):
            yield _rings(self._at(xs[support], ys[support]), 1.5 * radius, INK)
        if self.figure.query:
            yield _query(*self._at(*np.array([self.figure.query]).T))

    def _x_ticks(self) -> dict[float, str]:
        return {(value - self.x.low) / self.x.span * _WIDTH: label for value, label in self.x.ticks()}

    def _y_ticks(self) -> dict[float, str]:
        return {(self.y.high - value) / self.y.span * self.height: label for value, label in self.y.ticks()}

    def _axes(self) -> Iterator[str]:
        shorten, room = Screen().shorten, self.x.step / self.x.span * _WIDTH / _text_width("x")
        for place, label in self._x_ticks().items():
            yield _text(place + 1j * (self.height + 14), shorten(label, max(2, int(room))), "middle", GREY)
        labels = {place: shorten(label, 13) for place, label in self._y_ticks().items()}
        yield from (_text(-8 + 1j * place, label, "end", GREY) for place, label in labels.items())
        yield _text(_WIDTH / 2 + 1j * (self.height + 38), shorten(self.x.name, 70), "middle", style=_BOLD)
        left = min(max(map(_text_width, labels.values()), default=0) + 26, _LEFT - 10)
        name = _text(0j, shorten(self.y.name, self.height // 8), "middle", style=_BOLD)
        yield f'<g transform="translate({-left:.0f} {self.height / 2:g}) rotate(-90)">{name}</g>'

    def _key_entries(self) -> Iterator[tuple[Callable[[complex], str], str]]:
        def sample(pen: Pen, place: complex) -> str:
            reach, number = (14, pen.ascii) if pen.ascii.isdigit() else (9, "")
            return _line(_path([place - reach, place + reach]), pen, 2.5) + _tag(place, number, pen)

        figure = self.figure
        for look in in_key_order(self.looks):
            yield partial(lambda look, place: _shapes([place], look, 4.5), look), look.name
        if figure.rows and figure.rows.wrong.any():
            yield lambda place: _rings([place], 8), "wrong"
        if len(figure.singled_out):
            yield _brackets, figure.why_singled_out
        if len(figure.support):
            yield lambda place: _rings([place], 6, INK), "support"
        if figure.query:
            yield _query, "query"
        pens = {each.pen for each in figure.borders} | {each.pen for each in figure.strokes}
        for pen, words in (*figure.key, *figure.sum_key):
            if pen in pens or (pen, words) in figure.sum_key:
                yield partial(sample, pen), words

    def key(self) -> Iterator[str]:
        """Yield the key, which stands above the frame in as many lines as it takes."""
        placed, across = [], float(_WIDTH)
        for symbol, name in self._key_entries():
            words = Screen().shorten(name, 40)
            size = 46 + _text_width(words)
            starts_the_sum = any(name == text for _, text in self.figure.sum_key[:1])
            if across + size > _WIDTH or starts_the_sum:
                across, self.key_lines = 0, self.key_lines + 1
            placed.append((symbol, words, across + 12 + 1j * _LINE * self.key_lines))
            across += size
        for symbol, words, place in placed:
            place -= 1j * (_LINE * self.key_lines + 18)
            yield symbol(place) + _text(place + 18, words)


def _polygon(corners: int, radii: tuple[float, ...], turn: float = 0) -> list[complex]:
    return [
        -1j * radii[place % len(radii)] * cmath.exp(2j * cmath.pi * (place / corners + turn))
        for place in range(corners)
    ]


_SHAPE_CORNERS = {
    "x": [corner * 0.8 for corner in (-1 - 1j, 1 + 1j, 0j, -1 + 1j, 1 - 1j, 0j)],
    "●": [0j, 0.1j / 4],  # a stroke of next to no length, with round ends
    "▲": _polygon(3, (1.3,)),
    "■": _polygon(4, (1.2,), 1 / 8),
    "◆": _polygon(4, (1.3,)),
    "▼": _polygon(3, (1.3,), 1 / 2),
    "★": _polygon(10, (1.5, 0.6)),
}


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour.rgb).hex()


def _xy(place: complex) -> str:
    return f"{round(place.real, 1) + 0:g} {round(place.imag, 1) + 0:g}"


def _path(places: Iterable[complex]) -> str:
    return "M" + "L".join(map(_xy, places))


def _text(place: complex, words: str, anchor: str = "start", colour: Colour = INK, style: str = "") -> str:
    """Return the words, escaped, and centred on the height of `place`."""
    safe = escape(re.sub("[\ufffe\uffff]", "\ufffd", strings.printable(words)))
    where = f'x="{place.real:.1f}" y="{place.imag + 0.35 * _FONT_SIZE:.1f}" text-anchor="{anchor}"'
    return f'<text {where} fill="{_hex(colour)}"{style}>{safe}</text>'


def _text_width(words: str) -> float:
    """Guess the width generously, since the reader's fonts are unknown."""
    return width(words) * _FONT_SIZE * 0.6


def _line(path: str, pen: Pen, thickness: float = 2) -> str:
    dashes = ' stroke-dasharray="5 5"' * pen.broken
    return f'<path d="{path}" fill="none" stroke="{_hex(pen.colour)}" stroke-width="{thickness}"{dashes}/>'


def _disc(place: complex, radius: int, fill: str) -> str:
    return f'<circle cx="{place.real:.1f}" cy="{place.imag:.1f}" r="{radius}" fill="{fill}"/>'


def _tag(place: complex, label: str, pen: Pen) -> str:
    """Return a curve's number, if it has one, on a disc that hides the curve."""
    return _disc(place, 7, "white") + _text(place, label, "middle", pen.colour, _BOLD) if label else ""


def _arrow(tail: complex, tip: complex, pen: Pen) -> str:
    heading = (tip - tail) / max(abs(tip - tail), abs(_BARB))
    head = _path([tip, tip + heading * _BARB, tip + heading * _BARB.conjugate()])
    return (
        _line(_path([tail, tip - 8 * heading]), pen, 2.5) + f'<path d="{head}z" fill="{_hex(pen.colour)}"/>'
    )


def _shapes(places: Iterable[complex], look: Look, radius: float) -> str:
    """Return all the marks of one class, as one path where they have a geometric shape."""
    colour = _hex(look.colour)
    if look.shape not in _SHAPE_CORNERS:
        letters = "".join(
            f'<text x="{place.real:.0f}" y="{place.imag + radius:.0f}">{escape(look.shape)}</text>'
            for place in places
        )
        size = 3 * radius + 2
        return f'<g fill="{colour}" font-size="{size:g}" text-anchor="middle">{letters}</g>'
    first, *rest = corners = [corner * radius for corner in _SHAPE_CORNERS[look.shape]]
    moves = "l" + " ".join(_xy(corner - before) for before, corner in zip(corners, rest, strict=False))
    path = "".join(f"M{_xy(place + first)}{moves}" for place in places)
    thickness = {"x": 0.45, "●": 2}.get(look.shape, 0) * radius
    return f'<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="{thickness:.1f}"/>'


def _rings(places: Iterable[complex], radius: float, colour: Colour = RED) -> str:
    arcs = f"a{radius:g} {radius:g} 0 1 0 .1 0"
    path = "".join(f"M{_xy(place - 1j * radius)}{arcs}" for place in places)
    return _line(path, Pen(colour, ""), radius / 5)


def _brackets(place: complex) -> str:
    corners = (8 - 10j, 12 - 10j, 12 + 10j, 8 + 10j)
    path = "".join(_path(place + side * corner for corner in corners) for side in (1, -1))
    return _line(path, Pen(INK, ""))


def _query(place: complex) -> str:
    return _disc(place, 9, _hex(INK)) + _text(place, "?", "middle", INK.pale(0), _BOLD)
