"""A second file, read the way that a model's own data was: to score it, or to predict its rows."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes, spelling
from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.data.limits import check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import encoding, loading
from perceptron_repl.tables.classing import NO_CLASS, check_filled
from perceptron_repl.tables.matching import Match, match
from perceptron_repl.tables.options import Doubt, Options
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_LEFT_OUT = -2


class Points(NamedTuple):
    """Every row of the file."""

    table: Table
    places: list[int]  # the columns that are the model's features
    features: encoding.Encoded
    notes: list[str]


def points(table: Table, schema: Schema, options: Options, found: Match | None = None) -> Points:
    encoder, found = schema.encoder, found or match(table, schema, options)
    loading.check_numbers(table, found.features, encoding.kinds_in(encoder), options, can_ignore=False)
    features = encoding.encoded([table[place] for place in found.features], encoder)
    notes = [*table.notes, found.note(table), *loading.gap_notes(features, encoder)]
    if features.unseen:
        counts = (
            f"{encoder.features[feature]}={value[:30]} ({count:,})"
            for feature, values in features.unseen.items()
            for value, count in values.items()
        )
        notes.append(f"Not seen in training, so they add nothing: {listing(counts, 6)}.")
    return Points(table, found.features, features, notes)


def labelled(table: Table, schema: Schema, options: Options, name: str) -> Dataset:
    try:
        found = match(table, schema, options)
    except Doubt as doubt:  # only `predict` can be told the columns
        raise PerceptronError(str(doubt)) from doubt
    if found.label is None:
        raise PerceptronError(
            f"It has no label column ({schema.label}) to compare with. `predict` needs none."
        )
    check_filled(table, found.label)
    check_size(len(table), schema.encoder.width)
    _, _, features, notes = points(table, schema, options, found)
    if len(schema.classes) == 1:  # the file may hold the side that training lacked
        schema = schema._replace(classes=schema.answers, positive=1)

    column = table[found.label]
    codes = column.mapped([_code(value, table, found.label, schema) for value in column.values], NO_CLASS)
    lacking = features.lacking & (codes >= 0)
    notes = [f"Label: {table.title(found.label)}.", *notes, *loading.unlabelled_notes(table, found.label)]
    notes += loading.skip_note(table, lacking, "a missing value")
    if left_out := int(np.count_nonzero(codes == _LEFT_OUT)):
        notes.append(f"Left out {counted(left_out, 'row')} of {listing(schema.left_out)}, as in training.")
    kept = (codes >= 0) & ~lacking
    if not kept.any():
        raise PerceptronError(f"No whole row has one of the model's classes, {listing(schema.classes)}.")
    x = features.whole() if kept.all() else features.whole()[kept]
    skipped = table.used_rows - column.filled + int(np.count_nonzero(lacking))
    filled = sum(features.filled.values())
    return Dataset(spelling.tidy(name), schema, x, codes[kept], skipped, tuple(notes), None, filled, len(x))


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
