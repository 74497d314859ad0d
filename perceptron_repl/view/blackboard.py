"""One step of a run, worked out as one would write it on a blackboard."""

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.learn.rule import State
from perceptron_repl.learn.run import Run, Steps
from perceptron_repl.view.plot.scatter import Scene
from perceptron_repl.view.text import Screen, number, total, vector, width


def lesson(screen: Screen, run: Run, lead: str = "Step") -> tuple[list[str], Scene]:
    """The arithmetic of the step that the run stands at, and what to plot for it."""
    after, data = run.state, run.data
    if not after.step:
        lines = screen.wrap(f"{lead} 0, the start: no row has been visited yet.")
        return lines, Scene(data, run.model_at(after))
    before = run.state_at(after.step - 1)
    step = next(run.replay(before.step, after.step))
    update = f", update {after.updates:,}" if step.updated[0] else ""
    title = screen.paint(f"{lead} {after.step:,}{update}", bold=True)
    for most in range(8, 0, -1):  # as many terms as fit
        lines = _workings(run, before, step, title, most)
        if max(map(width, lines)) <= screen.width:
            break
    was = run.model_at(before) if step.updated[0] else None
    return screen.wrap(*lines), Scene(data, run.model_at(after), before=was, picked=int(step.row[0]))


def _workings(run: Run, before: State, step: Steps, title: str, most: int) -> list[str]:
    row, score = int(step.row[0]), float(step.score[0])
    label = int(run.data.y[row])
    name = run.data.schema.side(label)
    y = f"y = {label:+}" + ("" if name == f"{label:+}" else f" ({name})")
    point = _brief(run.problem.points[row], most) + " scaled" * run.settings.scale
    formula = "sum of alpha*y*K + b = " * run.problem.dual
    products = _products(*_factors(run, before, row), _bias(run, before), most)
    lines = [
        f"{title}: row {row + 1} is x = {point}, {y}.",
        f"  score = {formula}{products} = {number(score)}",
    ]
    reading = f"That predicts {step.predicted[0]:+}" if score else "That is on the line"
    if not step.updated[0]:
        return [*lines, f"  {reading}, which is right{'' if score else ' by --tie'}: no update."]
    bias, weights = _update(run, before, run.state, row, most)
    return [*lines, f"  {reading}: a mistake. So {bias}, and", f"  {weights}"]


def _brief(values: Floats, most: int) -> str:
    return vector(values, most, digits=6 if len(values) <= 2 else 4)


def _weights(run: Run, state: State) -> Floats:
    """In the units that the rule works in: with --scale, the scaled ones."""
    if run.settings.scale:
        return (state.weights[:-1] * run.settings.rate).round(12 - int(np.log10(run.settings.rate)))
    return run.problem.line(state.weights)[:-1]


def _bias(run: Run, state: State) -> float:
    if run.problem.dual or run.settings.scale:
        return float(run.problem.bias(state.weights))
    return float(run.problem.line(state.weights)[-1])


def _factors(run: Run, state: State, row: int) -> tuple[Floats, Floats]:
    """The two lists whose products add up to the score, less the bias."""
    if not run.problem.dual:
        return _weights(run, state), run.problem.points[row]
    pulls = run.problem.alpha(state.weights) * run.data.y
    used = np.flatnonzero(pulls) if pulls.any() else np.array([row])
    return pulls[used], run.problem.task.rows[row, used]


def _products(factors: Floats, values: Floats, bias: float, most: int) -> str:
    terms = [
        (factor, f"*({number(value)})" if value < 0 else f"*{number(value)}")
        for factor, value in zip(factors[:most], values, strict=False)
    ]
    if len(factors) > most:
        terms[-1] = terms[-1][0], terms[-1][1] + " + ..."
    return total([*terms, (bias, "")])


def _update(run: Run, before: State, after: State, row: int, most: int) -> tuple[str, str]:
    rate = run.settings.rate
    sign = "+" if run.data.y[row] > 0 else "-"
    bias = f"b = {number(_bias(run, before))} {sign} {number(rate)} = {number(_bias(run, after))}"
    if run.problem.dual:
        old, new = (number(run.problem.alpha(state.weights)[row]) for state in (before, after))
        return bias, f"alpha{row + 1} = {old} + {number(rate)} = {new}"
    old, point, new = (
        _brief(values, most)
        for values in (_weights(run, before), run.problem.points[row], _weights(run, after))
    )
    return bias, f"w = {old} {sign} {number(rate)}*{point} = {new}"
