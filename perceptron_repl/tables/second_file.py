"""A second file, read the way that a model's own data was: to score it, or to predict its rows."""

from collections import Counter

import numpy as np

from perceptron_repl.data import classes, strings
from perceptron_repl.data.arrays import Mask
from perceptron_repl.data.dataset import Dataset, Schema, dataset_like
from perceptron_repl.data.encoder import Values
from perceptron_repl.data.features import UNSEEN, Category
from perceptron_repl.data.limits import check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import encoding, loading
from perceptron_repl.tables.classing import NO_CLASS, check_filled
from perceptron_repl.tables.matching import match
from perceptron_repl.tables.options import AmbiguousInput, Options
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_LEFT_OUT = -2


class SecondFile:
    """Encodes a table, or its parts in turn, and counts what had to be filled or was new."""

    def __init__(self, first: Table, schema: Schema, options: Options) -> None:
        self.encoder, self.options = schema.encoder, options
        self.found = match(first, schema, options)
        self.filled: Counter[int] = Counter()
        self.unseen: Counter[tuple[str, str]] = Counter()  # by feature and value

    def read(self, table: Table) -> tuple[Values, Mask]:
        """Return the values, and the rows that lack a value which the model does not fill."""
        encoder, places = self.encoder, self.found.features
        loading.check_numbers(table, places, encoding.kinds_in(encoder), self.options, can_ignore=False)
        columns = [table[place] for place in places]
        values = encoding.values_of(columns, encoder)
        lacking = encoding.lacking_rows(values, encoder)
        if not lacking.any():
            self.filled.update(loading.gap_counts(values, encoder))
        for feature, column in zip(encoder.features, columns, strict=True):
            if isinstance(feature, Category):
                for value, count in zip(column.values, column.counts.tolist(), strict=True):
                    if feature.place_of(value) == UNSEEN and feature.parse(value):
                        self.unseen[feature.name, value] += count
        return values, lacking

    def notes(self, last: Table) -> list[str]:
        notes = [*last.notes, self.found.note(last), *loading.gap_notes(self.filled, self.encoder)]
        if counts := [f"{name}={value[:30]} ({count:,})" for (name, value), count in self.unseen.items()]:
            notes.append(f"Not seen in training, so they add nothing: {listing(counts, 6)}.")
        return notes


def labelled(table: Table, schema: Schema, options: Options, name: str) -> Dataset:
    try:
        file = SecondFile(table, schema, options)
    except AmbiguousInput as doubt:  # only `predict` can be told the columns
        raise PerceptronError(str(doubt)) from doubt
    found = file.found
    if found.label is None:
        raise PerceptronError(
            f"It has no label column ({schema.label}) to compare with. `predict` needs none."
        )
    check_filled(table, found.label)
    check_size(len(table), len(schema.features))
    (values, lacking), notes = file.read(table), file.notes(table)
    if len(schema.classes) == 1:  # the file may hold the side that training lacked
        schema = schema._replace(classes=schema.answers, positive=1)

    column = table[found.label]
    codes = column.mapped([_code(value, table, found.label, schema) for value in column.values], NO_CLASS)
    lacking = lacking & (codes >= 0)
    notes = [f"Label: {table.title(found.label)}.", *notes, *loading.unlabelled_notes(table, found.label)]
    notes += loading.skip_note(table, lacking, "a missing value")
    if left_out := int(np.count_nonzero(codes == _LEFT_OUT)):
        notes.append(f"Left out {counted(left_out, 'row')} of {listing(schema.left_out)}, as in training.")
    kept = (codes >= 0) & ~lacking
    if not kept.any():
        raise PerceptronError(f"No whole row has one of the model's classes, {listing(schema.classes)}.")
    values = values if kept.all() else values.take(np.flatnonzero(kept))
    skipped = table.used_rows - column.filled + int(np.count_nonzero(lacking))
    details = {"skipped": skipped, "notes": tuple(notes), "private": len(values)}
    return dataset_like(strings.tidy(name), schema, values, codes[kept], **details)


def _code(value: str, table: Table, label: int, schema: Schema) -> int:
    if (code := classes.find(value, schema.classes)) is not None:
        return code
    if classes.find(value, schema.left_out) is not None:
        return _LEFT_OUT
    row = table[label].mapped([each == value for each in table[label].values], gap=0).argmax()
    raise PerceptronError(
        f"Line {table.lines[row]} has the label `{value[:40]}`, but the model knows only "
        f"{listing(schema.classes)}. Correct or delete such lines."
    )
