"""The text beside the playground's plot: the arithmetic, the weights, the wrong rows and the last updates."""

import math

from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.playground.timeline import Timeline
from perceptron_repl.view import verdicts
from perceptron_repl.view.blackboard import workings
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.log import last_updates
from perceptron_repl.view.text import Screen

_BARS, _ASCII_BARS = " ▁▂▃▄▅▆▇█", " ...:::##"
_SOFT_RED = 167
_ARITHMETIC_LINES = 4  # of an update between two classes
_MOST_UPDATES = 20
_WELCOME = (
    "Click to add a row. A right click adds one of the other class.",
    "Or move the cursor with w a s d, press Enter to add a row, and c to change the class.",
)


class Panel:
    """Each part keeps the greatest height that it has had, so that nothing jumps from frame to frame."""

    def __init__(self) -> None:
        self._heights: dict[tuple[str, int], int] = {}

    def _steadied(self, part: str, screen: Screen, lines: list[str], least: int = 0) -> list[str]:
        height = max(len(lines), self._heights.get((part, screen.width), least))
        self._heights[part, screen.width] = height
        return [*lines, *[""] * (height - len(lines))]

    def arithmetic(self, screen: Screen, run: Run | None) -> list[str]:
        lines = workings(screen, run) if run else screen.wrap(*_WELCOME)
        return self._steadied("arithmetic", screen, lines, _ARITHMETIC_LINES)

    def progress(self, screen: Screen, timeline: Timeline, model: Model, height: int) -> list[str]:
        run, verdict = timeline.run, timeline.run.verdict_at(timeline.run.state)
        margin, is_roomy = len(str(verdict.rows)), height >= 14
        counts = timeline.wrong_so_far(screen.width - margin - 2, verdict.wrong)
        standing = [*weights_line(screen, model), *screen.wrap(verdicts.standing(screen, verdict, model))]
        lines = self._steadied("standing", screen, standing)
        if is_roomy:
            lines += [
                "",
                screen.paint("Wrong rows", bold=True),
                *_curve(screen, counts, margin, height // 6),
                "",
            ]
        else:
            lines += _curve(screen, counts, margin, 1)
        if height - len(lines) > 1:
            lines += last_updates(screen, run, min(height - len(lines) - 1, _MOST_UPDATES))
        return lines


def _curve(screen: Screen, counts: list[int], margin: int, height: int) -> list[str]:
    """Bars, with the greatest count beside the top of them."""
    bars, top = _ASCII_BARS if screen.ascii else _BARS, max(*counts, 1)
    eighths = [math.ceil(8 * height * count / top) for count in counts]
    lines = []
    for level in reversed(range(height)):
        label = top if level == height - 1 else 0 if level == 0 else ""
        row = "".join(bars[min(max(each - 8 * level, 0), 8)] for each in eighths)
        lines.append(f"{label:>{margin}} {screen.paint(row, _SOFT_RED)}")
    return lines
