"""Reading a second file the way that a model's own data was read."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes, spelling
from perceptron_repl.data.dataset import Dataset, Origin, Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.columns import find_column, why_not_feature
from perceptron_repl.tables.header import LABEL_HEADS
from perceptron_repl.tables.loading import complete_rows
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing


class Match(NamedTuple):
    table: Table
    features: list[int]
    label: int | None
    note: str


def labelled(table: Table, schema: Schema, name: str) -> Dataset:
    table, features, label, note = match(table, schema)
    if label is None:
        raise PerceptronError(
            f"It has no label column ({schema.label}) to compare with. `predict` needs none."
        )
    x = table.numbers(features)
    kept, notes = complete_rows(table, x, features, label)
    codes = np.full(len(x), -1)
    for value in np.unique(table.values[kept, label]):
        text, rows = table.cells.text(value), table.values[:, label] == value
        if (code := classes.find(text, schema.classes)) is not None:
            codes[rows] = code
        elif classes.find(text, schema.left_out) is not None:
            notes.append(f"Left out {counted(int(rows.sum()), 'row')} of {text}, as in training.")
        else:
            raise PerceptronError(
                f"Line {table.lines[rows][0]} has the label `{text}`, but the model knows only "
                f"{listing(schema.classes)}. Correct or delete such lines."
            )
    kept &= codes >= 0
    if not kept.any():
        raise PerceptronError(f"No row has one of the model's classes, {listing(schema.classes)}.")
    notes = [*table.notes, note, f"Label: {table.title(label)}.", *notes]
    return Dataset(spelling.tidy(name), schema, x[kept], codes[kept], notes=tuple(notes))


def match(table: Table, schema: Schema) -> Match:
    table = _with_numbers_as_header(table, schema)
    heads = set(map(spelling.key, table.header or ()))
    missing = [name for name in schema.features if spelling.key(name) not in heads]
    if not table.header:
        features, label = _by_position(table, schema)
    elif not missing:
        features = [find_column(name, table.header) for name in schema.features]
        return Match(table, features, _named_label(table, schema, features), "Columns matched by name.")
    elif len(missing) == len(schema.features) and (found := _in_order(table, schema)):
        features, label = found
    else:
        raise PerceptronError(
            f"It has no column {listing(missing)}; its header has {listing(table.header)}. "
            "Rename its columns to match, or delete the header to match by position."
        )
    return Match(
        table, features, label, f"Features taken in order from {listing(map(table.title, features))}."
    )


def _with_numbers_as_header(table: Table, schema: Schema) -> Table:
    """A first row of numbers is the header after all if they are the model's own feature names."""
    first = tuple("" if np.isnan(value) else table.cells.text(value) for value in table.values[0])
    if table.header or len(table.values) < 2 or not set(schema.features) <= set(first):
        return table
    notes = (f"Header on line {table.lines[0]}.",)
    return table._replace(
        header=first, values=table.values[1:], lines=table.lines[1:], bare=table.bare[1:], notes=notes
    )


def _in_order(table: Table, schema: Schema) -> tuple[list[int], int | None] | None:
    """For a file with a header, when the model's features never had names."""
    if schema.origin and schema.origin.named:
        return None
    features = [
        column
        for column in range(table.width)
        if spelling.key(table.head(column)) not in LABEL_HEADS and not why_not_feature(table, column)
    ]
    if len(features) == len(schema.features) + 1:
        features = [column for column in features if not _holds_classes(table, column, schema)]
    if len(features) != len(schema.features):
        return None
    return features, _named_label(table, schema, features)


def _named_label(table: Table, schema: Schema, features: list[int]) -> int | None:
    others = [column for column in range(table.width) if column not in features]
    for names in ([spelling.key(schema.label)], LABEL_HEADS):
        for column in others:
            if spelling.key(table.head(column)) in names:
                return column
    return others[0] if len(others) == 1 and _holds_classes(table, others[0], schema) else None


def _holds_classes(
    table: Table, column: int, schema: Schema, enough: Callable[[Iterable[bool]], bool] = all
) -> bool:
    known = schema.classes + schema.left_out
    return enough(
        classes.find(table.cells.text(value), known) is not None for value in table.distinct(column)
    )


def _by_position(table: Table, schema: Schema) -> tuple[list[int], int | None]:
    """Like the training file or just the features, in either case with or without a label."""
    count = len(schema.features)
    origin = schema.origin or Origin(count + 1, tuple(range(count)), count, named=False)
    in_order = list(range(count))
    if table.width == origin.width:
        if not _holds_classes(table, origin.label, schema, enough=any) and not table.is_empty(origin.label):
            raise PerceptronError(
                f"Column {origin.label + 1} should be the label, but is never {listing(schema.classes)}. "
                f"Give the file a header that names {listing(schema.features)}."
            )
        return list(origin.features), origin.label
    if table.width == count + 1 and _holds_classes(table, count, schema):
        return in_order, count
    if table.width == origin.width - 1:
        return [place - (place > origin.label) for place in origin.features], None
    if table.width == count:
        return in_order, None
    raise PerceptronError(
        f"It has {counted(table.width, 'column')}, but the model takes {count} ({listing(schema.features)}). "
        "Give it a header with those names."
    )
