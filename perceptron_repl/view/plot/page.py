"""A figure as lines of text, with its key, frame and notes, sized to share a screen with other text."""

from collections.abc import Iterable

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.run import Run
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.plot.axes import Axis, at_equal_scale
from perceptron_repl.view.plot.canvas import Canvas, y_labels
from perceptron_repl.view.plot.drawing import FLAT_TINT, Drawing
from perceptron_repl.view.plot.figure import Figure
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.palette import INK, PAPER, SLATE, Look, Pen, in_key_order, painted
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import PROMPT_LINES, Screen, pad, width

_CELL_TALLNESS = 2
_FEWEST_ROWS = 3
_COSTLY_ROWS = 50_000  # too many to draw again for the sake of a note
_SHORT_NAME = 12  # the x axis's name then shares the ticks' line
_MOST_STRETCH, _NARROWEST = 1.6, 40  # of a frame at equal scale: beside its rows' width, and in columns
_QUERY_LINES = 2  # a query and its answer
_LEAST_PREVIEW_LINES = 9


def plot_lines(screen: Screen, scene: Scene, height: int) -> list[str]:
    """Return the scene's plots in `height` lines, unless the window is tiny or the rows cannot be drawn."""
    if not (scene.curves or scene.data.schema.encoder.is_drawable):
        return []
    figures = scene.curves or (lay_out(scene),)
    return [line for figure in figures for line in _page(screen, figure, height // len(figures))]


def _page(screen: Screen, figure: Figure, height: int) -> list[str]:
    # How much room the key and the notes need is known only once it is drawn.
    is_crowd = figure.rows is not None and len(figure.rows.classes) > _COSTLY_ROWS
    taken = 1 + frame_lines(figure) + bool(figure.steady or figure.notes or is_crowd)
    most_rows = 3 * len(figure.y.values) if figure.y.values and not figure.y.name else height
    while True:
        rows = min(height - taken, most_rows)
        drawing = draw(screen._replace(width=_frame_width(screen, figure, rows)), figure, rows)
        above, notes = _heading(screen, drawing, height), _notes(screen, drawing)
        needed = screen.height_of([*above, *notes]) + frame_lines(figure)
        if needed <= taken:
            return [*above, *framed(drawing.canvas), *notes]
        taken = needed


def _frame_width(screen: Screen, figure: Figure, rows: int) -> int:
    """Return the frame's width. At equal scale, a wide and low one would crowd the rows together."""
    if not figure.equal_scale:
        return screen.width
    needed = figure.x.span / figure.y.span * rows * _CELL_TALLNESS
    return min(screen.width, max(round(needed * _MOST_STRETCH), _NARROWEST))


def frame_lines(figure: Figure) -> int:
    """Count the lines around the cells: the frame's top and bottom, the ticks, and a long name."""
    return 3 + (width(figure.x.name) > _SHORT_NAME)


def draw(screen: Screen, figure: Figure, rows: int) -> Drawing:
    """Draw the figure on a canvas of so many rows, whose frame is as wide as the screen."""
    rows = max(rows, _FEWEST_ROWS)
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
    margin = margin if fitted.ticks() else 0
    return Drawing(figure, Canvas(screen, x_with(max(7, widest + 3)), fitted, columns, rows, margin))


def framed(canvas: Canvas) -> list[str]:
    """Return the canvas in its frame, with the name of the x axis."""
    screen, (*frame, ticks) = canvas.screen, canvas.render()
    name, right = screen.shorten(canvas.x.name, canvas.columns), canvas.margin + canvas.columns + 2
    if width(canvas.x.name) > _SHORT_NAME:
        indent = canvas.margin + 1 + (canvas.columns - width(name)) // 2
        return [*frame, ticks, " " * indent + screen.paint(name, bold=True)]
    while ticks and width(ticks) + 2 + width(name) > right:
        ticks = ticks.rpartition(" ")[0].rstrip()
    return [*frame, ticks + pad(screen.paint(name, bold=True), right - width(ticks))]


def _painted_mark(drawing: Drawing, look: Look, is_wrong: bool) -> str:
    screen, tint = drawing.canvas.screen, look.colour.pale(FLAT_TINT)
    cells = drawing.mark(look, is_wrong)
    return "".join(painted(screen, glyph, ink, paper or tint) for glyph, ink, paper in cells)


def class_key(drawing: Drawing, most: int = 24) -> dict[str, str]:
    """Return each class's entry in the key, by its name."""
    screen, looks = drawing.canvas.screen, drawing.looks
    return {
        look.name: _painted_mark(drawing, look, False)
        + f" {screen.shorten(look.name, most)}" * (look.shape != look.name or not screen.colour)
        for look in in_key_order(looks)
    }


def pen_entry(screen: Screen, pen: Pen, text: str) -> str:
    """Return a line's entry in the key: a sample of it, and its name."""
    if screen.ascii or pen.ascii.isdigit():  # a curve may end in its number
        sample = pen.ascii
    elif pen.is_solid_on(screen):
        sample = "━━"
    else:
        sample = "⠂⠂" if pen.is_sparse_on(screen) else "⠶⠶" if pen.heavy else "⠒⠒"
    return f"{painted(screen, sample, pen.colour, PAPER)} {screen.shorten(text, 32)}"


def mark_key(drawing: Drawing) -> list[str]:
    """Return the key's entries for all but the classes. A steady plot also lists what may come."""
    screen, figure, looks = drawing.canvas.screen, drawing.figure, drawing.looks
    samples = looks[:3][::-1][: 1 if drawing.has_wide_marks else 3]
    wrong = "".join(_painted_mark(drawing, look, True) for look in samples)
    ink, paper = drawing.bracket_colours
    brackets = painted(screen, "[]", ink, paper or PAPER)
    entries = [
        (f"{wrong} wrong", figure.steady or drawing.has_wrong),
        (f"{painted(screen, '&', SLATE, PAPER)} mixed", drawing.has_mixed and not figure.steady),
        (f"{brackets} {figure.why_singled_out}", figure.why_singled_out),
        (f"{painted(screen, '()', INK, PAPER)} support", len(figure.support)),
        (f"{painted(screen, '?', PAPER, INK)} query", figure.query),
        *((pen_entry(screen, pen, text), True) for pen, text in figure.key),
    ]
    if not drawing.has_tints and (figure.regions or figure.steady):
        side = f"{drawing.shade} {screen.shorten(looks[1].name, 24)} side"
        entries.append((side if len(looks) == 2 else "<> region", True))
    return [entry for entry, is_there in entries if is_there]


def _heading(screen: Screen, drawing: Drawing, height: int) -> list[str]:
    """Return the key, and the name of the y axis."""
    classes, others = list(class_key(drawing).values()), mark_key(drawing)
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
    arrows = " ".join(pen_entry(screen, pen, text) for pen, text in drawing.figure.sum_key)
    notes = [screen.shorten(note, screen.width - 1) for note in drawing.notes]
    parts = [*notes[:1], arrows, *notes[1:]] if not drawing.figure.borders else [arrows, *notes]
    return screen.fill((part for part in parts if 0 < width(part) <= screen.width), "   ")[:1]


def _room(screen: Screen, text: list[str]) -> int:
    return screen.height - PROMPT_LINES - screen.height_of(text)


def plot_above(screen: Screen, scene: Scene, below: list[str], above: Iterable[str] = ()) -> list[str]:
    """Return the plot between two texts, in the height that they leave."""
    above = list(above)
    return [*above, *plot_lines(screen, scene, _room(screen, above + below)), *below]


def plot_with_weights(screen: Screen, scene: Scene, run: Run, below: list[str]) -> list[str]:
    """Return the plot and the weights that end a training, with room left for a query and its answer."""
    below = [*weights_line(screen, scene.model or run.model), *below]
    return [*plot_lines(screen, scene, _room(screen, below) - _QUERY_LINES), *below]


def preview(screen: Screen, data: Dataset, above: list[str]) -> list[str]:
    """Return a summary, followed by a plot of the rows if they have two features and there is room."""
    height = _room(screen, above) - 1
    if len(data.schema.features) != 2 or height < _LEAST_PREVIEW_LINES:
        return above
    return [*above, *plot_lines(screen, Scene(data), height)]
