"""The training log: which steps to show, a table of them that fits the screen, and all of them as CSV."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Schema
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.limits import MOST_TERMS_LISTED
from perceptron_repl.data.numerals import number
from perceptron_repl.data.text import Text
from perceptron_repl.learn.loop import State
from perceptron_repl.learn.run import Run, Steps
from perceptron_repl.view import csv_cells
from perceptron_repl.view.text import ORANGE, Screen, pad, width

MOST_STEPS, MOST_UPDATES = 10_000, 50  # past these, only the ends are shown unless more is asked for
_AT_EACH_END = 8
_MOST_BATCH_ROWS = 200  # past this, a batch update has too many mistakes to list unasked
_MOST_WEIGHTS_HELD = 1 << 24
_MOST_ALPHAS = 20
_MOST_COLUMNS = 30  # more features or weights than this fit no screen
_HEADINGS = {"b", "step", "row", "label", "score", "predicted", "updated", "epoch", "rate", "rival", "lead"}


class Excerpt(NamedTuple):
    """Stretches of a run, each from after one step up to another."""

    run: Run
    spans: tuple[tuple[int, int], ...]
    updates_only: bool = False
    gap: str = ""  # says what lies between two spans

    def chunks(self, spans: slice = slice(None), with_weights: bool = False) -> Iterator[Steps]:
        for after, last in self.spans[spans]:
            for steps in self.run.replay(after, last, with_weights):
                steps = steps.only(steps.mistake | steps.updated) if self.updates_only else steps
                if len(steps.step):
                    yield steps


def steps_since(run: Run, first: int, abridge: bool) -> Excerpt:
    """Choose the steps after `first` or, if abridged, only the ends of very many."""
    last = run.state.step
    if not abridge or last - first <= MOST_STEPS:
        return Excerpt(run, ((first, last),))
    gap = f"... {last - first - 2 * _AT_EACH_END:,} more steps; `log {first + 1} {last}` shows them all"
    return Excerpt(run, ((first, first + _AT_EACH_END), (last - _AT_EACH_END, last)), gap=gap)


def updates_since(run: Run, first: State, abridge: bool) -> Excerpt:
    """Choose the updates after `first` or, if abridged, only the ends of many."""
    last = run.state
    if abridge and run.settings.batch and len(run.data) > _MOST_BATCH_ROWS:
        return Excerpt(run, (), True, "Each update sums an epoch's mistakes; `log epochs` lists them.")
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
    """How much the table gives up to fit the screen."""

    gap: int = 2
    terse: bool = False  # short headings
    digits: int = 6
    features: bool = True
    weights: bool = True
    bare: bool = False  # no label, and one mark for an update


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
    """A column of the log. Each distinct text is made only once, which keeps a long log fast."""

    head: str
    texts: list[str]
    picks: Ints  # for each line, a place in `texts`
    are_names: bool = False  # whose width may not be their length

    @property
    def size(self) -> int:
        return max(width(self.head), *map(width if self.are_names else len, self.texts))

    def cells(self, size: int) -> list[str]:
        padded = [pad(text, size) if self.are_names else text.rjust(size) for text in self.texts]
        cells: list[str] = np.array(padded, object)[self.picks].tolist()
        return cells


def _numbers(head: str, values: Floats, digits: int, fractions: bool) -> _Column:
    distinct, picks = np.unique(values, return_inverse=True)
    return _Column(head, [number(value, digits, fractions) for value in distinct.tolist()], picks)


def short_name(encoder: Encoder, term: int) -> str:
    """Name a term without listing them all. A word of the only feature needs no prefix."""
    for feature in encoder.features:
        if term < feature.width:
            is_only_text = isinstance(feature, Text) and len(encoder.features) == 1
            return feature.term(term).removeprefix(f"{feature.name}:" * is_only_text)
        term -= feature.width
    raise IndexError(term)


def weight_names(schema: Schema, names: Sequence[str] = ()) -> list[str]:
    """Name the weights of each vector in turn: `names`, or else one for each term, and then the bias."""
    encoder = schema.encoder
    if not (names or encoder.is_drawable):
        names = [short_name(encoder, term) for term in range(encoder.width)]
        names = [f"w[{name}]" for name in names] if {*names} & _HEADINGS else names
    names = names or [f"w{term + 1}" for term in range(encoder.width)]
    owners = [""] if schema.vectors == 1 else [f"{name}." for name in schema.answers]
    return [owner + name for owner in owners for name in (*names, "b")]


def logs_every_weight(run: Run, most: int) -> bool:
    """Say whether a log can list all the weights, or alphas, if it has room for so many."""
    if run.settings.form == "dual":
        return len(run.data) <= _MOST_ALPHAS
    return not run.settings.is_curved and run.form.schema.vectors * run.form.schema.encoder.width <= most


def weight_columns(run: Run, steps: Steps, most_rows: int) -> dict[str, Floats]:
    """Return the weights or alphas, and the bias, after each update. Past `most_rows`, just one alpha."""
    schema, rows, is_whole = (
        run.form.schema,
        len(run.data),
        steps.weights.shape[1:] == run.state.weights.shape,
    )
    if run.settings.form != "dual" and not is_whole:
        return {}
    values, alphas = run.form.logged(steps.weights), []
    if run.settings.form == "dual":
        alphas = (
            [f"alpha{row + 1}" for row in range(rows)] if is_whole and rows <= most_rows else ["alpha[row]"]
        )
        if is_whole and rows > most_rows:
            own = values[np.arange(len(values)), :, steps.row[steps.updated]]
            values = np.stack([own, values[..., -1]], axis=-1)
    names = weight_names(schema, alphas)
    return dict(zip(names, values.reshape(len(values), len(names)).T, strict=True))


def _weights_shown(run: Run) -> int:
    schema = run.form.schema
    return schema.vectors * (2 if run.settings.form == "dual" else schema.encoder.width)


def score_name(run: Run) -> str:
    """Name the figure that is logged. Of many classes, it is the own class's lead over its best rival."""
    return "score" if run.data.schema.vectors == 1 else "lead"


def _feature_column(screen: Screen, run: Run, head: str, feature: int, rows: Ints, digits: int) -> _Column:
    encoder = run.data.schema.encoder
    if feature in encoder.dense:
        return _numbers(
            head, run.form.data.rows.dense[rows, encoder.dense[feature]], digits, run.form.in_fractions
        )
    kind = encoder.features[feature]
    cells = kind.cells(encoder.column(run.data.values, feature).take(rows))
    most = 24 if kind.is_open_ended else 12
    return _Column(
        head, [screen.shorten(kind.show(cell), most) for cell in cells], np.arange(len(cells)), True
    )


def _update_column(steps: Steps, names: list[str], style: _Style) -> _Column:
    """Say why the row was added or, of many classes, which gained it and which lost it."""
    if style.bare:
        return _Column("", ["", "!"], steps.mistake.astype(int))
    if len(names) > 2:
        moves: list[list[str]] = [[] for _ in steps.step]
        for sign, mark in ((1, "+"), (-1, "-")):
            for line, at in np.argwhere(steps.signs == sign).tolist():
                moves[line].append(mark + names[at])
        texts = [" ".join(each if len(each) <= 3 else [*each[:2], "..."]) for each in moves]
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        return _Column("update", list(places), np.array([places[text] for text in texts]), True)
    used, picks = np.unique(steps.mistake * (2 + np.sign(steps.lead).astype(int)), return_inverse=True)
    return _Column("update", [("", "wrong", "tie", "margin")[reason] for reason in used], picks)


def _columns(screen: Screen, run: Run, steps: Steps, style: _Style) -> list[_Column]:
    schema, digits, fractions = run.data.schema, style.digits, run.form.in_fractions
    names = [screen.shorten(name, 6 if style.bare else 16) for name in schema.answers]
    rows, row_picks = np.unique(steps.row, return_inverse=True)
    columns = [
        _Column("step", list(map(str, steps.step.tolist())), np.arange(len(steps.step))),
        _Column("row", list(map(str, (rows + 1).tolist())), row_picks),
    ]
    if style.features and len(schema.features) <= _MOST_COLUMNS:
        for place, name in enumerate(schema.features):
            head = f"x{place + 1}" if style.terse else screen.spell(name)
            column = _feature_column(screen, run, head, place, rows, digits)
            columns.append(column._replace(picks=column.picks[row_picks]))
    if not style.bare:
        columns.append(_Column("label", names, run.data.targets[steps.row], True))
    columns += [
        _numbers(score_name(run), steps.score if schema.vectors == 1 else steps.lead, digits, fractions),
        _Column("pred" if style.terse else "predicted", names, steps.predicted, True),
        _update_column(steps, names, style),
    ]
    if run.settings.decay and not style.bare:
        columns.append(_numbers("rate", steps.rate, digits, fractions))
    if style.weights and _weights_shown(run) <= _MOST_COLUMNS:
        for name, values in weight_columns(run, steps, 4 if style.features else 0).items():
            column, picks = (
                _numbers(screen.spell(name), values, digits, fractions),
                np.zeros(len(steps.step), int),
            )
            picks[steps.updated] = column.picks + 1
            columns.append(_Column(column.head, ["", *column.texts], picks))
    return columns


def _first_lines(chunks: Iterator[Steps]) -> list[Steps]:
    """Take all of a log of ordinary length, or just past that much of a longer one."""
    taken, lines, weights = [], 0, 0
    for steps in chunks:
        taken.append(steps)
        lines, weights = lines + len(steps.step), weights + steps.weights.size
        if lines > MOST_STEPS or weights > _MOST_WEIGHTS_HELD:
            break
    return taken


def table(screen: Screen, excerpt: Excerpt) -> Iterator[str]:
    """Yield the log as a table, many lines at a time, so that a long one streams."""
    with_weights = logs_every_weight(excerpt.run, _MOST_COLUMNS)
    run, rest = excerpt.run, excerpt.chunks(slice(1), with_weights)
    head, tail = _first_lines(rest), list(excerpt.chunks(slice(1, None), with_weights))
    if not head:
        yield from screen.wrap(excerpt.gap) if excerpt.gap else ()
        return
    for style in _STYLES:
        sample = [_columns(screen, run, steps, style) for steps in head + tail]
        sizes = [max(column.size for column in same) for same in zip(*sample, strict=True)]
        sizes[0] = max(sizes[0], len(str(excerpt.spans[-1][1])))
        if sum(len(steps.step) for steps in head) > MOST_STEPS:  # leave room for scores yet unseen
            sizes[[column.head for column in sample[0]].index(score_name(run))] = style.digits + 6
        if sum(sizes) + style.gap * (len(sizes) - 1) <= screen.width:
            break
    gap = " " * style.gap

    def lines(chunks: Iterable[Steps]) -> Iterator[str]:
        for steps in chunks:
            columns = _columns(screen, run, steps, style)
            cells = [column.cells(size) for column, size in zip(columns, sizes, strict=True)]
            texts = list(map(str.rstrip, map(gap.join, zip(*cells, strict=True))))
            if screen.colour and not excerpt.updates_only:
                for place in np.flatnonzero(steps.mistake):
                    texts[place] = screen.paint(texts[place], ORANGE, bold=True)
            yield "\n".join(texts)

    heads = (pad(column.head, size) for column, size in zip(sample[0], sizes, strict=True))
    yield screen.paint(gap.join(heads).rstrip(), bold=True)
    yield from lines(chain(head, rest))
    if tail:
        yield from screen.wrap(excerpt.gap)
        yield from lines(tail)


def sheet(run: Run) -> Iterator[str]:
    """Yield the whole log as CSV: a row for each step, with the weights filled in where they changed."""
    data, schema, last = run.data, run.data.schema, run.state.step
    for place, steps in enumerate(run.replay(0, last, logs_every_weight(run, MOST_TERMS_LISTED))):
        columns = [
            ("step", csv_cells.numbers(steps.step + 0.0)),
            ("row", csv_cells.numbers(steps.row + 1.0)),
            *((name, _csv_feature(run, feature, steps.row)) for feature, name in enumerate(schema.features)),
            ("label", csv_cells.names(schema.answers, data.targets[steps.row].tolist())),
            ("score", csv_cells.computed(steps.score)),
            ("predicted", csv_cells.names(schema.answers, steps.predicted.tolist())),
            ("updated", csv_cells.numbers(steps.updated + 0.0)),
        ]
        for name, values in weight_columns(run, steps, most_rows=20).items():
            filled = np.full(len(steps.step), np.nan)
            filled[steps.updated] = values
            columns.append((name, csv_cells.numbers(filled)))
        columns.append(("epoch", csv_cells.numbers(np.ceil(steps.step / len(data)))))
        if schema.vectors > 1:
            columns.append(("rival", csv_cells.names(schema.answers, steps.rival.tolist())))
            columns.append(("lead", csv_cells.computed(steps.lead)))
        if run.settings.decay:
            columns.append(("rate", csv_cells.computed(steps.rate)))
        if run.settings.batch:
            columns.append(("mistake", csv_cells.numbers(steps.mistake + 0.0)))
        if place == 0:
            heads = [name for name, _ in columns]
            own = {*heads[:2], *heads[2 + len(schema.features) :]}
            heads[2 : 2 + len(schema.features)] = csv_cells.distinct(schema.features, own)
            yield csv_cells.header(*csv_cells.distinct(heads, ()))
        yield csv_cells.lines(*(cells for _, cells in columns))
        progress.report(f"Writing: {steps.step[-1] / last:.0%}")


def _csv_feature(run: Run, feature: int, rows: Ints) -> list[str]:
    encoder = run.data.schema.encoder
    if feature in encoder.dense:
        return csv_cells.numbers(run.form.data.rows.dense[rows, encoder.dense[feature]])
    kind = encoder.features[feature]
    return [
        csv_cells.text(kind.show(cell))
        for cell in kind.cells(encoder.column(run.data.values, feature).take(rows))
    ]
