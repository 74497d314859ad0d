"""What is said in words about data, models and runs."""

from collections.abc import Iterator

import numpy as np

from perceptron_repl.data import words
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.errors import counted, listing
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS
from perceptron_repl.learn.model import Model, Outcome, Verdict
from perceptron_repl.learn.run import Run
from perceptron_repl.view.text import BLUE, GREEN, ORANGE, Screen, number, pad, percent, total, vector, width

_MOST_CELLS_SHOWN = 200_000
_DIGITS = 10  # enough to compare with an answer sheet


def summary(data: Dataset, lead: str) -> list[str]:
    schema = data.schema
    counts = [f"{name} ({count:,})" for name, count in data.counts.items()]
    classes = " and ".join(counts) if len(counts) == 2 else listing(counts)
    features = listing(schema.features, 12) if len(schema.features) <= 12 else listing(schema.features, 3)
    lines = [f"{lead}: {counted(len(data), 'row')}, features {features}; classes {classes}."]
    choices, (negative, positive) = list(data.notes), schema.sides
    if len(counts) > 2:
        pair = words.quoted(",".join(schema.classes[:2]))
        choices.append(
            f"Training {positive} against the rest ({negative}); "
            f"to change that, load with `--positive CLASS` or `--classes {pair}`."
        )
    elif len(counts) == 2 and (negative, positive) not in (("-1", "+1"), ("-1", "1")):
        choices.append(f"The positive class is {positive}.")
    return [*lines, " ".join(choices)] if choices else lines


def first_rows(screen: Screen, data: Dataset, most: int | None) -> list[str]:
    usual = 16 if len(data) <= 16 else 8
    shown = min(len(data), usual if most is None else most, _MOST_CELLS_SHOWN // data.x.shape[1])
    rows = [["row", *data.schema.features, data.schema.label]]
    for row in range(shown):
        rows.append(
            [
                str(row + 1),
                *(number(value, _DIGITS) for value in data.x[row]),
                data.schema.classes[data.codes[row]],
            ]
        )
    more = (
        [f"... and {counted(len(data) - shown, 'more row')}; `data N` shows N"] if shown < len(data) else []
    )
    return screen.table(rows, keep_last=1) + more


def settings_of(run: Run) -> str:
    return run.settings._replace(seed=run.seed).typed("order", "rate")


def answer(screen: Screen, model: Model, sign: int, score: float) -> str:
    name = screen.paint(model.schema.side(sign), BLUE if sign > 0 else ORANGE, bold=True)
    return f"{name}  score {number(score)}" + ("" if score else "  (on the line)")


def predictions(screen: Screen, labels: list[str | None], scores: Floats) -> Iterator[str]:
    names = {label: screen.spell(label or "(missing)") for label in {*labels, "predicted"}}
    size, digits = max(map(width, names.values())), max(3, len(str(len(labels))))
    names = {label: pad(name, size, left=True) for label, name in names.items()}
    yield screen.paint(f"{'row':>{digits}}  {names['predicted']}  score", bold=True)
    for piece in pieces(len(labels), 4):
        rows = zip(range(1, len(labels) + 1)[piece], labels[piece], scores[piece].tolist(), strict=True)
        lines = (
            f"{row:{digits}}  {names[label]}  {number(score) if label else ''}" for row, label, score in rows
        )
        yield "\n".join(map(str.rstrip, lines))


def standing(screen: Screen, verdict: Verdict) -> str:
    if verdict.separated:
        rows = f"all {verdict.rows:,} rows are" if verdict.rows > 1 else "the one row is"
        return f"{screen.paint('Separated', GREEN, bold=True)}: {rows} right."
    text = (
        f"{verdict.wrong:,} of {counted(verdict.rows, 'row')} {'is' if verdict.wrong == 1 else 'are'} wrong"
    )
    if tied := verdict.mistakes - verdict.wrong:
        on_line = f"{tied:,} {'is' if tied == 1 else 'are'} on the line"
        text = f"{text}, and {on_line}" if verdict.wrong else f"no row is wrong, but {on_line}"
    return f"{screen.paint('Not separated', ORANGE, bold=True)}: {text}."


def verdict(screen: Screen, outcome: Outcome) -> list[str]:
    kept = "" if outcome.settings.keep == "last" else f", {outcome.settings.keep} kept"
    counts = f"{counted(outcome.steps, 'step')}, {counted(outcome.updates, 'update')}"
    sentences = f"{counts}, seed {outcome.settings.seed}{kept}.", standing(screen, outcome.verdict)
    return screen.wrap(*screen.fill(sentences, " ")) if screen.wraps else [" ".join(sentences)]


def _is_badly_scaled(data: Dataset) -> bool:
    least, most = data.extent
    ranges = (most - least)[most > least]
    return bool(len(ranges) and max(np.abs(least).max(), np.abs(most).max(), 1) > 15 * ranges.min())


def flat_name(data: Dataset) -> str:
    return "line" if data.x.shape[1] <= 2 else "hyperplane"


def beyond_lines(data: Dataset) -> str:
    """What to try on data that is not separable."""
    if len(data) > MAX_DUAL_ROWS:
        return "Try `fit`."
    return f"Try `fit`, or a kernel: `train --kernel rbf{' --scale' * _is_badly_scaled(data)}`."


def advice(run: Run, separable: bool | None) -> str:
    """Why a run has not separated the data, and what to try."""
    settings, data = run.settings, run.data
    rescale = _is_badly_scaled(data) and not settings.scale
    if not isinstance(settings.order, str) and run.is_settled(run.state) and settings.keep == "last":
        return "The rows in --order are all right, so no update is left. Add the others to it."
    if run.problem.curved:
        bend = "--degree" if settings.kernel == "poly" else "--gamma"
        return (
            f"`train` goes on; {'--scale or ' if rescale else ''}a larger {bend} lets the curve fit closer."
        )
    flat = flat_name(data)
    if separable is False:
        if settings.keep != "last":
            return f"No {flat} can separate this data, so some rows must be wrong."
        return f"No {flat} can separate this data. {beyond_lines(data)}"
    if settings.keep == "average":
        return "An average trades a few training rows for steadier predictions."
    if separable and rescale:
        return "The data is separable, but badly scaled: `train --scale` gets there sooner."
    if separable:
        return "The data is separable, so keep going: `train` runs until it is separated."
    return f"Try `fit`{' or `train --scale`' if rescale else ''}; `check` tells if any {flat} can do it."


def model(screen: Screen, outcome: Outcome, gram: Floats | None) -> list[str]:
    kept = outcome.model
    names, (negative, positive) = kept.schema.features, kept.schema.sides
    if kept.curve:
        lines = [
            f"score = sum of alpha*y*K(x, z) over {counted(len(kept.weights), 'row')} z, plus b",
            f"K(x, z) = {kept.curve.kernel}, b = {number(kept.bias, _DIGITS)}",
        ]
    else:
        terms = [(weight, f"*{name}") for weight, name in zip(kept.weights, names, strict=True)]
        lines = [f"score = {total([*terms, (kept.bias, '')], _DIGITS)}", *_shape(kept)]
    above = "of 0 or more" if kept.tie > 0 else "above 0"
    lines.append(f"A score {above} predicts {positive}; any other predicts {negative}.")
    if outcome.alpha is not None:
        lines.append(_alpha(outcome.alpha))
    lines = screen.wrap(*lines)
    if gram is not None:
        rows = [[str(place + 1), *map(number, row)] for place, row in enumerate(gram)]
        lines += screen.table([["Gram", *(row[0] for row in rows)], *rows], keep_last=1)
    return lines + screen.wrap(
        f"Settings: {outcome.settings.typed('order', 'rate', 'tie')}", *verdict(screen, outcome)
    )


def _alpha(alpha: Floats) -> str:
    if len(alpha) <= 20:
        return f"alpha = {vector(alpha, len(alpha), _DIGITS)}"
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
        return [f"{shape} {names[0]} = {number(-kept.bias / weights[0], _DIGITS)}"]
    slope, intercept = -weights[0] / weights[1], -kept.bias / weights[1]
    line = total([(slope, f"*{names[0]}"), (intercept, "")])
    return [f"The line is {names[1]} = {line}: slope {number(slope)}, intercept {number(intercept)}."]


def accuracy(screen: Screen, data: Dataset, predicted: Ints) -> list[str]:
    right, sides = int(np.count_nonzero(predicted == data.y)), data.schema.sides
    counts = np.bincount(2 * (data.y > 0) + (predicted > 0), minlength=4).reshape(2, 2)
    rows = [[f"truly {sides[side]}", *(f"{count:,}" for count in counts[side, ::-1])] for side in (1, 0)]
    text = f"Accuracy on {data.name}: {percent(right / len(data))}, {right:,} of {counted(len(data), 'row')}."
    table = screen.table([["", *(f"predicted {name}" for name in sides[::-1])], *rows], left=1)
    return screen.wrap(text, baseline(data)) + table


def cross_validation(data: Dataset, share: float | None) -> list[str]:
    if share is None:
        return ["A class has under two rows, too few to cross-validate.", baseline(data)]
    lines = [f"Cross-validated accuracy, on rows left out of training: {percent(share)}.", baseline(data)]
    if share <= data.baseline + (1 - data.baseline) / 20:
        lines.append("So it is hardly better than a guess. Other features or a kernel may help.")
    return lines


def baseline(data: Dataset) -> str:
    commoner = data.schema.side(int(data.y.sum()))
    return f"Baseline: always answering {commoner}, the majority class, gets {percent(data.baseline)}."
