"""Reading a second file the way that a model's own data was read."""

import numpy as np

from perceptron_repl.data import classes, words
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.columns import find_column
from perceptron_repl.data.dataset import Dataset, Origin, Schema
from perceptron_repl.data.layout import LABEL_HEADS
from perceptron_repl.data.loading import complete_rows
from perceptron_repl.data.table import Table
from perceptron_repl.errors import PerceptronError, counted, listing


def features_of(table: Table, schema: Schema) -> tuple[Floats, list[str]]:
    """One row for each row of the table, with NaN where a value is missing, and notes."""
    features, _, note = _match(table, schema)
    return table.numbers(features), [*table.notes, note]


def labelled(table: Table, schema: Schema, name: str) -> Dataset:
    features, label, note = _match(table, schema)
    if label is None:
        raise PerceptronError(
            f"It has no label column ({schema.label}) to compare with. `predict` needs none."
        )
    x = table.numbers(features)
    kept, notes = complete_rows(table, x, label)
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
    return Dataset(words.tidy(name), schema, x[kept], codes[kept], notes=(*table.notes, note, *notes))


def _match(table: Table, schema: Schema) -> tuple[list[int], int | None, str]:
    if table.header:
        heads = [words.key(head) for head in table.header]
        missing = [name for name in schema.features if words.key(name) not in heads]
        if not missing:
            features = [find_column(name, table.header) for name in schema.features]
            return features, _named_label(table, schema, features), "Columns matched by name."
        if (schema.origin and schema.origin.named) or len(missing) < len(schema.features):
            raise PerceptronError(
                f"It has no column {listing(missing)}; its header has {listing(table.header)}. "
                "Rename its columns to match, or delete the header to match by position."
            )
    features, label = _by_position(table, schema)
    return features, label, f"Features taken from column {listing(place + 1 for place in features)}."


def _named_label(table: Table, schema: Schema, features: list[int]) -> int | None:
    others = [column for column in range(table.width) if column not in features]
    for names in ([words.key(schema.label)], LABEL_HEADS):
        for column in others:
            if words.key(table.head(column)) in names:
                return column
    return others[0] if len(others) == 1 and _holds_classes(table, others[0], schema) else None


def _holds_classes(table: Table, column: int, schema: Schema) -> bool:
    known = schema.classes + schema.left_out
    return all(classes.find(table.cells.text(value), known) is not None for value in table.distinct(column))


def _by_position(table: Table, schema: Schema) -> tuple[list[int], int | None]:
    """Like the training file or just the features, in either case with or without a label."""
    count = len(schema.features)
    origin = schema.origin or Origin(count + 1, tuple(range(count)), count, named=False)
    in_order = list(range(count))
    if table.width == origin.width:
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
