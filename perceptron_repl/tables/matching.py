"""Finding a model's features, and its label, among the columns of a second file."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes, strings
from perceptron_repl.data.arrays import median
from perceptron_repl.data.dataset import Origin, Schema
from perceptron_repl.data.features import UNSEEN, Category
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import encoding
from perceptron_repl.tables.columns import find_column, find_columns, listed, spans
from perceptron_repl.tables.features import why_not_feature
from perceptron_repl.tables.label import LABEL_HEADS
from perceptron_repl.tables.options import AmbiguousInput, Options
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

# In spreads of the training data: a layout is beyond doubt if it is near, and every other is far.
_NEAR, _FAR = 3, 6


class Match(NamedTuple):
    features: list[int]
    label: int | None
    is_by_name: bool = False

    def note(self, table: Table) -> str:
        if self.is_by_name:
            return "Columns matched by name."
        return f"Features taken in order from {listing(map(table.title, self.features))}."


def match(table: Table, schema: Schema, options: Options) -> Match:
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
        return (
            aliases.get(key) if not found else found[0] if len(found) == 1 else find_column(name, table.heads)
        )

    return {name: place_of(name) for name in schema.features}


def _in_order(table: Table, schema: Schema) -> Match | None:
    """For a file with a header, when either its features or the model's never had names."""
    has_names = not table.is_numbered and table.keys[1:] != list(map(str, range(table.width - 1 or 1)))
    if schema.origin and schema.origin.named and has_names:
        return None
    count = len(schema.features)
    others = [c for c in range(table.width) if table.keys[c] not in LABEL_HEADS]
    for features in ([c for c in others if not why_not_feature(table, c)], others):
        if len(features) == count + 1:
            features = [column for column in features if not _holds_classes(table, column, schema)]
        if len(features) == count:
            return Match(features, _named_label(table, schema, features))
    return None


def _named_label(table: Table, schema: Schema, features: list[int]) -> int | None:
    others = sorted(set(range(table.width)) - set(features))
    for names in ([strings.key(schema.label)], LABEL_HEADS):
        for column in others:
            if table.keys[column] in names:
                return column
    return others[0] if len(others) == 1 and _holds_classes(table, others[0], schema) else None


def _holds_classes(
    table: Table, column: int, schema: Schema, enough: Callable[[Iterable[bool]], bool] = all
) -> bool:
    known = set(map(classes.identity, schema.answers + schema.classes + schema.left_out))
    return enough(classes.identity(value) in known for value in table[column].values)


def _layouts(table: Table, width: int, schema: Schema, origin: Origin) -> Iterator[Match]:
    """Like the training file or just the features, in either case with or without a label."""
    count = len(schema.features)
    if width == origin.width and (
        not table[origin.label].filled or _holds_classes(table, origin.label, schema, any)
    ):
        yield Match(list(origin.features), origin.label)
    elif width == count + 1 and _holds_classes(table, count, schema):
        yield Match(list(range(count)), count)
    if width == origin.width - 1:
        yield Match([place - (place > origin.label) for place in origin.features], None)
    if width == count:
        yield Match(list(range(count)), None)


def _by_position(table: Table, schema: Schema) -> Match:
    """An empty column at the end may be a feature or the label, or come of a stray delimiter."""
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
        raise PerceptronError(
            f"Column {origin.label + 1} should be the label, but is never {listing(schema.classes)}. "
            f"Give the file a header that names {listing(schema.features)}."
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
    """How far from the training data the least fitting feature would lie."""
    encoder, typical, distances = schema.encoder, schema.encoder.typical, [0.0]
    for at, (place, feature) in enumerate(zip(layout.features, encoder.features, strict=True)):
        column = table[place]
        if isinstance(feature, Category):
            is_new = [feature.place_of(value) == UNSEEN for value in column.values]
            distances.append(_FAR if 2 * column.counts[np.array(is_new, bool)].sum() > column.filled else 0)
        elif encoding.strays(column, feature.kind) and column.is_text:
            return math.inf
        elif typical and typical.spreads and at in encoder.dense and column.number_cells:
            away = median(np.abs(column.known_numbers - typical.medians[encoder.dense[at]]))
            spread = typical.spreads[encoder.dense[at]]
            distances.append(away / spread if spread else _FAR * (away > 0))
    return max(distances)
