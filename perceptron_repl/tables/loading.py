"""From a table to a dataset, with a note of every choice made on the way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from perceptron_repl.data import classes, numerals, strings
from perceptron_repl.data.arrays import Mask
from perceptron_repl.data.dataset import Dataset, Origin, Schema, dataset_of
from perceptron_repl.data.encoder import Encoder, Values
from perceptron_repl.data.features import MISSING, Flag
from perceptron_repl.data.limits import check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import classing, encoding
from perceptron_repl.tables.classing import NO_CLASS, Labels
from perceptron_repl.tables.column import CATEGORY, Column
from perceptron_repl.tables.columns import Roles, choose, spans
from perceptron_repl.tables.damage import damage
from perceptron_repl.tables.options import AmbiguousInput, Options
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_ROWS_THAT_SHOW_A_SLIP = 1000
_STAND_INS = -99, -999, -9999, -99999


def to_dataset(table: Table, options: Options, name: str, is_private: bool) -> Dataset:
    roles = choose(table, options)
    kinds = [encoding.kind_of(table[place]) for place in roles.features]
    check_numbers(table, list(roles.features), kinds, options, can_ignore=True)
    labels = classing.read_labels(table, roles.label, options)
    labels, others, class_notes = _keep_classes(labels, options)
    labels, skipped, skip_notes = _skip_rows(table, roles, labels, options)

    kept = labels.codes != NO_CLASS
    columns = [table[place] for place in roles.features]
    columns = columns if kept.all() else [column.rows(kept) for column in columns]
    check_size(len(columns[0]), len(columns))
    encoder = encoding.encoder_for(roles.features.values(), kinds, fills=options.gaps == "fill")
    values = encoding.values_of(columns, encoder)

    named = table.header is not None and not table.is_numbered
    origin = Origin(
        max(table.used_width, max(roles.features) + 1),
        tuple(roles.features),
        roles.label,
        named,
        options.missing,
        options.decimal,
    )
    positive = classing.positive_of(labels.names, options)
    schema = Schema(encoder, table.title(roles.label), tuple(labels.names), positive, others, origin)
    private = len(values) if is_private else 0
    data = dataset_of(
        strings.tidy(name), schema, values, labels.codes[kept], skipped=skipped, private=private
    )
    encoder = data.schema.encoder
    notes = (
        f"Label: {schema.label}.",
        *labels.notes,
        *class_notes,
        *_slips(table, labels),
        *_feature_notes(table, roles, encoder),
        *_stand_ins(columns, encoder),
        *gap_notes(gap_counts(values, encoder), encoder),
        *skip_notes,
        *table.notes,
    )
    return replace(data, notes=notes)


def gap_counts(values: Values, encoder: Encoder) -> dict[int, int]:
    return {at: int(np.count_nonzero(gaps)) for at, gaps in encoder.gaps(values).items()}


def check_numbers(
    table: Table, places: list[int], kinds: list[str], options: Options, can_ignore: bool
) -> None:
    found = (encoding.strays(table[place], kind) for place, kind in zip(places, kinds, strict=True))
    if strays := {place: words for place, words in zip(places, found, strict=True) if words}:
        raise damage(table, strays, options, can_ignore and len(strays) < len(places))


def gap_notes(filled: Mapping[int, int], encoder: Encoder) -> Iterator[str]:
    for is_category, filling in ((False, "the training median"), (True, f"the value `{MISSING}`")):
        counts = {at: count for at, count in filled.items() if (at in encoder.categories) == is_category}
        if counts:
            where = listing((f"{encoder.names[at]} ({count:,})" for at, count in counts.items()), 6)
            yield f"Filled {counted(sum(counts.values()), 'gap')} with {filling}: {where}."


def skip_note(table: Table, rows: Mask, why: str) -> list[str]:
    count = int(np.count_nonzero(rows))
    return [f"Skipped {counted(count, 'row')} with {why}: {table.name_lines(rows)}."] if count else []


def unlabelled_notes(table: Table, label: int) -> list[str]:
    column = table[label]
    notes = skip_note(table, column.gaps & table.in_use, "no label") if column.filled < len(column) else []
    if column.marks and column.is_text:
        notes.append(f'If `{column.marks[0]}` is a class and no gap, add `--missing ""`.')
    return notes


def _keep_classes(labels: Labels, options: Options) -> tuple[Labels, tuple[str, ...], list[str]]:
    if options.classes is None:
        return labels, (), []
    kept = labels.only(classing.chosen(options.classes, labels.names))
    others = tuple(name for name in labels.names if name not in kept.names)
    rows = counted(int(labels.counts.sum() - kept.counts.sum()), "row")
    return kept, others, [f"Left out {rows} of {listing(others)}."] if others else []


def _skip_rows(table: Table, roles: Roles, labels: Labels, options: Options) -> tuple[Labels, int, list[str]]:
    """The labels without those of skipped rows, how many rows are skipped, and notes on them."""
    fills, title = options.gaps == "fill", table.title(roles.label)
    gappy = [place for place in roles.features if table[place].filled < len(table)]
    has_numbers = any(encoding.kind_of(table[place]) != CATEGORY for place in gappy)  # else a gap is a value
    lacking = np.full(len(table), fills and has_numbers and len(gappy) == len(roles.features))
    for place in gappy if not fills or lacking[0] else ():
        lacking = lacking & table[place].gaps if fills else lacking | table[place].gaps
    lacking &= labels.codes != NO_CLASS
    why = "no feature at all" if fills else "a missing value"
    notes = [*unlabelled_notes(table, roles.label), *skip_note(table, lacking, why)]
    skipped = table.used_rows - table[roles.label].filled + int(np.count_nonzero(lacking))

    left = labels._replace(codes=np.where(lacking, NO_CLASS, labels.codes))
    if lost := [name for name, count in zip(labels.names, left.counts, strict=True) if not count]:
        notes.append(f"Every row of class {listing(lost)} was skipped for having {why}.")
        left = left.only(np.flatnonzero(left.counts).tolist())
        if len(left.names) < 2:
            raise PerceptronError(notes[-1]) if fills else AmbiguousInput(notes[-1], [{"gaps": "fill"}])
    elif len(left.names) == 1 and not classes.sides_around(left.names[0]):
        message = f"Every row has the same label, {left.names[0]}, in {title}. It takes two classes"
        if marks := table[roles.label].marks:
            raise AmbiguousInput(f"{message}, and `{marks[0]}` was taken for a gap.", [{"missing": ""}])
        raise PerceptronError(f"{message}; if another column holds them, name it with --label.")
    return left, skipped, notes


def _slips(table: Table, labels: Labels) -> list[str]:
    counts = labels.counts
    lone = np.flatnonzero(counts == 1).tolist() if counts.sum() >= _ROWS_THAT_SHOW_A_SLIP else []
    where = (f"`{labels.names[code]}` ({table.name_lines(labels.codes == code)})" for code in lone[:3])
    more = f" and {len(lone) - 3:,} more" if len(lone) > 3 else ""
    return [f"A class of just one row is likely a slip: {', '.join(where)}{more}."] if lone else []


def _stand_ins(columns: Sequence[Column], encoder: Encoder) -> Iterator[str]:
    """-999 and its like, far below all the other values, mostly stand for a gap."""
    found: dict[str, str] = {}
    for name, column in zip(encoder.names, columns, strict=True):
        least = float(np.fmin.reduce(column.numbers)) if column.number_cells else 0.0
        if least in _STAND_INS and not ((column.numbers > least) & (column.numbers < least / 2)).any():
            found[name] = numerals.exact(least)
    if found:
        marks = ",".join(dict.fromkeys(found.values()))
        yield f"If {marks} stands for a gap in {listing(found, 4)}, add `--missing {marks}`."


def _feature_notes(table: Table, roles: Roles, encoder: Encoder) -> Iterator[str]:
    places, names = list(roles.features), encoder.names
    if not table.header and places != list(range(len(places))):
        yield f"The features are column{'s' * (len(places) > 1)} {spans(places)}."
    if encoder.categories:
        sizes = (f"{names[at]} ({len(values):,})" for at, values in encoder.categories.items())
        yield f"Categories, with a weight for each value: {listing(sizes)}."
    if flags := [feature.name for feature in encoder.features if isinstance(feature, Flag)]:
        yield f"True and False are 1 and 0: {listing(flags)}."
    if roles.left_out:
        yield f"Left out: {listing(roles.left_out)}."
