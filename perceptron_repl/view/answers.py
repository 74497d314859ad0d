"""A model's answers, and how good they are."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.evaluate import Evaluation
from perceptron_repl.learn.model import Prediction
from perceptron_repl.learn.reasons import Reasons
from perceptron_repl.view.text import BLUE, ORANGE, Screen, pad, percent, width
from perceptron_repl.wording import counted, listing

_MOST_REASONS_EACH_WAY = 5
_MOST_CLASSES_LISTED = 8


def answer(screen: Screen, names: tuple[str, ...], prediction: Prediction, fractions: bool) -> str:
    """Word the answer to one query: its class, how sure it is if that is known, and its score."""
    (code,), (scores,), probabilities = prediction
    colour = None if len(names) > 2 else BLUE if code else ORANGE
    parts = [
        screen.paint(names[code], colour, bold=True),
        f"score {number(prediction.score[0], 6, fractions)}",
    ]
    if probabilities is None:
        figures = [number(score, 6, fractions) for score in scores]
    else:
        figures = list(map(_chance, probabilities[0]))
        parts.insert(1, f"{figures[code]} sure")
    if len(names) > 2:
        others = [place for place in np.argsort(-scores, kind="stable") if place != code][:2]
        parts.append(f"(then {', '.join(f'{names[place]} {figures[place]}' for place in others)})")
    elif not scores[1]:
        parts.append("(on the line)")
    return "  ".join(parts)


def _chance(probability: float) -> str:
    """Write a probability as a percentage that is never 0 or 100."""
    return f"{probability:.0%}" if 0.01 <= probability <= 0.99 else percent(max(probability, 0.001))


def outside_range(encoder: Encoder, feature: int, what: str) -> str:
    """Say that a number is far from those in training. `what` follows its name."""
    assert encoder.typical
    low, high = (
        number(each[encoder.dense[feature]]) for each in (encoder.typical.lows, encoder.typical.highs)
    )
    return (
        f"{encoder.names[feature]}{what} far outside its range in training, {low} to {high}. Check its unit."
    )


def why(screen: Screen, names: tuple[str, ...], found: Reasons) -> list[str]:
    towards, against = names[found.towards], names[found.against]
    each_way = (
        [each for each in found.each if sign * each.effect > 0][:_MOST_REASONS_EACH_WAY] for sign in (1, -1)
    )
    shown = sorted(chain(*each_way), key=lambda each: -abs(each.effect))
    measure = "score" if len(names) == 2 else f"lead of {towards} over {against}"
    lead = f"For the average row, the {measure} is {number(found.average, 4)}."
    if not shown:
        return screen.wrap(f"{lead} No feature of this query moved it.")
    rows = [
        (
            screen.shorten(each.name, 24 if each.shown else 32),
            screen.shorten(each.shown, 16),
            screen.shorten(towards if each.effect > 0 else against, 16),
            ("+" if each.effect > 0 else "") + number(each.effect, 4),
        )
        for each in shown
    ]
    heads = "feature", "value" * any(each.shown for each in shown), "towards", "effect"
    head, *lines = screen.table([heads, *rows], left=3)
    room, block = min(screen.width - width(head) - 3, 20), "#" if screen.ascii else "█"
    painted = (
        screen.paint(
            block * round(room * abs(each.effect / shown[0].effect)), BLUE if each.effect > 0 else ORANGE
        )
        for each in shown
    )
    table = [f"{line}  {bar}".rstrip() for line, bar in zip(lines, painted, strict=True)]
    return [*screen.wrap(f"{lead} These moved it most:"), head, *table]


def predictions(
    screen: Screen, labels: list[str | None], scores: Floats, chances: Floats | None
) -> Iterator[str]:
    names = {label: screen.spell(label or "(missing)") for label in {*labels, "predicted"}}
    size, digits = max(map(width, names.values())), max(3, len(str(len(labels))))
    names = {label: pad(name, size, left=True) for label, name in names.items()}
    yield screen.paint(
        f"{'row':>{digits}}  {names['predicted']}  {' sure  ' * (chances is not None)}score", bold=True
    )
    for piece in pieces(len(labels), 4):
        figures = list(map(number, scores[piece].tolist()))
        if chances is not None:
            figures = [
                f"{_chance(each):>5}  {score}"
                for each, score in zip(chances[piece].tolist(), figures, strict=True)
            ]
        rows = zip(range(1, len(labels) + 1)[piece], labels[piece], figures, strict=True)
        yield "\n".join(
            f"{row:{digits}}  {names[label]}  {text if label else ''}".rstrip() for row, label, text in rows
        )


def accuracy(screen: Screen, name: str, counts: Evaluation) -> list[str]:
    right = f"{counts.rows - counts.wrong:,} of {counted(counts.rows, 'row')}"
    lines = screen.wrap(
        f"Accuracy on {name}: {percent(counts.accuracy)}, {right}.", baseline(counts), *auc(counts)
    )
    is_two_sided = len(counts.answers) == 2
    order = [1, 0] if is_two_sided else list(range(len(counts.answers)))
    names = [counts.answers[place] for place in order]
    room = max((screen.width - 41) // len(names) - 2, 3)
    heads = [f"predicted {name}" if is_two_sided else screen.shorten(name, room) for name in names]
    rows = [
        [
            f"truly {screen.shorten(name, 16)}",
            *_recall_and_precision(counts, name),
            *map("{:,}".format, row),
        ]
        for name, row in zip(names, counts.counts[np.ix_(order, order)].tolist(), strict=True)
    ]
    grid = screen.table(
        [["" if is_two_sided else "predicted:", "recall", "precision", *heads], *rows], left=1
    )
    return lines + (grid if is_two_sided or width(grid[0]) <= screen.width else _by_class(screen, counts))


def _by_class(screen: Screen, counts: Evaluation) -> list[str]:
    rows, names = [["class", "mostly mistaken for", "rows", "recall", "precision"]], counts.answers
    for name in counts.recall:
        line = counts.counts[names.index(name)]
        wrong = np.where(np.array(names) == name, 0, line)
        taken_for = f"{screen.shorten(names[wrong.argmax()], 20)} ({wrong.max():,})" if wrong.any() else ""
        rows.append(
            [screen.shorten(name, 20), taken_for, f"{line.sum():,}", *_recall_and_precision(counts, name)]
        )
    return screen.table(rows, left=2)


def _recall_and_precision(counts: Evaluation, name: str) -> list[str]:
    return [percent(each[name]) if name in each else "" for each in (counts.recall, counts.precision)]


def shares(title: str, by_class: dict[str, float]) -> str:
    """List a figure for each class or, of many, the lowest."""
    is_many = len(by_class) > _MOST_CLASSES_LISTED
    ordered = sorted(by_class.items(), key=lambda item: item[1] * is_many)
    figures = listing((f"{name} {percent(share)}" for name, share in ordered), 3 if is_many else len(ordered))
    return f"{title}{', lowest first' * is_many}: {figures}."


def auc(counts: Evaluation) -> list[str]:
    return (
        []
        if counts.auc is None
        else [f"AUC: {counts.auc:.3f}, where 0.5 is a guess and 1 is a perfect ranking."]
    )


def baseline(counts: Evaluation) -> str:
    return (
        f"Baseline: always answering {counts.commonest}, the majority class, gets {percent(counts.baseline)}."
    )
