"""A figure as lines of text: its key, its frame, its axes' names and its notes, in a given height."""

import re
from typing import NamedTuple

from perceptron_repl.view.plot.axes import Axis, at_equal_scale
from perceptron_repl.view.plot.canvas import Canvas, painted, y_labels
from perceptron_repl.view.plot.cells import FLAT_TINT, Drawing
from perceptron_repl.view.plot.figure import Figure
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.palette import INK, PAPER, SLATE, Look, Pen
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen, pad, width

_CELL_TALLNESS = 2
_FRAME_LINES = 3  # its top and bottom, and the ticks
_FEWEST_ROWS = 3
_COSTLY_ROWS = 50_000  # too many to draw again for the sake of a note
_SHORT_NAME = 12  # the x axis's name then shares the ticks' line


class Page(NamedTuple):
    lines: list[str]
    drawing: Drawing
    top: int  # the line of the canvas's highest row


def plot_lines(screen: Screen, scene: Scene, height: int) -> list[str]:
    """In `height` lines, unless the window is tiny."""
    if not (scene.curves or scene.data.schema.encoder.is_drawable):
        return []
    figures = scene.curves or (lay_out(scene),)
    return [line for figure in figures for line in page(screen, figure, height // len(figures)).lines]


def page(screen: Screen, figure: Figure, height: int) -> Page:
    # How much room the key and the notes need is known only once it is drawn.
    frame_lines = _FRAME_LINES + (width(figure.x.name) > _SHORT_NAME)
    is_crowd = figure.rows is not None and len(figure.rows.classes) > _COSTLY_ROWS
    taken = 1 + frame_lines + bool(figure.steady or figure.notes or is_crowd)
    most_rows = 3 * len(figure.y.values) if figure.y.values and not figure.y.name else height
    while True:
        rows = max(_FEWEST_ROWS, min(height - taken, most_rows))
        drawing = Drawing(figure, _canvas(screen, figure, rows))
        above, notes = _heading(screen, drawing, height), _notes(screen, drawing)
        needed = screen.height_of([*above, *notes]) + frame_lines
        if needed <= taken:
            return Page([*above, *_named(screen, drawing.canvas), *notes], drawing, len(above) + 1)
        taken = needed


def _canvas(screen: Screen, figure: Figure, rows: int) -> Canvas:
    x, y, margin = figure.x, figure.y, 0
    while True:  # the labels of y leave less room for x, which at equal scale may change them
        columns = max(4, screen.width - margin - 3)
        wanted = at_equal_scale(x, y, columns, rows, _CELL_TALLNESS) if figure.equal_scale else y
        fitted = wanted.fitted(rows, 1 if rows < 10 else 2 if rows < 24 else 3)
        needed = max(map(width, y_labels(screen, fitted)), default=0)
        if needed <= margin:
            break
        margin = needed

    def x_with(gap: int) -> Axis:
        size = fitted.span / rows / _CELL_TALLNESS
        return x.at_scale(columns, gap, size) if figure.equal_scale else x.fitted(columns, gap)

    widest = max((len(label) for _, label in x_with(7).ticks()), default=0)
    return Canvas(screen, x_with(max(7, widest + 3)), fitted, columns, rows, margin if fitted.ticks() else 0)


def _named(screen: Screen, canvas: Canvas) -> list[str]:
    """The frame, with the name of the x axis."""
    *frame, ticks = canvas.render()
    name, right = screen.shorten(canvas.x.name, canvas.columns), canvas.margin + canvas.columns + 2
    if width(canvas.x.name) > _SHORT_NAME:
        indent = canvas.margin + 1 + (canvas.columns - width(name)) // 2
        return [*frame, ticks, " " * indent + screen.paint(name, bold=True)]
    ticks = re.sub(r"\x1b\[[\d;]*m", "", ticks).rstrip()
    while ticks and width(ticks) + 2 + width(name) > right:
        ticks = ticks.rpartition(" ")[0].rstrip()
    return [*frame, ticks + pad(screen.paint(name, bold=True), right - width(ticks))]


def class_chip(screen: Screen, look: Look) -> str:
    shape = f" {look.shape} " if screen.colour else look.shape
    chip = painted(screen, shape, look.colour, look.colour.pale(FLAT_TINT))
    return chip if screen.colour and look.shape == look.name else f"{chip} {screen.shorten(look.name, 24)}"


def _pen_chip(screen: Screen, pen: Pen, text: str) -> str:
    sample = pen.ascii if screen.ascii else "⠂⠂" if pen.broken else "⠶⠶" if pen.heavy else "⠒⠒"
    sample = pen.ascii if pen.ascii.isdigit() else sample  # numbered curves end in their numbers
    return f"{painted(screen, sample, pen.colour, PAPER)} {screen.shorten(text, 32)}"


def _key(screen: Screen, drawing: Drawing) -> list[str]:
    """All but the classes. A steady plot lists what may come, too."""
    figure, looks = drawing.figure, drawing.looks
    wrong = "".join(painted(screen, look.wrong_shape, PAPER, look.colour) for look in looks[:3][::-1])
    chips = [
        (f"{wrong} wrong", figure.steady or drawing.has_wrong),
        (f"{painted(screen, '&', SLATE, PAPER)} mixed", drawing.has_mixed and not figure.steady),
        (f"{painted(screen, '[]', INK, PAPER)} {figure.why_singled_out}", figure.why_singled_out),
        (f"{painted(screen, '?', PAPER, INK)} query", figure.query),
        *((_pen_chip(screen, pen, text), True) for pen, text in figure.key),
    ]
    if not screen.colour and (figure.regions or figure.steady):
        side = f"{drawing.shade} {screen.shorten(looks[1].name, 24)} side"
        chips.append((side if len(looks) == 2 else "<> region", True))
    return [chip for chip, is_there in chips if is_there]


def _heading(screen: Screen, drawing: Drawing, height: int) -> list[str]:
    """The key, and the name of the y axis."""
    looks, others = drawing.looks, _key(screen, drawing)
    classes = [class_chip(screen, look) for look in (looks[::-1] if len(looks) == 2 else looks)]
    lines, listed = screen.fill([*classes, *others], "  "), len(classes)
    while len(lines) > max(2, height // 5) and listed > 2:
        listed -= 1
        lines = screen.fill([*classes[:listed], f"and {len(classes) - listed} more", *others], "  ")
    name = screen.paint(screen.shorten(drawing.figure.y.name, screen.width - 1), bold=True)
    room = screen.width - 1 - width(name)
    if width(lines[-1]) + 3 <= room:
        return [*(pad(line, screen.width - 1) for line in lines[:-1]), (name + pad(lines[-1], room)).rstrip()]
    return [*lines, name] if width(name) else lines


def _notes(screen: Screen, drawing: Drawing) -> list[str]:
    if not drawing.figure.steady:
        return screen.wrap(" ".join(drawing.notes)) if drawing.notes else []
    # One line, always, so that the frame holds still. What does not fit is left out.
    arrows = " ".join(_pen_chip(screen, pen, text) for pen, text in drawing.figure.sum_key)
    notes = [screen.shorten(note, screen.width - 1) for note in drawing.notes]
    parts = [*notes[:1], arrows, *notes[1:]] if not drawing.figure.borders else [arrows, *notes]
    return screen.fill((part for part in parts if 0 < width(part) <= screen.width), "   ")[:1]
