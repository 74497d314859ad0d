"""The text around the playground's plot: the panel beside it, with its charts, and the bar at the bottom."""

import math
from itertools import pairwise

from perceptron_repl.data.numerals import number
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.player import Player
from perceptron_repl.shell.playground.timeline import Timeline
from perceptron_repl.view import verdicts
from perceptron_repl.view.plot.cells import Drawing
from perceptron_repl.view.plot.page import class_key, mark_key, pen_chip
from perceptron_repl.view.text import BLUE, GREEN, RED, Screen, pad, percent, width

_ASCII_CHART = str.maketrans("─│╭╮╰╯●┈", "-|++++o.")
_MOST_CLASSES = 6  # in the key
_CHART_LABEL = 5  # columns


def panel(screen: Screen, player: Player, drawing: Drawing) -> list[str]:
    """Return the key at the top and the run's progress at the bottom, in the screen's height."""
    key = _key(screen, player.board, drawing)
    progress = _progress(screen, player.timeline) if player.timeline else []
    room = max(screen.height - len(progress), 0)
    return [*[*key, *[""] * room][:room], *progress]


def _key(screen: Screen, board: Board, drawing: Drawing) -> list[str]:
    classes = list(class_key(drawing, screen.width - 4).values())
    if len(classes) > _MOST_CLASSES:
        classes[_MOST_CLASSES - 1 :] = [f"and {len(classes) - _MOST_CLASSES + 1} more"]
    lines = [*screen.fill(classes, "  "), *screen.fill(mark_key(drawing), "  ")]
    lines += screen.fill((pen_chip(screen, pen, text) for pen, text in drawing.figure.sum_key), " ")
    if board.is_editable:
        offers = zip(("click adds", "right click"), board.classes, strict=False)
        lines[:0] = [screen.shorten(f"{button} {name}", screen.width) for button, name in offers]
    return lines


def standing(screen: Screen, run: Run | None) -> list[str]:
    """Return the verdict on the weights as they stand."""
    return (
        screen.wrap(verdicts.standing(screen, run.verdict_at(run.state), run.model_at(run.state)))
        if run
        else []
    )


def _progress(screen: Screen, timeline: Timeline) -> list[str]:
    lines = [*screen.wrap(*timeline.repeats), *standing(screen, timeline.run)]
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
        lines.append(
            f"{label:>{_CHART_LABEL - 1}} {screen.paint(row, colour if counts[-1] else GREEN, bold=True)}"
        )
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
