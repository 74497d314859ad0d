"""A second file, to score or to predict: finding a model's features in it, and reading them."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes, numerals, strings
from perceptron_repl.data.arrays import Mask, median
from perceptron_repl.data.dataset import Dataset, Origin, Schema, dataset_like
from perceptron_repl.data.encoder import Values
from perceptron_repl.data.features import UNSEEN, Category, SparseNumbers
from perceptron_repl.data.limits import MAX_CLASSES, check_size
from perceptron_repl.data.text import Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import kinds, load, roles
from perceptron_repl.tables.column import NO_WORD, Column, SparseColumn
from perceptron_repl.tables.options import AmbiguousInput, Options, listed
from perceptron_repl.tables.roles import LABEL_HEADS
from perceptron_repl.tables.table import Table, find_column, find_columns, spans
from perceptron_repl.wording import counted, listing

_LEFT_OUT = -2  # among the codes of classes
# In spreads of the training data: a layout is taken if it is near, and every other is far.
_NEAR, _FAR = 3, 6


class Match(NamedTuple):
    features: list[int]
    label: int | None
    is_by_name: bool = False

    def note(self, table: Table) -> str:
        if self.is_by_name:
            return "Columns matched by name."
        return f"Features taken in order from {listing(map(table.title, self.features))}."


class SecondFile:
    """Reads a table, or its parts in turn, and counts what had to be filled or was new."""

    def __init__(self, first: Table, schema: Schema, options: Options) -> None:
        self.encoder, self.options = schema.encoder, options
        self.found = _match(first, schema, options)
        self.filled: Counter[int] = Counter()
        self.unseen: Counter[tuple[str, str]] = Counter()  # by feature and value

    def read(self, table: Table) -> tuple[Values, Mask]:
        """Return the values, and the rows that lack a value which the model does not fill."""
        encoder, features = self.encoder, zip(self.encoder.features, self.found.features, strict=True)
        typed = {place: kinds.read_as(feature, table[place], table.notation) for feature, place in features}
        load.check_cells(table, typed, self.options, can_ignore=False)
        values = kinds.values_of(list(typed.values()), encoder)
        lacking = kinds.lacking_rows(values, encoder)
        if not lacking.any():
            self.filled.update(load.gap_counts(values, encoder))
        for feature, column in typed.values():
            if isinstance(feature, Category):
                for value, count in zip(column.values, column.counts.tolist(), strict=True):
                    if feature.place_of(value) == UNSEEN:
                        self.unseen[feature.name, value] += count
        return values, lacking

    def notes(self, last: Table) -> list[str]:
        notes = [*last.notes, self.found.note(last), *load.gap_notes(self.filled, self.encoder)]
        if counts := [f"{name}={value[:30]} ({count:,})" for (name, value), count in self.unseen.items()]:
            notes.append(f"Not seen in training, so they add nothing: {listing(counts, 6)}.")
        return notes


def labelled(table: Table, schema: Schema, options: Options, name: str) -> Dataset:
    """Read the rows with their labels, to test the model on."""
    try:
        file = SecondFile(table, schema, options)
    except AmbiguousInput as ambiguous:  # only `predict` can be told the columns
        raise PerceptronError(str(ambiguous)) from ambiguous
    found = file.found
    if found.label is None:
        raise PerceptronError(
            f"It has no label column ({schema.label}) to compare with. `predict` needs none."
        )
    load.check_has_labels(table, found.label)
    check_size(len(table), len(schema.features))
    (values, lacking), notes = file.read(table), file.notes(table)
    if len(schema.classes) == 1:  # the file may hold the side that training lacked
        schema = schema._replace(classes=schema.answers, positive=1)

    column = table[found.label]
    class_codes = [_class_code(value, table, found.label, schema) for value in column.values]
    codes = column.mapped(class_codes, NO_WORD)
    lacking = lacking & (codes >= 0)
    notes = [f"Label: {table.title(found.label)}.", *notes, *load.unlabelled_notes(table, found.label)]
    notes += load.skip_notes(table, lacking, "a missing value")
    if left_out := int(np.count_nonzero(codes == _LEFT_OUT)):
        notes.append(f"Left out {counted(left_out, 'row')} of {listing(schema.left_out)}, as in training.")
    kept = (codes >= 0) & ~lacking
    if not kept.any():
        raise PerceptronError(f"No whole row has one of the model's classes, {listing(schema.classes)}.")
    values = values if kept.all() else values.take(np.flatnonzero(kept))
    skipped = table.used_rows - column.filled + int(np.count_nonzero(lacking))
    details = {"skipped": skipped, "notes": tuple(notes), "private": len(values)}
    return dataset_like(strings.tidy(name), schema, values, codes[kept], **details)


def _class_code(value: str, table: Table, label: int, schema: Schema) -> int:
    if (code := classes.find(value, schema.classes)) is not None:
        return code
    if classes.find(value, schema.left_out) is not None:
        return _LEFT_OUT
    row = table[label].first_row([each == value for each in table[label].values])
    raise PerceptronError(
        f"Line {table.lines[row]} has the label `{value[:40]}`, but the model knows only "
        f"{listing(schema.classes)}. Correct or delete such lines."
    )


def _match(table: Table, schema: Schema, options: Options) -> Match:
    if isinstance(schema.encoder.features[0], SparseNumbers):
        if not isinstance(table.columns[-1], SparseColumn):
            raise PerceptronError(
                "The model takes sparse rows. Give them in LIBSVM's format: `+1 3:1 9:0.5`."
            )
        return Match([1], 0, is_by_name=True)
    if options.features is not None:
        features = find_columns(listed(options.features), table.heads)
        schema.check_point(features)
        return Match(features, None)
    if not table.header:
        return _by_position(table, schema)
    found = _by_name(table, schema)
    if None not in found.values():
        features = [place for place in found.values() if place is not None]
        return Match(features, _named_label(table, schema, features), is_by_name=True)
    if table.keys == list(map(str, range(table.width))):  # pandas' stand-in for names
        return _by_position(table, schema)
    missing = [name for name, place in found.items() if place is None]
    if len(missing) == len(found) and (in_order := _in_order(table, schema)):
        return in_order
    raise PerceptronError(
        f"It has no column {listing(missing)}; its header has {listing(table.header)}. "
        "Rename its columns to match, or delete the header to match by position."
    )


def _by_name(table: Table, schema: Schema) -> dict[str, int | None]:
    places: dict[str, list[int]] = {}
    for place, key in enumerate(table.keys):
        places.setdefault(key, []).append(place)
    # As `load` names them: the columns that share a head, by their positions, and those without a head.
    aliases = {f"{key}_{place + 1}": place for key, found in places.items() if found[1:] for place in found}
    if schema.origin and schema.origin.named and table.width >= schema.origin.width - 1:
        origins = zip(schema.features, schema.origin.features, strict=True)
        aliases |= {strings.key(name): place for name, place in origins if place in places.get("", ())}

    def place_of(name: str) -> int | None:
        found = places.get(key := strings.key(name), [])
        if len(found) > 1:
            return find_column(name, table.heads)
        return found[0] if found else aliases.get(key)

    return {name: place_of(name) for name in schema.features}


def _in_order(table: Table, schema: Schema) -> Match | None:
    """Match a file with a header by position, if either its features or the model's never had names."""
    has_names = not table.is_numbered and table.keys[1:] != list(map(str, range(table.width - 1 or 1)))
    if schema.origin and schema.origin.named and has_names:
        return None
    count = len(schema.features)
    others = [c for c in range(table.width) if table.keys[c] not in LABEL_HEADS]
    for features in (list(roles.find_features(table, others, (), {}, None)[0]), others):
        if len(features) == count + 1:
            features = [column for column in features if _share_of_classes(table[column], schema) < 1]
        if len(features) == count:
            return Match(features, _named_label(table, schema, features))
    return None


def _named_label(table: Table, schema: Schema, features: list[int]) -> int | None:
    others = sorted(set(range(table.width)) - set(features))
    for names in ([strings.key(schema.label)], LABEL_HEADS):
        for column in others:
            if table.keys[column] in names:
                return column
    return others[0] if len(others) == 1 and _share_of_classes(table[others[0]], schema) == 1 else None


def _share_of_classes(column: Column, schema: Schema) -> float:
    """Return the share of a column's filled cells that hold a known class. Measurements have none."""
    known = schema.answers + schema.classes + schema.left_out
    if not column.filled or not column.has_at_most(len(known) + MAX_CLASSES):
        return float(not column.filled)
    finder = classes.Finder(known)
    counts = zip(column.values, column.counts, strict=True)
    strays = {value: count for value, count in counts if finder.find(value) is None}
    has_fractions = any((numerals.to_number(value) or 0) % 1 for value in strays)
    return 0.0 if has_fractions else 1 - float(sum(strays.values())) / column.filled


def _layouts(table: Table, width: int, schema: Schema, origin: Origin) -> Iterator[Match]:
    """Yield the layouts that fit: the training file's or just the features, with or without a label."""
    count = len(schema.features)
    if width == origin.width and _share_of_classes(table[origin.label], schema) >= 0.5:
        yield Match(list(origin.features), origin.label)
    elif width == count + 1 and _share_of_classes(table[count], schema) == 1:
        yield Match(list(range(count)), count)
    if width == origin.width - 1:
        yield Match([place - (place > origin.label) for place in origin.features], None)
    if width == count:
        yield Match(list(range(count)), None)


def _by_position(table: Table, schema: Schema) -> Match:
    """Match a file without names. An empty last column may be a feature, the label, or nothing."""
    count = len(schema.features)
    origin = schema.origin or Origin(count + 1, tuple(range(count)), count, named=False)
    widths = range(table.width, table.used_width - 1, -1)
    layouts: dict[tuple[int, ...], Match] = {}
    for layout in (layout for width in widths for layout in _layouts(table, width, schema, origin)):
        layouts.setdefault(tuple(layout.features), layout)
    if layouts:
        first, *others = layouts.values()
        return _likeliest(table, schema, [first, *others]) if others else first
    if table.width == origin.width:
        raise AmbiguousInput(
            f"Column {origin.label + 1} should be the label, but holds {table.examples(origin.label)} "
            f"and not {listing(schema.classes)}. Give it a header that names {listing(schema.features)}.",
            [{"features": spans(places)} for places in (range(table.width)[-count:], origin.features)],
        )
    raise PerceptronError(
        f"It has {counted(table.width, 'column')}, but the model takes {count} ({listing(schema.features)}). "
        "Give it a header with those names."
    )


def _likeliest(table: Table, schema: Schema, layouts: list[Match]) -> Match:
    distances = [_distance(table, schema, layout) for layout in layouts]
    (near, best), (far, other) = sorted(zip(distances, layouts, strict=True), key=lambda pair: pair[0])[:2]
    if (near <= _NEAR and far >= _FAR) or near < far == math.inf:  # words cannot be numbers
        return best
    raise AmbiguousInput(
        f"Without a header, {listing(schema.features)} could be columns {spans(best.features)} or "
        f"{spans(other.features)}. A header with those names would tell.",
        [{"features": spans(layout.features)} for layout in (best, other)],
    )


def _distance(table: Table, schema: Schema, layout: Match) -> float:
    """Return how far from the training data the least fitting feature would lie, in spreads."""
    encoder, typical, distances = schema.encoder, schema.encoder.typical, [0.0]
    for at, (place, feature) in enumerate(zip(layout.features, encoder.features, strict=True)):
        column = kinds.read_as(feature, table[place], table.notation).column
        if isinstance(feature, Category):
            is_new = [feature.place_of(value) == UNSEEN for value in column.values]
            distances.append(_FAR if 2 * column.counts[np.array(is_new, bool)].sum() > column.filled else 0)
        elif column.filled and column.is_wordy != isinstance(feature, Text):  # the wrong kind of cell
            return math.inf
        elif typical and typical.spreads and at in encoder.dense and column.number_cells:
            away = median(np.abs(column.known_numbers - typical.medians[encoder.dense[at]]))
            spread = typical.spreads[encoder.dense[at]]
            distances.append(away / spread if spread else _FAR * (away > 0))
    return max(distances)
