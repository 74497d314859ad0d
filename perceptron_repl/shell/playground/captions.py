"""The text around the playground's plot: the caption under it, the panel beside it, and the bottom bar."""

import math
from itertools import pairwise

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.explain import Explanation
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.player import Player, Timeline
from perceptron_repl.view import verdicts
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.plot import palette
from perceptron_repl.view.plot.drawing import Drawing
from perceptron_repl.view.plot.page import class_key, mark_key, pen_entry
from perceptron_repl.view.plot.palette import Colour, painted
from perceptron_repl.view.text import BLUE, GREEN, RED, Screen, pad, percent, to_height, total, vector, width
from perceptron_repl.wording import counted, listing

WIDE = 76  # columns, from which a caption is not wrapped
WELCOME = [
    "Click to add a row. A right click adds one of the other class.",
    "Or move the cursor with w a s d, press Enter to add, and c to change class.",
]
_DIGITS = 4
_MOST_TERMS = 3  # that are written out
_ASCII_CHART = str.maketrans("─│╭╮╰╯●┈", "-|++++o.")
_MOST_CLASSES = 6  # in the key
_CHART_LABEL = 5  # columns


def _weights(screen: Screen, model: Model) -> str:
    """Return the weights in one line, as more would move the plot."""
    return screen.shorten("  ".join(weights_line(screen, model)), screen.width)


def without_update(screen: Screen, run: Run) -> list[str]:
    """Return the caption where there is no update to show."""
    weights = _weights(screen, run.model_at(run.state))
    if run.state.step:
        return [f"Step {run.state.step:,} made no update.", weights]
    if run.is_settled(run.state):
        return ["These weights make no mistake, so there is nothing to update.", weights]
    return ["No update yet. Training starts from these weights:", weights]


class Caption:
    """Describes the two beats of one update: the mistake, and its correction."""

    def __init__(self, screen: Screen, run: Run, step: Explanation) -> None:
        self._screen, self._run, self._step = screen, run, step
        self._names = [screen.shorten(name, 12) for name in run.data.schema.answers]
        self._own, self._rival = self._names[step.label], self._names[step.rival]
        self._row, self._is_two_sided = f"row {step.row + 1:,}", len(self._names) == 2
        self._encoded = run.data.rows.take(slice(step.row, step.row + 1))

    def mistake(self) -> list[str]:
        step = self._step
        if self._run.settings.batch:
            rows = listing((row + 1 for row in step.rows), 8)
            headline = f"Epoch {step.epoch:,} finds {counted(len(step.rows), 'mistake')}: row {rows}."
            return [
                self._titled("Mistake", palette.RED, headline),
                "The batch rule adds them up as one update.",
            ]
        headline = f"{self._row.capitalize()} is class {self._own}, but {self._why_a_mistake()}."
        scores = self._scores(step.before.class_scores(self._encoded)[0])
        if self._is_two_sided and not step.is_dual and len(step.inputs) <= _MOST_TERMS:
            scores = self._if_room(f"x = {self._vector(step.point)}, so score = {self._sum()}", scores)
        return [self._titled("Mistake", palette.RED, headline), scores]

    def correction(self) -> list[str]:
        step, data = self._step, self._run.data
        verdict = step.after.judge(data.subset(np.array(step.rows)))
        if self._run.settings.batch:
            now_right = verdict.rows - verdict.mistakes
            headline = f"Add up {counted(verdict.rows, 'mistake')}. That puts {now_right:,} right."
            detail = _weights(self._screen, step.after)
        else:
            still = "still wrong" if verdict.wrong else "still a mistake"
            headline = f"{self._update_in_words()}. The row is {'now right' if verdict.separated else still}."
            detail = "Now " + self._scores(step.after.class_scores(self._encoded)[0])
            if self._is_two_sided and (step.is_dual or len(step.inputs) <= _MOST_TERMS):
                detail = self._if_room(f"{self._change()}. {detail}", self._change(), detail)
        return [self._titled(f"Update {step.update:,}", palette.MAGENTA, headline), detail]

    def _titled(self, title: str, colour: Colour, text: str) -> str:
        screen = self._screen
        title = painted(screen, f" {title} ", palette.PAPER, colour) if screen.colour else f"{title}:"
        text = screen.shorten(text, screen.width - width(title) - 1) if screen.width >= WIDE else text
        return f"{title} {screen.paint(text, bold=True)}"

    def _if_room(self, *choices: str) -> str:
        return next((text for text in choices if width(text) < self._screen.width), choices[-1])

    def _number(self, value: float) -> str:
        return number(value, _DIGITS, self._step.before.in_fractions)

    def _vector(self, values: Floats) -> str:
        return vector(values, _MOST_TERMS, _DIGITS, self._step.before.in_fractions)

    def _why_a_mistake(self) -> str:
        step, settings = self._step, self._run.settings
        if settings.multiclass == "one-vs-rest" and step.predicted == step.label and not self._is_two_sided:
            return "a class's own score has the wrong sign"
        if settings.margin and step.lead > 0:
            return f"it lies within the margin of {self._number(settings.margin)}"
        if step.lead == 0 and (settings.margin or settings.tie == "mistake"):
            return "a score of 0 counts as a mistake" if self._is_two_sided else f"it ties with {self._rival}"
        return f"it is predicted {self._names[step.predicted]}"

    def _update_in_words(self) -> str:
        if not self._is_two_sided:
            losers = [name for name, sign in zip(self._names, self._step.signs, strict=True) if sign < 0]
            losing = f"{losers[0]} loses" if len(losers) == 1 else f"{len(losers)} classes lose"
            if self._step.signs[self._step.label] == 0:
                return f"{losing} {self._row}"
            return f"{self._own} gains {self._row}" + f", {losing} it" * bool(losers)
        if self._step.is_dual:
            return f"Give {self._row} more weight to move the boundary"
        moved = f"Add {self._row} to w" if self._step.label else f"Subtract {self._row} from w"
        return f"{moved} to move the line"

    def _scores(self, scores: Floats) -> str:
        if self._is_two_sided:
            return f"score = {self._number(scores[1])}"
        own, rival = (self._number(scores[place]) for place in (self._step.label, self._step.rival))
        return f"score of {self._own} = {own}, score of {self._rival} = {rival}"

    def _sum(self) -> str:
        step = self._step
        inputs = [
            f"*({self._number(value)})" if value < 0 else f"*{self._number(value)}" for value in step.inputs
        ]
        terms = total(zip(step.factors[0], [*inputs, ""], strict=True), _DIGITS, step.before.in_fractions)
        return f"{terms} = {self._number(step.scores[0])}"

    def _change(self) -> str:
        step = self._step
        (*_, bias), old, new = step.new[0], step.old[0, :-1], step.new[0, :-1]
        if step.is_dual:
            return f"Its alpha goes from {self._number(old[step.row])} to {self._number(new[step.row])}"
        update = f"{'+' if step.label else '-'} {self._number(step.rate)}*{self._vector(step.point)}"
        return f"w = {self._vector(old)} {update} = {self._vector(new)}, b = {self._number(bias)}"


def panel(screen: Screen, player: Player, drawing: Drawing) -> list[str]:
    """Return the key at the top and the run's progress at the bottom, in the screen's height."""
    key = _key(screen, player.board, drawing)
    progress = _progress(screen, player.timeline) if player.timeline else []
    return [*to_height(key, screen.height - len(progress)), *progress]


def _key(screen: Screen, board: Board, drawing: Drawing) -> list[str]:
    classes = list(class_key(drawing, screen.width - 4).values())
    if len(classes) > _MOST_CLASSES:
        classes[_MOST_CLASSES - 1 :] = [f"and {len(classes) - _MOST_CLASSES + 1} more"]
    lines = [*screen.fill(classes, "  "), *screen.fill(mark_key(drawing), "  ")]
    lines += screen.fill((pen_entry(screen, pen, text) for pen, text in drawing.figure.sum_key), " ")
    if board.is_editable:
        offers = zip(("click adds", "right click"), board.classes, strict=False)
        lines[:0] = [screen.shorten(f"{button} {name}", screen.width) for button, name in offers]
    return lines


def current_verdict(screen: Screen, run: Run | None) -> list[str]:
    """Return the verdict on the weights as they stand."""
    if not run:
        return []
    return screen.wrap(verdicts.standing(screen, run.verdict_at(run.state), run.model_at(run.state)))


def _progress(screen: Screen, timeline: Timeline) -> list[str]:
    lines = [*screen.wrap(*timeline.repeats), *current_verdict(screen, timeline.run)]
    errors = timeline.errors_so_far(screen.width - _CHART_LABEL)
    charts = [("Wrong rows", [each.wrong for each in errors], RED)]
    if test := timeline.run.data.test:
        counts = [each.test_wrong or 0 for each in errors]
        charts.append((f"Test error {percent(counts[-1] / len(test))}", counts, BLUE))
    for title, counts, colour in charts:
        height = max(screen.height // (3 + len(charts)), 2)
        lines += [screen.paint(title, bold=True), *chart(screen, counts, height, colour)]
    return lines


def chart(screen: Screen, counts: list[int], height: int, colour: int) -> list[str]:
    """Draw counts as a line, one to a column. Only a count of 0 touches the floor."""
    top, columns = max(*counts, 1), screen.width - _CHART_LABEL
    levels = [math.ceil(count * (height - 1) / top) for count in counts]
    grid = [["┈" if level == 0 else " "] * columns for level in range(height)]
    for column, (start, end) in enumerate(pairwise([levels[0], *levels])):
        for level in range(min(start, end), max(start, end)):
            grid[level][column] = "│"
        grid[start][column], grid[end][column] = "──" if start == end else "╮╰" if start > end else "╯╭"
    grid[levels[-1]][len(levels) - 1] = "●"
    lines = []
    for level, cells in enumerate(grid):
        label = _short_count(top) if level == height - 1 else "0" * (level == 0)
        row = "".join(cells).translate(_ASCII_CHART if screen.ascii else {}).rstrip()
        row = screen.paint(row, colour if counts[-1] else GREEN, bold=True)
        lines.append(f"{label:>{_CHART_LABEL - 1}} {row}")
    return lines[::-1]


def _short_count(count: int) -> str:
    return str(count) if count < 10_000 else f"{count // 1000}k" if count < 10**6 else f"{count // 10**6}M"


def track_columns(screen: Screen) -> range:
    """Return the columns of the bar that its timeline takes."""
    return range(1, 1 + max(screen.width - 68, 0) * 2 // 3)


def bar(screen: Screen, player: Player) -> str:
    """Return the bottom line: the timeline, the speed, the rate, and as many of the main keys as fit."""
    columns, timeline = len(track_columns(screen)), player.timeline
    done, ahead, knob = "=-o" if screen.ascii else "━─●"
    place, count = 0, ""
    if timeline:
        updates = timeline.run.state.updates
        place = min(updates * (columns - 1) // timeline.length, columns - 1)
        count = f"update {updates:,}" + ("" if timeline.total is None else f" of {timeline.total:,}")
    track = done * place + knob + ahead * (columns - place - 1) + "  " if columns else ""
    left = f" {track}{count}  {player.mode}  rate {number(player.board.settings.rate)}"
    arrows = "left/right" if screen.ascii else "←→"
    keys = ["space pause" if player.is_playing else "space play", f"{arrows} step", "? keys", "q leave"]
    while len(keys) > 1 and width(left) + len("  ".join(keys)) + 3 > screen.width:
        keys.pop(-3 if len(keys) > 2 else 0)
    right = "  " + "  ".join(keys) + " "
    room = screen.width - len(right)
    return screen.paint(pad(left[:room], room, left=True) + right, inverse=True)
