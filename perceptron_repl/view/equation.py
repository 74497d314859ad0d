"""A model written out, to compare with one worked by hand."""

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.learn.model import Model, Outcome
from perceptron_repl.view.text import (
    FULL_DIGITS,
    Screen,
    number,
    total,
    vector,
)
from perceptron_repl.view.verdicts import verdict
from perceptron_repl.wording import counted, listing


def written_out(screen: Screen, outcome: Outcome, gram: Floats | None) -> list[str]:
    kept = outcome.model
    names, (negative, positive) = kept.schema.features, kept.schema.sides
    if kept.curve:
        lines = [
            f"score = sum of alpha*y*K(x, z) over {counted(len(kept.weights), 'row')} z, plus b",
            f"K(x, z) = {kept.curve.kernel}, b = {number(kept.bias, FULL_DIGITS)}",
        ]
    else:
        terms = [(weight, f"*{name}") for weight, name in zip(kept.weights, names, strict=True)]
        lines = [f"score = {total([*terms, (kept.bias, '')], FULL_DIGITS)}", *_shape(kept)]
    above = "of 0 or more" if kept.tie > 0 else "above 0"
    lines.append(f"A score {above} predicts {positive}; any other predicts {negative}.")
    if outcome.alpha is not None:
        lines.append(_alpha(outcome.alpha))
    lines = screen.wrap(*lines)
    if gram is not None:
        rows = [[str(place + 1), *map(number, row)] for place, row in enumerate(gram)]
        lines += screen.table([["Gram", *(row[0] for row in rows)], *rows], keep_last=1)
    settings = outcome.settings.typed("order", "rate", "tie")
    return lines + screen.wrap(f"Settings: {settings}", *verdict(screen, outcome))


def _alpha(alpha: Floats) -> str:
    if len(alpha) <= 20:
        return f"alpha = {vector(alpha, len(alpha), FULL_DIGITS)}"
    used = [f"row {row + 1}: {number(alpha[row])}" for row in np.flatnonzero(alpha)]
    return f"alpha is 0 but for {listing(used, 20)}" if used else "alpha is 0 for every row"


def _shape(kept: Model) -> list[str]:
    """The boundary as one meets it at school, where it has such a form."""
    names, weights = kept.schema.features, kept.weights.tolist()
    if len(names) > 2:
        return []
    if not any(weights):
        return ["There is no line: the weights are 0."]
    if len(names) == 1 or not weights[1]:
        shape = "The boundary is at" if len(names) == 1 else "The line is vertical:"
        return [f"{shape} {names[0]} = {number(-kept.bias / weights[0], FULL_DIGITS)}"]
    slope, intercept = -weights[0] / weights[1], -kept.bias / weights[1]
    line = total([(slope, f"*{names[0]}"), (intercept, "")])
    return [f"The line is {names[1]} = {line}: slope {number(slope)}, intercept {number(intercept)}."]
