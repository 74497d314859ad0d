"""From a table to a dataset, with a note of every choice made on the way."""

from collections import Counter

import numpy as np

from perceptron_repl.data import classes, spelling
from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.data.dataset import Dataset, Origin, Schema, default_names
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import WORD, is_number_like
from perceptron_repl.tables.columns import MOST_CLASSES, Choices, choose
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean", "summe", "合计", "总计")


def to_dataset(table: Table, choices: Choices, name: str) -> Dataset:
    label, features, left_out, rivals = choose(table, choices)
    _check_for_totals(table)
    x = table.numbers(features, way_out=", or leave the column out with --ignore")
    kept, gaps = complete_rows(table, x, features, label)
    _check_labels(table, label)
    names, codes, merges = _classes(table, table.values[kept, label])
    or_else = f" (not {listing(map(table.title, rivals), 4)}; `--label` changes it)" if rivals else ""
    notes = [*table.notes, f"Label: {table.title(label)}{or_else}.", *merges, *gaps]
    if left_out:
        notes.append(f"Left out: {listing(left_out, 20)}.")
    x, skipped = x if kept.all() else x[kept], int(np.count_nonzero(~kept & ~table.bare))

    others: list[str] = []
    if choices.classes is not None:
        pair = _pair(choices.classes, names)
        chosen = np.isin(codes, pair)
        others = [name for code, name in enumerate(names) if code not in pair]
        if others:
            notes.append(f"Left out {counted(int((~chosen).sum()), 'row')} of {listing(others)}.")
        x, codes, names = x[chosen], (codes[chosen] == pair[1]).view(np.int8), [names[code] for code in pair]
    if choices.positive is None:
        _check_class_count(names, len(x), table.title(label))
        positive = classes.default_positive(names) or 0
    else:
        positive = classes.require(choices.positive, names)
    if len(names) < 2:
        raise PerceptronError(
            f"Every row has the same label, {names[0]}, in {table.title(label)}. It takes two classes; "
            "if another column holds them, name it with --label."
        )

    origin = Origin(table.width, tuple(features), label, named=table.header is not None)
    heads = _feature_names(table, features)
    schema = Schema(Encoder(heads), table.title(label), tuple(names), positive, tuple(others), origin)
    return Dataset(spelling.tidy(name), schema, x, codes, skipped, tuple(notes))


def complete_rows(table: Table, x: Floats, features: list[int], label: int) -> tuple[Mask, list[str]]:
    """The rows with no missing value, and a note on the others."""
    gaps = np.isnan(x @ np.ones(x.shape[1])) | np.isnan(table.values[:, label])
    if table.is_empty(label):
        raise PerceptronError(
            f"The label, {table.title(label)}, is empty on every row. `predict` needs none."
        )
    if not (skipped := gaps & ~table.bare).any():
        return ~gaps, []
    notes = [
        f"Skipped {counted(int(skipped.sum()), 'row')} with a missing value: {table.name_lines(skipped)}."
    ]
    missing = np.isnan(x[skipped]).sum(axis=0)
    if missing.max() > max(len(x) / 10, 1) or gaps.all():
        emptiest = features[missing.argmax()]
        way_out = f"--ignore {table.handle(emptiest)}"
        notes.append(f"Of those, {missing.max():,} lack {table.title(emptiest)}; `{way_out}` leaves it out.")
    if gaps.all():
        raise PerceptronError(f"Every row has a missing value. {notes[-1]}")
    return ~gaps, notes


def _check_for_totals(table: Table) -> None:
    for column in np.flatnonzero(table.values[-1] >= WORD):
        value = table.values[-1, column]
        if (
            spelling.key(table.cells.text(value)).rstrip(":") in _TOTALS
            and (table.values[:, column] == value).sum() == 1
        ):
            raise PerceptronError(
                f"Line {table.lines[-1]} looks like a row of totals. Delete it, or start it with #."
            )


def _check_labels(table: Table, label: int) -> None:
    """Among numeric labels, a word that turns up once or looks like a number is damage, not a class."""
    values = table.values[:, label]
    rows = np.flatnonzero(values >= WORD)
    if len(rows) and len(rows) < np.count_nonzero(values < WORD) and len(table.distinct(label)) > 2:
        found, first, counts = np.unique(values[rows], return_index=True, return_counts=True)
        for value, place, count in zip(found, first, counts, strict=True):
            if count == 1 or is_number_like(table.cells.text(value)):
                raise table.damage(rows[place], label)


def _classes(table: Table, labels: Floats) -> tuple[list[str], Ints, list[str]]:
    """The class names in the file's order, each row's code, and notes on spellings taken as one."""
    values = np.unique(labels)
    places = np.searchsorted(values, labels)
    first = np.empty(len(values), np.int32)
    first[places[::-1]] = np.arange(len(labels), dtype=np.int32)[::-1]
    spellings = [table.cells.text(value) for value in values]
    if table.writes_plus_one and "1" in spellings:
        spellings[spellings.index("1")] = "+1"

    groups: dict[float | str, list[int]] = {}
    for place in np.argsort(first):
        groups.setdefault(classes.identity(spellings[place]), []).append(place)
    merged, notes = list(groups.values()), []
    if len(merged) == 1 and len(values) > 1:
        merged = [[place] for place in merged[0]]
        notes.append(f"The labels {listing(spellings)} differ only in letter case; each is a class.")

    counts, codes, names = np.bincount(places), np.empty(len(values), np.min_scalar_type(len(values))), []
    for code, group in enumerate(merged):
        codes[group] = code
        names.append(spellings[max(group, key=lambda place: counts[place])])
        if len(group) > 1:
            notes.append(f"Took {listing(f'`{spellings[place]}`' for place in group)} as one class.")
    return names, codes[places], notes


def _pair(text: str, names: list[str]) -> list[int]:
    pair = sorted({classes.require(name.strip(), names) for name in text.split(",")})
    if len(pair) != 2:
        raise PerceptronError(
            f"--classes takes two different classes, as in --classes {','.join(names[:2])}."
        )
    return pair


def _check_class_count(names: list[str], rows: int, label: str) -> None:
    fractional = len(names) > 2 and all(map(is_number_like, names)) and any("." in name for name in names)
    if fractional or len(names) > max(MOST_CLASSES, rows // 2):
        raise PerceptronError(
            f"The label, {label}, has {len(names):,} distinct values ({listing(names, 3)}), "
            "like a measurement. Name another column with --label, or one class to find with --positive."
        )


def _feature_names(table: Table, features: list[int]) -> tuple[str, ...]:
    names = [
        table.head(c) or default for c, default in zip(features, default_names(len(features)), strict=True)
    ]
    uses = Counter(names)
    return tuple(
        name if uses[name] == 1 else f"{name}_{c + 1}" for c, name in zip(features, names, strict=True)
    )
