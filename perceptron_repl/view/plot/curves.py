"""Plots of how a run went, of runs compared, and the histogram of many runs."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.numerals import number
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import history
from perceptron_repl.learn.loop import State
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.trials import Curve
from perceptron_repl.view.plot import palette
from perceptron_repl.view.plot.axes import Axis, around, round_numbers
from perceptron_repl.view.plot.figure import Figure, Stroke
from perceptron_repl.view.plot.palette import Pen
from perceptron_repl.view.text import BLUE, Screen

_FEW_EPOCHS = 5  # a shorter run is drawn from its start, and within its epochs too
_COLOURS = palette.BLUE, palette.ORANGE, palette.PURPLE, palette.TEAL, palette.GREEN, palette.SLATE
MOST_CURVES = 9  # each is marked with a digit
_BARS = 10
Measure: TypeAlias = Callable[[State], float]


def _figure(across: str, y: Axis, curves: dict[str, tuple[Floats, Floats]], *notes: str) -> Figure:
    """Draw named curves. Several are numbered along their way, so that they need no colour."""
    first: float = min(xs[0] for xs, _ in curves.values())
    span: float = max(xs[-1] for xs, _ in curves.values()) - first or 1
    x = Axis(across, first, first + 1.02 * span, whole=True)
    if len(curves) == 1:
        strokes = [Stroke(xs, ys, Pen(palette.BLUE, "*")) for xs, ys in curves.values()]
        return Figure(x, y, strokes=strokes, notes=notes)
    pens = [
        Pen(_COLOURS[place % len(_COLOURS)], str(place + 1), broken=place % 2 == 1)
        for place in range(len(curves))
    ]
    lines, marks = [], []
    for place, (pen, (xs, ys)) in enumerate(zip(pens, curves.values(), strict=True)):
        lines.append(Stroke(xs, ys, pen, pen.ascii))
        # Each curve's numbers stand at places of their own, in case curves run together.
        spots = first + span * (np.arange(3) + (place + 0.5) / len(curves)) / 3.2
        for spot in spots[spots < xs[-1]]:
            marks.append(Stroke(np.array([spot]), np.interp([spot], xs, ys), pen, pen.ascii))
    return Figure(x, y, strokes=lines + marks, key=list(zip(pens, curves, strict=True)), notes=notes)


def _from_zero(name: str, *heights: Floats, whole: bool = False) -> Axis:
    return Axis(name, 0, (float(np.concatenate(heights).max()) or 1) * 1.05, whole=whole)


def _stairs(xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Hold each value until the next place given."""
    return xs.repeat(2)[1:], ys.repeat(2)[:-1]


def _by_epoch(run: Run, measures: dict[str, Measure]) -> dict[str, tuple[Floats, Floats]]:
    """Return a curve for each measure of the run's states."""
    is_short = run.epoch_of(run.state.step) < _FEW_EPOCHS
    states = history.sampled_states(run) if is_short else history.sampled_epochs(run)
    points = [(state.step, *(measure(state) for measure in measures.values())) for state in states]
    steps, *columns = np.array(points, float).T
    epochs = steps / len(run.data)
    curves = (_stairs(epochs, ys) if is_short else (np.ceil(epochs), ys) for ys in columns)
    return dict(zip(measures, curves, strict=True))


def errors(run: Run) -> Figure:
    """Draw the kept model's training and test error and, if those are others, the latest weights' too."""
    rows, test, keep = len(run.data), run.data.test, run.settings.keep
    measures: dict[str, Measure] = {"training": lambda state: 100 * history.wrong_at(run, state) / rows}
    if test:
        measures["test"] = lambda state: 100 * (run.test_wrong_at(state) or 0) / len(test)
    if keep != "last":
        measures = {f"{name}, {keep}": measure for name, measure in measures.items()}
        measures["training, last"] = lambda state: (
            100 * run.form.model_and_verdict(state.weights)[1].wrong / rows
        )
    curves = _by_epoch(run, measures)
    name = "error (%)" if test else "training error (%)"
    return _figure("epoch", _from_zero(name, *(ys for _, ys in curves.values())), curves)


def updates(run: Run) -> Figure:
    if not run.state.step:
        raise PerceptronError("The run has taken no step, so there is no epoch to draw. `train` first.")
    points = [(run.epoch_of(state.step), state.updates) for state in history.sampled_epochs(run)]
    epochs, so_far = np.array([(0, 0), *points], float).T
    made = np.diff(so_far) / np.diff(epochs)
    is_thinned = len(made) < run.epoch_of(run.state.step)
    notes = [f"Past epoch {history.EPOCHS_IN_FULL}, a point is the mean of several epochs."] * is_thinned
    y = _from_zero("updates in the epoch", made, whole=True)
    return _figure("epoch", y, {"updates": (epochs[1:], made)}, *notes)


def _check_has_weights(run: Run) -> None:
    if run.settings.is_curved:
        raise PerceptronError("A curve has no weights to plot. `model` describes it; try `plot errors`.")


def norm(run: Run) -> Figure:
    _check_has_weights(run)
    curves = _by_epoch(run, {"norm": lambda state: history.norm(run.model_at(state)) or 0})
    return _figure("epoch", around("length of w", 0, curves["norm"][1].max()), curves)


def weights(run: Run) -> Figure:
    _check_has_weights(run)
    schema, last = run.form.schema, np.asarray(run.model_at(run.state).planes)
    names, sizes = [*schema.encoder.terms, "bias"], np.abs(last)
    if len(last) == 1:
        sizes[0, -1] = np.inf  # the one bias always shows
    shown = np.sort(np.argsort(-sizes.ravel())[: len(_COLOURS)])
    states = history.sampled_states(run)
    points = [(state.step, *np.asarray(run.model_at(state).planes).take(shown)) for state in states]
    steps, *columns = np.array(points).T
    curves = {}
    for (owner, term), values in zip((divmod(at, len(names)) for at in shown), columns, strict=True):
        name = names[term] + f" of {schema.answers[owner]}" * (len(last) > 1)
        curves[name + " " * (name in curves)] = _stairs(steps, values)  # a feature may be called bias
    title = "weights" if len(shown) == last.size else "the largest weights"
    return _figure("step", around(title, np.min(columns), np.max(columns)), curves)


def compared(name: str, curves: dict[str, Curve]) -> Figure:
    """Draw the error of each variant."""
    shown = {label: (epochs, 100 * errors) for label, (epochs, errors) in curves.items()}
    return _figure("epoch", _from_zero(f"{name} (%)", *(ys for _, ys in shown.values())), shown)


class Histogram(NamedTuple):
    """Runs counted by a whole number or a share. A long tail is gathered in the last bar."""

    name: str
    counts: Ints
    edges: Floats  # where each bar starts, and where the last would end
    greatest: float | None  # if the last bar is a tail
    is_whole: bool  # or else the values are percentages

    @classmethod
    def of(cls, name: str, values: Floats, is_whole: bool) -> "Histogram":
        values = values * (1 if is_whole else 100)
        low, high = values.min(), np.sort(values)[int(0.98 * len(values))]
        size = next(round_numbers(max((high - low) / _BARS, 1 if is_whole else 0.1)))
        bars = np.floor(values / size + 1e-9).astype(int)
        tail = int(high / size + 1e-9) + 1
        counts = np.bincount(np.minimum(bars, tail) - bars.min())
        edges = (bars.min() + np.arange(len(counts) + 1)) * size
        return cls(name, counts, edges, float(values.max()) if bars.max() >= tail else None, is_whole)

    @property
    def spans(self) -> list[str]:
        ends = self.edges[1:] - self.is_whole
        ends[-1] = self.greatest or ends[-1]
        digits, unit = (6, "") if self.is_whole else (3, "%")
        spans = zip(self.edges, ends, strict=False)
        return ["-".join(dict.fromkeys(number(edge, digits) for edge in span)) + unit for span in spans]

    def lines(self, screen: Screen) -> list[str]:
        counts = self.counts
        heading, *lines = screen.table([(self.name, "runs"), *zip(self.spans, map(str, counts), strict=True)])
        room = screen.width - len(lines[0]) - 3
        bars = (("#" if screen.ascii else "█") * -(-count * room // counts.max()) for count in counts)
        painted = (f"{line}  {screen.paint(bar, BLUE)}" for line, bar in zip(lines, bars, strict=True))
        return [heading, *map(str.rstrip, painted)]

    def figure(self) -> Figure:
        edges, pen = self.edges - self.is_whole / 2, Pen(palette.BLUE, "#")
        bars = [
            Stroke(edges[place : place + 2].repeat(2), np.array([0.0, count, count, 0.0]), pen)
            for place, count in enumerate(self.counts)
        ]
        x = Axis(self.name + " (%)" * (not self.is_whole), edges[0], edges[-1], whole=self.is_whole)
        notes = [f"The last bar holds all of {self.spans[-1]}."] if self.greatest else []
        return Figure(
            x.widened(0.05), _from_zero("runs", self.counts * 1.0, whole=True), strokes=bars, notes=notes
        )
