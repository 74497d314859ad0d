"""The training log: which steps to show, and a table of them that fits the screen."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.learn.rule import State
from perceptron_repl.learn.run import Run, Steps
from perceptron_repl.view.text import ORANGE, Screen, number, pad, width

MOST_STEPS, MOST_UPDATES = 10_000, 50  # past these, only the ends are shown unless more is asked for
_AT_EACH_END = 8
_MOST_WEIGHTS_HELD = 1 << 24
_MOST_COLUMNS = 30  # more features or weights than this fit no screen


class Excerpt(NamedTuple):
    """Stretches of a run, each from after one step up to another."""

    run: Run
    spans: tuple[tuple[int, int], ...]
    updates_only: bool = False
    gap: str = ""  # says what lies between two spans

    def chunks(self, spans: slice = slice(None)) -> Iterator[Steps]:
        for after, last in self.spans[spans]:
            for steps in self.run.replay(after, last):
                if not self.updates_only or steps.updated.any():
                    yield steps.only_updates() if self.updates_only else steps


def steps_since(run: Run, first: int, abridge: bool) -> Excerpt:
    last = run.state.step
    if not abridge or last - first <= MOST_STEPS:
        return Excerpt(run, ((first, last),))
    gap = f"... {last - first - 2 * _AT_EACH_END:,} more steps; `log {first + 1} {last}` shows them all"
    return Excerpt(run, ((first, first + _AT_EACH_END), (last - _AT_EACH_END, last)), gap=gap)


def updates_since(run: Run, first: State, abridge: bool) -> Excerpt:
    last = run.state
    if not abridge or last.updates - first.updates <= MOST_UPDATES:
        return Excerpt(run, ((first.step, last.last_update),), updates_only=True)
    head, tail = (
        run.state_at(updates=count).step
        for count in (first.updates + _AT_EACH_END, last.updates - _AT_EACH_END)
    )
    hidden = last.updates - first.updates - 2 * _AT_EACH_END
    gap = f"... {hidden:,} more updates; `log {head + 1} {tail}` shows those steps"
    return Excerpt(run, ((first.step, head), (tail, last.last_update)), True, gap)


class _Style(NamedTuple):
    gap: int = 2
    terse: bool = False
    digits: int = 6
    features: bool = True
    weights: bool = True
    bare: bool = False


# From the fullest to the barest: the first that fits is used.
_STYLES = (
    _Style(),
    _Style(terse=True),
    _Style(1, True),
    _Style(1, True, 4),
    _Style(features=False),
    _Style(1, True, 4, features=False),
    _Style(features=False, weights=False),
    _Style(1, True, 4, False, False),
    _Style(1, True, 3, False, False, bare=True),
)


class _Column(NamedTuple):
    """Each distinct text is made once, which is most of what makes a long log fast."""

    head: str
    texts: list[str]
    picks: Ints  # for each line, a place in `texts`

    @property
    def size(self) -> int:
        texts = self.texts if len(self.texts) > 3 else [" " * width(text) for text in self.texts]
        return max(width(self.head), *map(len, texts))

    def cells(self, size: int) -> list[str]:
        few = len(self.texts) <= 3  # only these hold names, whose width is not their length
        padded = (
            [pad(text, size) for text in self.texts] if few else [text.rjust(size) for text in self.texts]
        )
        cells: list[str] = np.array(padded, object)[self.picks].tolist()
        return cells


def _numbers(head: str, values: Floats, digits: int) -> _Column:
    distinct, picks = np.unique(values, return_inverse=True)
    return _Column(head, [number(value, digits) for value in distinct.tolist()], picks)


def weight_columns(run: Run, steps: Steps, most: int | None = None) -> dict[str, Floats]:
    """The weights or alphas, and the bias, after each update."""
    problem = run.problem
    if not problem.dual:
        names = [f"w{place + 1}" for place in range(len(run.data.schema.features))]
        return dict(zip([*names, "b"], problem.line(steps.weights).T, strict=True))
    alpha, bias = problem.alpha(steps.weights), problem.bias(steps.weights)
    if most is None or len(run.data) <= most:
        return {f"alpha{row + 1}": values for row, values in enumerate(alpha.T)} | {"b": bias}
    return {"alpha[row]": alpha[np.arange(len(alpha)), steps.row[steps.updated]], "b": bias}


def _columns(screen: Screen, run: Run, steps: Steps, style: _Style) -> list[_Column]:
    schema, digits = run.data.schema, style.digits
    is_narrow = len(schema.features) <= _MOST_COLUMNS
    sides = [screen.shorten(name, 6 if style.bare else 16) for name in schema.sides]
    rows, row_picks = np.unique(steps.row, return_inverse=True)
    columns = [
        _Column("step", list(map(str, steps.step.tolist())), np.arange(len(steps.step))),
        _Column("row", list(map(str, (rows + 1).tolist())), row_picks),
    ]
    if style.features and is_narrow:
        for place, name in enumerate(schema.features):
            column = _numbers(
                f"x{place + 1}" if style.terse else screen.spell(name), run.data.x[rows, place], digits
            )
            columns.append(column._replace(picks=column.picks[row_picks]))
    if not style.bare:
        columns.append(_Column("label", sides, (run.data.y[steps.row] > 0).astype(int)))
    why = ["", "!", "!"] if style.bare else ["", "wrong", "tie" if style.terse else "on the line"]
    columns += [
        _numbers("score", steps.score, digits),
        _Column("pred" if style.terse else "predicted", sides, (steps.predicted > 0).astype(int)),
        _Column("" if style.bare else "update", why, steps.updated * (1 + (steps.score == 0))),
    ]
    if style.weights and (is_narrow or run.problem.dual):
        for name, values in weight_columns(run, steps, 4 if style.features else 0).items():
            column, picks = _numbers(name, values, digits), np.zeros(len(steps.step), int)
            picks[steps.updated] = column.picks + 1
            columns.append(_Column(name, ["", *column.texts], picks))
    return columns


def _first_lines(chunks: Iterator[Steps]) -> list[Steps]:
    """All of a log of ordinary length, or just past that much of a longer one."""
    taken, lines, weights = [], 0, 0
    for steps in chunks:
        taken.append(steps)
        lines, weights = lines + len(steps.step), weights + steps.weights.size
        if lines > MOST_STEPS or weights > _MOST_WEIGHTS_HELD:
            break
    return taken


def table(screen: Screen, excerpt: Excerpt) -> Iterator[str]:
    """Yields many lines at a time, so that a long log streams."""
    run, rest = excerpt.run, excerpt.chunks(slice(1))
    head, tail = _first_lines(rest), list(excerpt.chunks(slice(1, None)))
    if not head:
        return
    for style in _STYLES:
        sample = [_columns(screen, run, steps, style) for steps in head + tail]
        sizes = [max(column.size for column in same) for same in zip(*sample, strict=True)]
        sizes[0] = max(sizes[0], len(str(excerpt.spans[-1][1])))
        if sum(len(steps.step) for steps in head) > MOST_STEPS:  # leave room for scores yet unseen
            sizes[[column.head for column in sample[0]].index("score")] = style.digits + 6
        if sum(sizes) + style.gap * (len(sizes) - 1) <= screen.width:
            break
    gap = " " * style.gap

    def lines(chunks: Iterable[Steps]) -> Iterator[str]:
        for steps in chunks:
            columns = _columns(screen, run, steps, style)
            cells = [column.cells(size) for column, size in zip(columns, sizes, strict=True)]
            texts = list(map(str.rstrip, map(gap.join, zip(*cells, strict=True))))
            if screen.colour and not excerpt.updates_only:
                for place in np.flatnonzero(steps.updated):
                    texts[place] = screen.paint(texts[place], ORANGE, bold=True)
            yield "\n".join(texts)

    heads = (pad(column.head, size) for column, size in zip(sample[0], sizes, strict=True))
    yield screen.paint(gap.join(heads).rstrip(), bold=True)
    yield from lines(chain(head, rest))
    if tail:
        yield from screen.wrap(excerpt.gap)
        yield from lines(tail)
