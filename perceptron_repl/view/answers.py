"""A model's answers, and how good they are."""

from collections.abc import Iterator

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.model import Model
from perceptron_repl.view.text import BLUE, ORANGE, Screen, number, pad, percent, width
from perceptron_repl.wording import counted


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
