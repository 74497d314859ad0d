"""A model's answers, and how good they are."""

from collections.abc import Iterator

import numpy as np

from perceptron_repl.data import query
from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.confusion import Confusion
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.reasons import Reasons
from perceptron_repl.view.text import BLUE, ORANGE, Screen, pad, percent, width
from perceptron_repl.wording import counted, listing

_MOST_REASONS_EACH_WAY = 5


def answer(screen: Screen, model: Model, point: Floats, fractions: bool) -> str:
    (code,), (score,) = model.answer(point[None])
    names, fractions = model.schema.answers, fractions or model.in_fractions
    if len(names) == 2:
        name = screen.paint(names[code], BLUE if code else ORANGE, bold=True)
        return f"{name}  score {number(score, 6, fractions)}" + ("" if score else "  (on the line)")
    scores = model.class_scores(point[None])[0]
    others = [place for place in np.argsort(-scores, kind="stable") if place != code][:2]
    runners_up = ", ".join(f"{names[place]} {number(scores[place], 6, fractions)}" for place in others)
    return f"{screen.paint(names[code], bold=True)}  score {number(score, 6, fractions)}  (then {runners_up})"


def why(screen: Screen, model: Model, point: tuple[float, ...], found: Reasons) -> list[str]:
    schema, effects = model.schema, found.effects
    towards, against = schema.answers[found.towards], schema.answers[found.against]
    by_size = np.argsort(-np.abs(effects), kind="stable").tolist()
    each_way = ([at for at in by_size if sign * effects[at] > 0][:_MOST_REASONS_EACH_WAY] for sign in (1, -1))
    chosen = {feature for features in each_way for feature in features}
    shown, values = [feature for feature in by_size if feature in chosen], query.show(point, schema.encoder)
    measure = "score" if len(schema.answers) == 2 else f"lead of {towards} over {against}"
    lead = f"For the average row, the {measure} is {number(found.average, 4)}."
    if not shown:
        return screen.wrap(f"{lead} No feature of this query moved it.")
    rows = [
        (
            screen.shorten(schema.features[at], 24),
            screen.shorten(values[at], 16),
            screen.shorten(towards if effects[at] > 0 else against, 16),
            ("+" if effects[at] > 0 else "") + number(effects[at], 4),
        )
        for at in shown
    ]
    head, *lines = screen.table([("feature", "value", "towards", "effect"), *rows], left=3)
    room, block = min(screen.width - width(head) - 3, 20), "#" if screen.ascii else "█"
    bars = (block * round(room * abs(effects[at] / effects[shown[0]])) for at in shown)
    painted = (
        screen.paint(bar, BLUE if effects[at] > 0 else ORANGE) for at, bar in zip(shown, bars, strict=True)
    )
    table = [f"{line}  {bar}".rstrip() for line, bar in zip(lines, painted, strict=True)]
    return [*screen.wrap(f"{lead} These moved it most:"), head, *table]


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


def accuracy(screen: Screen, name: str, counts: Confusion) -> list[str]:
    right = f"{counts.rows - counts.wrong:,} of {counted(counts.rows, 'row')}"
    lines = screen.wrap(f"Accuracy on {name}: {percent(counts.accuracy)}, {right}.", baseline(counts))
    is_two_sided, shares = len(counts.answers) == 2, counts.recall
    order = [1, 0] if is_two_sided else list(range(len(counts.answers)))
    names = [counts.answers[place] for place in order]
    room = max((screen.width - 30) // len(names) - 2, 3)
    heads = [f"predicted {name}" if is_two_sided else screen.shorten(name, room) for name in names]
    rows = [
        [
            f"truly {screen.shorten(name, 16)}",
            percent(shares[name]) if name in shares else "",
            *map("{:,}".format, row),
        ]
        for name, row in zip(names, counts.counts[np.ix_(order, order)].tolist(), strict=True)
    ]
    grid = screen.table([["" if is_two_sided else "predicted:", "recall", *heads], *rows], left=1)
    return lines + (grid if is_two_sided or width(grid[0]) <= screen.width else _by_class(screen, counts))


def _by_class(screen: Screen, counts: Confusion) -> list[str]:
    rows, names = [["class", "mostly mistaken for", "rows", "recall"]], counts.answers
    for name, share in counts.recall.items():
        line = counts.counts[names.index(name)]
        wrong = np.where(np.array(names) == name, 0, line)
        taken_for = f"{screen.shorten(names[wrong.argmax()], 20)} ({wrong.max():,})" if wrong.any() else ""
        rows.append([screen.shorten(name, 20), taken_for, f"{line.sum():,}", percent(share)])
    return screen.table(rows, left=2)


def recall(counts: Confusion) -> str:
    shares = sorted(counts.recall.items(), key=lambda item: item[1] * (len(counts.recall) > 8))
    return f"Recall: {listing(f'{percent(share)} of {name}' for name, share in shares)}."


def baseline(counts: Confusion) -> str:
    return (
        f"Baseline: always answering {counts.commonest}, the majority class, gets {percent(counts.baseline)}."
    )
