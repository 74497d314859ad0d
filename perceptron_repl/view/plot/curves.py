"""Plots of how a run went, and the histogram of many runs."""

from collections.abc import Sequence

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.history import sampled_states
from perceptron_repl.learn.run import Run
from perceptron_repl.view.plot import palette
from perceptron_repl.view.plot.axes import Axis, around, round_numbers
from perceptron_repl.view.plot.figure import Figure, Stroke
from perceptron_repl.view.plot.palette import Pen
from perceptron_repl.view.text import BLUE, Screen

_SAMPLES = 150
_COLOURS = palette.BLUE, palette.ORANGE, palette.PURPLE, palette.TEAL, palette.GREEN, palette.SLATE
_BARS = 10


def _stairs(steps: Floats, values: Sequence[float] | Floats, pen: Pen, label: str = "") -> Stroke:
    """Each value holds until the next step given."""
    return Stroke(steps.repeat(2)[1:], np.repeat(values, 2)[:-1].astype(float), pen, label)


def _step_axis(steps: Floats) -> Axis:
    return Axis("step", 0, max(steps[-1], 1) * 1.02, whole=True)


def errors(run: Run) -> tuple[Figure, ...]:
    """Two frames, since one count only rises and the other need not fall."""
    found = [
        (state.step, run.verdict_at(state).wrong, state.updates) for state in sampled_states(run, _SAMPLES)
    ]
    steps, wrong, updates = np.array(found, float).T
    return tuple(
        Figure(
            _step_axis(steps),
            Axis(name, 0, max(*counts, 1) * 1.1, whole=True),
            strokes=[_stairs(steps, counts, Pen(colour, "*"))],
        )
        for name, colour, counts in (
            ("rows wrong at that step", palette.RED, wrong),
            ("updates made so far", palette.BLUE, updates),
        )
    )


def weights(run: Run) -> tuple[Figure, ...]:
    if run.settings.is_curved:
        raise PerceptronError(
            "A curved kernel has no weights to plot. `model` shows alpha; try `plot errors`."
        )
    states, schema = list(sampled_states(run, _SAMPLES)), run.form.schema
    steps = np.array([state.step for state in states], float)
    last = np.asarray(run.model_at(run.state).planes)
    names, sizes = [*schema.encoder.terms, "bias"], np.abs(last)
    if len(last) == 1:
        sizes[0, -1] = np.inf  # the one bias always shows
    shown = np.sort(np.argsort(-sizes.ravel())[: len(_COLOURS)])
    values = np.array([np.take(np.asarray(run.model_at(state).planes), shown) for state in states])
    strokes, key = [], []
    for order, (owner, term) in enumerate(divmod(place, len(names)) for place in shown):
        pen = Pen(_COLOURS[order], str(order + 1))
        strokes.append(_stairs(steps, values[:, order], pen, pen.ascii))
        key.append((pen, names[term] + f" of {schema.answers[owner]}" * (len(last) > 1)))
    title = "weights" if len(shown) == last.size else "the largest weights"
    return (Figure(_step_axis(steps), around(title, values.min(), values.max()), strokes=strokes, key=key),)


def histogram(screen: Screen, values: Floats, name: str = "updates") -> list[str]:
    """Of whole numbers, or of shares. A long tail is gathered in the last bar, or it would crush the rest."""
    values = np.asarray(values, float)
    is_whole = bool((values % 1 == 0).all())
    low, high = values.min(), np.sort(values)[int(0.98 * len(values))]
    size = next(round_numbers(max((high - low) / _BARS, 1 if is_whole else 0.001)))
    bins = np.floor(values / size + 1e-9).astype(int)
    first, last = bins.min(), int(high / size + 1e-9)
    counts = np.bincount(np.minimum(bins, last + 1) - first)
    starts = (first + np.arange(len(counts))) * size
    ends = starts + size - is_whole
    if len(counts) > last - first + 1:
        ends[-1] = values.max()
    spans = (
        "-".join(dict.fromkeys(number(edge) if is_whole else number(100 * edge, 3) for edge in edges))
        + "%" * (not is_whole)
        for edges in zip(starts, ends, strict=True)
    )
    heading, *lines = screen.table([(name, "runs"), *zip(spans, map(str, counts), strict=True)])
    room = screen.width - len(lines[0]) - 3
    bars = (("#" if screen.ascii else "█") * -(-count * room // counts.max()) for count in counts)
    return [
        heading,
        *(f"{line}  {screen.paint(bar, BLUE)}".rstrip() for line, bar in zip(lines, bars, strict=True)),
    ]
