"""The pieces of an SVG figure: text, lines and the classes' shapes."""

import cmath
import re
from collections.abc import Iterable
from html import escape

from perceptron_repl.data import strings
from perceptron_repl.view.plot.palette import INK, RED, Colour, Look, Pen
from perceptron_repl.view.text import width

FONT_SIZE = 14
_BARB = 11 * cmath.exp(2.75j)


def _polygon(corners: int, radii: tuple[float, ...], turn: float = 0) -> list[complex]:
    return [
        -1j * radii[place % len(radii)] * cmath.exp(2j * cmath.pi * (place / corners + turn))
        for place in range(corners)
    ]


_OUTLINES = {
    "x": [corner * 0.8 for corner in (-1 - 1j, 1 + 1j, 0j, -1 + 1j, 1 - 1j, 0j)],
    "●": [0j, 0.1j / 4],  # a stroke of next to no length, with round ends
    "▲": _polygon(3, (1.3,)),
    "■": _polygon(4, (1.2,), 1 / 8),
    "◆": _polygon(4, (1.3,)),
    "▼": _polygon(3, (1.3,), 1 / 2),
    "★": _polygon(10, (1.5, 0.6)),
}


def paint(colour: Colour) -> str:
    return "#" + bytes(colour.rgb).hex()


def _pair(place: complex) -> str:
    return f"{round(place.real, 1) + 0:g} {round(place.imag, 1) + 0:g}"


def route(places: Iterable[complex]) -> str:
    return "M" + "L".join(map(_pair, places))


def text(place: complex, words: str, anchor: str = "start", colour: Colour = INK, style: str = "") -> str:
    """Centred on the height of `place`. Whatever `words` holds stays text."""
    safe = escape(re.sub("[\ufffe\uffff]", "\ufffd", strings.printable(words)))
    where = f'x="{place.real:.1f}" y="{place.imag + 0.35 * FONT_SIZE:.1f}" text-anchor="{anchor}"'
    return f'<text {where} fill="{paint(colour)}"{style}>{safe}</text>'


def text_width(words: str) -> float:
    """A generous guess, since the reader's fonts are unknown."""
    return width(words) * FONT_SIZE * 0.6


def line(path: str, pen: Pen, thickness: float = 2) -> str:
    dashes = ' stroke-dasharray="5 5"' * pen.broken
    return f'<path d="{path}" fill="none" stroke="{paint(pen.colour)}" stroke-width="{thickness}"{dashes}/>'


def arrow(tail: complex, tip: complex, pen: Pen) -> str:
    heading = (tip - tail) / max(abs(tip - tail), abs(_BARB))
    head = route([tip, tip + heading * _BARB, tip + heading * _BARB.conjugate()])
    return (
        line(route([tail, tip - 8 * heading]), pen, 2.5) + f'<path d="{head}z" fill="{paint(pen.colour)}"/>'
    )


def shapes(places: Iterable[complex], look: Look, radius: float) -> str:
    """All the marks of one class, as one path where they have a geometric shape."""
    colour = paint(look.colour)
    if look.shape not in _OUTLINES:
        letters = "".join(
            f'<text x="{place.real:.0f}" y="{place.imag + radius:.0f}">{escape(look.shape)}</text>'
            for place in places
        )
        size = 3 * radius + 2
        return f'<g fill="{colour}" font-size="{size:g}" text-anchor="middle">{letters}</g>'
    first, *rest = corners = [corner * radius for corner in _OUTLINES[look.shape]]
    moves = "l" + " ".join(_pair(corner - before) for before, corner in zip(corners, rest, strict=False))
    path = "".join(f"M{_pair(place + first)}{moves}" for place in places)
    thickness = {"x": 0.45, "●": 2}.get(look.shape, 0) * radius
    return f'<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="{thickness:.1f}"/>'


def rings(places: Iterable[complex], radius: float) -> str:
    """Around wrong rows."""
    arcs = f"a{radius:g} {radius:g} 0 1 0 .1 0"
    return line("".join(f"M{_pair(place - 1j * radius)}{arcs}" for place in places), Pen(RED, ""), radius / 5)


def brackets(place: complex) -> str:
    corners = (8 - 10j, 12 - 10j, 12 + 10j, 8 + 10j)
    return line("".join(route(place + side * corner for corner in corners) for side in (1, -1)), Pen(INK, ""))


def query(place: complex) -> str:
    disc = f'<circle cx="{place.real:.1f}" cy="{place.imag:.1f}" r="9" fill="{paint(INK)}"/>'
    return disc + text(place, "?", "middle", INK.pale(0), ' font-weight="bold"')
