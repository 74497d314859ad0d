"""Plots of how a run went, and the histogram of many runs."""

from collections.abc import Sequence

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.rule import State
from perceptron_repl.learn.run import Run
from perceptron_repl.view.plot.axes import Axis, around
from perceptron_repl.view.plot.canvas import DOTS_ACROSS, DOTS_UP, Canvas, Mark
from perceptron_repl.view.text import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, TEAL, Screen

_SAMPLES = 150
_COLOURS = (BLUE, ORANGE, PURPLE, TEAL, GREY, GREEN)


def _states(run: Run) -> list[State]:
    """At every update or, of a long run, at evenly spaced steps."""
    now = run.state
    if now.updates <= _SAMPLES:
        counts = progress.each("Replaying", range(now.updates + 1))
        return [*(run.state_at(updates=count) for count in counts), now]
    parts = progress.each("Replaying", range(_SAMPLES + 1))
    return [run.state_at(now.step * part // _SAMPLES) for part in parts]


def _chart(
    screen: Screen, y: Axis, steps: Floats, series: Sequence[tuple[str, int, Floats]], lines: int
) -> list[str]:
    """Each series holds its value until the next step given. Several are told apart by number too."""
    marks = [Mark("⠒⠒", "*", colour) for _, colour, _ in series]
    tags = [Mark(str(place + 1), str(place + 1), mark.colour) for place, mark in enumerate(marks)]
    if len(series) > 1 and screen.ascii:
        marks = tags
    key = [
        f"{tag.shown(screen)} {screen.shorten(name, 20)}"
        for tag, (name, _, _) in zip(tags, series, strict=True)
    ]
    key = key if len(series) > 1 else []
    canvas = Canvas(screen, Axis("step", 0, max(steps[-1], 1), whole=True), y, key, lines)
    across, up = canvas.columns * DOTS_ACROSS, canvas.rows * DOTS_UP
    current = np.searchsorted(steps, np.linspace(0, canvas.x.high, across), "right") - 1
    heights = [y.to_cells(values[current], up).astype(int) for _, _, values in series]
    for mark, height in zip(marks, heights, strict=True):
        before, rows = np.append(height[0], height[:-1]), np.arange(up)[:, None]
        canvas.stroke((np.minimum(before, height) <= rows) & (rows <= np.maximum(before, height)), mark)
    for place, (tag, height) in enumerate(zip(tags[: len(key)], heights, strict=False)):
        cells, column = np.zeros((canvas.rows, canvas.columns), bool), max(0, canvas.columns - 1 - 2 * place)
        cells[height[column * DOTS_ACROSS] // DOTS_UP, column] = True
        canvas.mark(cells, tag)
    return canvas.render()


def errors(screen: Screen, run: Run, lines: int) -> list[str]:
    states = _states(run)
    steps = np.array([state.step for state in states], float)
    wrong = np.array(
        [run.model_at(state).judge(run.data).wrong for state in progress.each("Scoring", states)]
    )
    updates = np.array([state.updates for state in states])
    # Two frames, since one count only rises and the other need not fall.
    drawn = []
    for name, colour, counts in (
        ("rows wrong at that step", RED, wrong),
        ("updates made so far", BLUE, updates),
    ):
        y = around(name, 0, max(counts.max(), 1), whole=True)
        drawn += _chart(screen, y, steps, [(name, colour, counts)], lines // 2)
    return drawn


def weights(screen: Screen, run: Run, lines: int) -> list[str]:
    if run.problem.curved:
        raise PerceptronError(
            "A curved kernel has no weights to plot. `model` shows alpha; try `plot errors`."
        )
    states = _states(run)
    values = np.array([run.problem.line(state.weights) for state in states])
    names = [*run.data.schema.features, "bias"]
    shown = [*sorted(np.argsort(-np.abs(values[-1, :-1]))[: len(_COLOURS) - 1]), -1]
    series = [
        (names[place], colour, values[:, place]) for place, colour in zip(shown, _COLOURS, strict=False)
    ]
    title = "weights" if len(shown) == len(names) else f"the {len(shown) - 1} largest weights"
    y = around(title, values[:, shown].min(), values[:, shown].max())
    return _chart(screen, y, np.array([state.step for state in states], float), series, lines)


def histogram(screen: Screen, values: Floats) -> list[str]:
    """Of whole numbers. A long tail is gathered in the last bar, or it would crush the rest."""
    low, high = values.min(), np.sort(values)[int(0.98 * len(values))]
    ticks = Axis("updates", low, high + 1, whole=True).ticks(10)
    size = int(ticks[1][0] - ticks[0][0])
    first, last = int(low // size), int(high // size)
    counts = np.bincount(np.minimum(values // size, last + 1).astype(int) - first)
    starts = [(first + place) * size for place in range(len(counts))]
    names = [f"{start}-{start + size - 1}" if size > 1 else str(start) for start in starts]
    if len(counts) > last - first + 1:
        names[-1] = f"{starts[-1]}-{values.max():.0f}"
    lines = screen.table([("updates", "runs"), *zip(names, map(str, counts), strict=True)])
    room = screen.width - len(lines[1]) - 3
    bars = (("#" if screen.ascii else "█") * -(-count * room // counts.max()) for count in counts)
    return [
        lines[0],
        *(f"{line}  {screen.paint(bar, BLUE)}".rstrip() for line, bar in zip(lines[1:], bars, strict=True)),
    ]
