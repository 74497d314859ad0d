"""The main plot: the points, the boundary, and what is wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.model import Model, signs
from perceptron_repl.view.plot.axes import Axis, around
from perceptron_repl.view.plot.boundary import cell_on_side, trace
from perceptron_repl.view.plot.canvas import Canvas, Mark
from perceptron_repl.view.plot.projection import held_fixed, project
from perceptron_repl.view.text import BLUE, GOLD, GREEN, GREY, ORANGE, PURPLE, RED, Screen, number, vector

NEGATIVE, POSITIVE = Mark("x", "x", ORANGE), Mark("●", "o", BLUE)
BOTH = Mark("&", "&", PURPLE)
WRONG = Mark("!", "!", RED, loud=True)
QUERY = Mark("?", "?", PURPLE, loud=True)
PICKED = Mark("@", "@", GOLD, loud=True)
LINE, LINE_BEFORE = Mark("⠒⠒", "*", GREEN), Mark("⠂⠂", ":", GREY)
SHADE = Mark("·", ".", BLUE)
PROOF = Mark("O", "O", BLUE, loud=True), Mark("X", "X", ORANGE, loud=True)
_FEW_ROWS, _CROWD = 20, 300


class Scene(NamedTuple):
    data: Dataset
    model: Model | None = None
    query: tuple[float, ...] | None = None
    features: tuple[int, int] | None = None
    before: Model | None = None
    picked: int | None = None
    proof: Sequence[int] = ()


def scatter(screen: Screen, scene: Scene, lines: int, steady: bool = False) -> list[str]:
    """The plot with its key and notes, in `lines` lines unless the window is tiny.

    A `steady` plot always has a full key and a line for notes, so its frame holds still.
    """
    plot, note_lines = _Plot(screen, scene, steady), int(steady)
    plot.draw(lines - note_lines)
    if plot.has_both or screen.height_of(plot.notes()) > note_lines:  # known only now, and they need room
        plot.draw(lines - max(note_lines, screen.height_of(plot.notes())))
    notes = plot.notes()
    return [*plot.canvas.render(), *notes, *[""] * (note_lines - len(notes))]


def _sides(scores: Floats) -> Ints:
    """+1, -1, or 0 for on the line."""
    return (scores > 0).view(np.int8) - (scores < 0).view(np.int8)


def _reaching(axis: Axis, value: float) -> Axis | None:
    """The axis stretched to take in `value`, unless that would crush the data."""
    span = axis.high - axis.low
    if not axis.low - span <= value <= axis.high + span:
        return None
    if axis.low <= value <= axis.high:
        return axis
    return around(axis.name, min(axis.low, value), max(axis.high, value))


class _Plot:
    def __init__(self, screen: Screen, scene: Scene, steady: bool) -> None:
        self.screen, self.scene, self.steady = screen, scene, steady
        data, model = scene.data, scene.model
        view = project(data, model, scene.features)
        if steady and len(data) <= _FEW_ROWS:  # a run's first lines pass near the origin, far from the points
            view = view._replace(x=view.x.widened(0.2), y=view.y.widened(0.2))
        self.view = view
        scores = model.scores(data.x) if model else np.zeros(len(data))
        self.wrong = signs(scores, model.tie) != data.y if model else np.zeros(len(data), bool)
        self.sides = _sides(scores)
        self.field, self.old_field = (
            view.field(each) if each and each.weights.any() else None for each in (model, scene.before)
        )
        self.has_both = self.line_on_top = False
        self.query: Floats | None = None
        if scene.query:
            xs, ys = view.place(np.array([scene.query]))
            if (x := _reaching(view.x, xs[0])) and (y := _reaching(view.y, ys[0])):
                self.view, self.query = view._replace(x=x, y=y), np.array([scene.query])

    def _key(self) -> list[str]:
        scene, steady = self.scene, self.steady
        negative, positive = (self.screen.shorten(name, 24) for name in scene.data.schema.sides)
        entries = (
            ((POSITIVE,), positive, True),
            ((NEGATIVE,), negative, len(scene.data.schema.classes) > 1),
            ((BOTH,), "both", self.has_both or (steady and len(scene.data) > _FEW_ROWS)),
            ((WRONG,), "wrong", steady or self.wrong.any()),
            ((PICKED,), "picked", steady),
            (PROOF, "proof", scene.proof),
            ((QUERY,), "query", self.query is not None),
            ((LINE_BEFORE,), "before", steady and self.view.features),
            ((LINE,), "after" if steady else "boundary", steady or self.field),
            ((SHADE,), f"{positive} side", steady or self.field),
        )
        return [
            " ".join([*(mark.shown(self.screen) for mark in marks), text])
            for marks, text, is_there in entries
            if is_there
        ]

    def draw(self, lines: int) -> None:
        most_rows = 3 if self.scene.data.x.shape[1] == 1 else max(3, lines)
        self.canvas = canvas = Canvas(self.screen, self.view.x, self.view.y, self._key(), lines, most_rows)
        self.boundary, self.old = (each and trace(canvas, each) for each in (self.field, self.old_field))
        if self.boundary:
            rows, columns = np.indices(self.boundary.positive.shape)
            clear = self.boundary.positive & ~canvas.cells_under(self.boundary.dots)
            canvas.mark(clear & (rows % 2 == 1) & (columns % 8 == 3), SHADE)
        if self.old:
            canvas.stroke(canvas.thinned(self.old.dots), LINE_BEFORE)
        if self.boundary:
            canvas.stroke(self.boundary.dots, LINE)
        self._draw_points()

    def _draw_points(self) -> None:
        canvas, scene = self.canvas, self.scene
        cells = self._cells(self.view.places, self.sides)
        everything, wrong = self._count(cells), self._count(cells[self.wrong])
        positives = self._count(cells.compress(scene.data.y > 0))
        is_both = (positives > 0) & (positives < everything) & (wrong == 0)
        self.has_both |= bool(is_both.any())
        canvas.mark((everything > 0) & (positives == 0), NEGATIVE)
        canvas.mark((everything > 0) & (positives == everything), POSITIVE)
        canvas.mark(is_both, BOTH)
        if self.boundary and len(scene.data) > _CROWD:  # or they would bury it
            canvas.stroke(self.boundary.dots, LINE)
        if self.query is not None and scene.model:
            place = self._cells(self.view.place(self.query), _sides(scene.model.scores(self.query)))
            canvas.mark(self._count(place) > 0, QUERY)

        # Where a few wrong rows hide among many right ones, the mark is quiet and in the majority's colour.
        is_few = (wrong > 0) & (5 * wrong <= everything) & (len(scene.data) > 3 * _CROWD)
        canvas.mark(is_few & (2 * positives > everything), WRONG._replace(colour=BLUE, loud=False))
        canvas.mark(is_few & (2 * positives <= everything), WRONG._replace(colour=ORANGE, loud=False))
        canvas.mark((wrong > 0) & ~is_few, WRONG)
        if self.boundary and np.mean(wrong > 0) > 0.2:
            self.line_on_top = True
            canvas.stroke(self.boundary.dots, LINE)
        for mark, side in zip(PROOF, (1, -1), strict=True):
            rows = [row for row in scene.proof if scene.data.y[row] == side]
            canvas.mark(self._count(cells[rows]) > 0, mark)
        if scene.picked is not None:
            canvas.mark(self._count(cells[[scene.picked]]) > 0, PICKED)

    def _count(self, cells: Ints) -> Ints:
        counts = np.zeros(self.canvas.rows * self.canvas.columns, int)
        for piece in pieces(len(cells), 1):
            counts += np.bincount(cells[piece], minlength=len(counts))
        return counts

    def _cells(self, places: tuple[Floats, Floats], sides: Ints) -> Ints:
        cells = self.canvas.cells_of(*places)
        if self.boundary and self.view.true_sides:
            positive = self.boundary.positive
            astray = np.flatnonzero((positive.ravel()[cells] != (sides > 0)) & (sides != 0))
            crossed, which = np.unique(cells[astray], return_inverse=True)
            moved = [cell_on_side(positive, cell, not positive.flat[cell]) for cell in crossed]
            cells[astray] = np.array(moved, int)[which]
        return cells

    def notes(self) -> list[str]:
        scene = self.scene
        notes = [self._about_boundary(scene.model)] if scene.model else []
        if scene.before and not scene.before.weights.any():
            notes.append("Before, w was 0: no line.")
        elif self.old and not self.old.dots.any():
            notes.append("The old line is off the plot.")
        if scene.picked is not None and self.wrong[scene.picked]:
            notes.append("The picked row is still wrong.")
        if self.line_on_top:
            notes.append("The boundary is drawn over the crowd.")
        if scene.query and self.query is None:
            notes.append(f"The query {vector(scene.query)} is far off the plot.")
        if scene.model and not self.view.true_sides:
            fixed = held_fixed(scene.data, self.view.features)
            notes.append(f"The boundary holds the rest at their means ({fixed}), so rows may lie across it.")
        return self.screen.wrap(text) if (text := " ".join(filter(None, notes))) else []

    def _about_boundary(self, model: Model) -> str:
        if not self.boundary:
            side = model.schema.side(signs(np.array([model.bias]), model.tie)[0])
            return f"No line: the weights are 0, so every point is predicted {side}."
        shown = self.view.features
        if not self.boundary.dots.any():
            side = model.schema.side(int(self.boundary.positive.any()))
            return f"The boundary is off the plot, all of which is on the {side} side."
        used = [] if model.curve else [feature for feature in shown if model.weights[feature]]
        if len(used) != 1 or not self.view.true_sides:
            return ""
        place = f"{model.schema.features[used[0]]} = {number(-model.bias / float(model.weights[used[0]]))}"
        if len(shown) == 1:
            return f"The boundary is at {place}."
        return f"The line is {'vertical' if used[0] == shown[0] else 'horizontal'}, at {place}."
