"""From a table to what a dataset is made of, with a note of every choice made on the way."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes, numerals, strings
from perceptron_repl.data.arrays import Ints, Mask
from perceptron_repl.data.dataset import Origin, Schema
from perceptron_repl.data.encoder import Encoder, Values
from perceptron_repl.data.features import MISSING, Flag, Number
from perceptron_repl.data.limits import MAX_MAGNITUDE, MAX_TEXT_LENGTH, check_classes
from perceptron_repl.data.text import Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import kinds, roles
from perceptron_repl.tables.column import CATEGORY, NO_WORD, Column
from perceptron_repl.tables.kinds import FEW_VALUES, Merged, Typed
from perceptron_repl.tables.notation import Notation, is_number_like
from perceptron_repl.tables.options import AmbiguousInput, Options, listed
from perceptron_repl.tables.roles import Roles
from perceptron_repl.tables.table import Table, spans
from perceptron_repl.wording import counted, listing

_ROWS_THAT_SHOW_A_TYPO = 1000
_MOST_MARKS = 3  # more stray words than these are not offered as gap marks
_MOST_LISTED = 10_000  # in a note, which the summary cuts short and `data` does not


class Loaded(NamedTuple):
    schema: Schema  # whose encoder is not fitted yet
    values: Values
    codes: Ints
    skipped: int
    notes: tuple[str, ...]
    is_dated: bool
    ids: Ints | None


def load_table(table: Table, options: Options) -> Loaded:
    found = roles.choose(table, options)
    check_cells(table, found.features, options, can_ignore=options.features is None)
    label, label_notes = _read_label(table, found, options)
    label, other_classes, class_notes = _keep_classes(label, options)
    label, skipped, row_notes = _skip_rows(table, found, label, options)
    number_notes = _check_far_values(table, found.features, options)

    kept = ~label.gaps
    typed = list(found.features.values())
    if not kept.all():
        typed = [Typed(feature, column.rows(kept)) for feature, column in typed]
    typed, merges = kinds.for_training(typed, options.spellings)
    encoder = Encoder(tuple(each.feature for each in typed), options.gaps == "fill")
    values = kinds.values_of(typed, encoder)

    names = tuple(label.words)
    if options.positive is None:
        check_classes(len(names))
        positive = classes.default_positive(names)
    else:
        positive = classes.require(options.positive, names)
    width = max(table.used_width, max(found.features) + 1)
    is_named = bool(table.header) and not table.is_numbered
    origin = Origin(width, tuple(found.features), found.label, is_named, options.missing, options.decimal)
    schema = Schema(encoder, table.title(found.label), names, positive, other_classes, origin)
    notes = (
        f"Label: {schema.label}.",
        *label_notes,
        *class_notes,
        *_typo_notes(table, found.label, label),
        *_feature_notes(table, found, merges),
        *number_notes,
        *gap_notes(gap_counts(values, encoder), encoder, _MOST_LISTED),
        *row_notes,
        *table.notes,
    )
    ids, is_dated = roles.recurring_ids(table, found.left_out), roles.is_in_time_order(table)
    return Loaded(
        schema, values, label.codes[kept], skipped, notes, is_dated, ids if ids is None else ids[kept]
    )


# Cells that cannot be read


def check_cells(table: Table, features: Mapping[int, Typed], options: Options, can_ignore: bool) -> None:
    """Refuse words where numbers belong, and a text that is too long."""
    for place, (feature, column) in features.items():
        if isinstance(feature, Text) and max(map(len, column.words), default=0) > MAX_TEXT_LENGTH:
            row = column.first_row([len(value) > MAX_TEXT_LENGTH for value in column.values])
            limit = f"the limit of {MAX_TEXT_LENGTH:,} characters"
            raise PerceptronError(f"{table.name_cell(row, place)}: the text is past {limit}. Shorten it.")
    if bad := {place: typed.column for place, typed in features.items() if typed.has_bad_cells}:
        answers = []
        if can_ignore and len(bad) < len(features):
            answers.append({"ignore": ",".join([*listed(options.ignore), *map(table.handle, bad)])})
        raise _bad_cell_error(table, bad, features, options, answers)


def _bad_cell_error(
    table: Table,
    bad: Mapping[int, Column],
    features: Mapping[int, Typed],
    options: Options,
    last_answers: list[dict[str, str]],
) -> PerceptronError:
    """Name the first of the words in the `bad` columns, and offer the options that would read the file."""
    row, place = min((int((column.codes != NO_WORD).argmax()), place) for place, column in bad.items())
    word = bad[place].text(row)
    figure, unit = numerals.split_unit(word) or (word, "")
    feature = features[place].feature if place in features else None
    own_unit = feature.unit if isinstance(feature, Number) else ""
    answers: list[dict[str, str]] = []
    if isinstance(feature, Flag):
        fault = "is not True or False. Correct it, or empty the cell."
    elif abs(numerals.to_number(word) or 0) > MAX_MAGNITUDE:
        fault = f"is past the limit of {MAX_MAGNITUDE:g}. Correct it."
    elif unit and unit != own_unit:
        fault = f"has the unit {unit}, but the feature has {own_unit or 'none'}. Correct it."
    elif not is_number_like(figure):
        fault = "is not a number. Correct it, or empty the cell."
        words = {word for column in bad.values() for word in column.words[: _MOST_MARKS + 1]}
        if len(words) <= _MOST_MARKS and not any("," in word or is_number_like(word) for word in words):
            answers = [_missing_option(table, features, options, words)]
    elif readings := _readings(table, figure, options):
        fault = f"could be misread. Is it {' or '.join(readings.values())}? Then name the decimal mark."
        answers = [{"decimal": mark} for mark in readings]
    else:
        fault = f"could be misread. Write numbers like -1234{table.notation.decimal}5."
    more = sum(column.word_cells for column in bad.values()) - 1
    fault += f" Cells like it: {more:,} more." if more else ""
    return AmbiguousInput(f"{table.name_cell(row, place)}: `{word[:40]}` {fault}", answers + last_answers)


def _missing_option(
    table: Table, features: Mapping[int, Typed], options: Options, added: Iterable[str]
) -> dict[str, str]:
    """Return --missing with these marks. It replaces the usual ones, so it lists those in use too."""
    columns = [*table.columns, *(typed.column for typed in features.values())]
    marks = {*listed(options.missing), *(mark for column in columns for mark in column.marks), *added} - {""}
    return {"missing": ",".join(sorted(marks, key=lambda mark: (mark.startswith("--"), mark)))}


def _readings(table: Table, figure: str, options: Options) -> dict[str, str]:
    """Return the figure's value under each decimal mark that fits, or the one that other numbers show."""
    is_shown = not all(column.is_whole for column in table.columns)
    marks = "" if options.decimal else table.notation.decimal + ("" if is_shown else ".,")
    values = {mark: Notation(mark, has_thousands=True).number(figure) for mark in marks}
    return {mark: numerals.exact(value) for mark, value in values.items() if not np.isnan(value)}


# Numbers that may stand for gaps


def _check_far_values(table: Table, features: Mapping[int, Typed], options: Options) -> list[str]:
    """Ask about a value that very likely stands for a gap. Where that is less likely, return a note."""
    far: dict[float, list[str]] = {}  # the features in which each value lies far out and recurs
    nines: dict[float, list[str]] = {}  # those in which it is just the likes of -999, and lies apart
    ends: Counter[float] = Counter()
    for feature, column in features.values():
        if options.missing is None and type(feature) is Number and column.number_cells:
            ends.update(column.extent)
            for value in _far_nines(column):
                far.setdefault(value, []).append(feature.name)
            for value, other_end in (column.extent, column.extent[::-1]):
                if _is_far_and_recurs(column, value, other_end):
                    far.setdefault(value, []).append(feature.name)
                elif value < 0 and _is_nines(value) and not _has_between(column, value, value / 2):
                    nines.setdefault(value, []).append(feature.name)
    # The greatest value of most columns, such as a pixel's 255, is no gap in the few where it stands alone.
    far = {
        value: names for value, names in far.items() if _is_nines(value) or 2 * len(set(names)) > ends[value]
    }
    if not (found := far or nines):
        return []
    marks, where = list(map(numerals.exact, found)), listing(dict.fromkeys(chain(*found.values())), 4)
    as_gaps, as_values = (_missing_option(table, features, options, added) for added in (marks, ()))
    if far:
        question = f"{listing(marks)} recurs in {where}, far from all other values. Is it a gap?"
        raise AmbiguousInput(question, [as_gaps, as_values])
    return [f"If {listing(marks)} stands for a gap in {where}, add `--missing {as_gaps['missing']}`."]


def _far_nines(column: Column) -> list[float]:
    """Return several marks such as 998, 999 and -999 that lie far from the rest, but hide each other."""
    sample = column.numbers[:: len(column) // 2000 + 1]
    values, counts = np.unique(sample[~np.isnan(sample)], return_counts=True)
    below_power = 10 ** np.ceil(np.log10(np.abs(values) + 1)) - np.abs(values)
    is_mark = (np.abs(values) > 95) & (below_power <= 3) & (counts > 1)
    marks, rest = values[is_mark], values[~is_mark]
    if len(marks) < 2 or len(rest) <= 5:
        return []
    return list(marks[np.maximum(marks - rest[-1], rest[0] - marks) > 3 * (rest[-1] - rest[0])].tolist())


def _is_nines(value: float) -> bool:
    return bool(re.match(r"-?99+(\.|$)", numerals.exact(value)))


def _has_between(column: Column, one: float, other: float) -> bool:
    low, high = sorted((one, other))
    return any(((part > low) & (part < high)).any() for part in (column.numbers[:200], column.numbers))


def _is_far_and_recurs(column: Column, value: float, other_end: float) -> bool:
    """Say whether this least or greatest value is three times as far from the rest as those are spread."""
    if value in (0, other_end) or _has_between(column, value, (value + 3 * other_end) / 4):
        return False
    count = int(np.count_nonzero(column.numbers == value))
    if _is_nines(value):
        return count >= 2 and column.distinct > 2
    is_outward = abs(value) > abs(other_end)  # a 1 among thousands is no mark
    return is_outward and count >= max(3, column.filled / 100) and column.distinct > 5


# Classes


def check_has_labels(table: Table, place: int) -> None:
    if not table[place].filled:
        raise PerceptronError(
            f"The label, {table.title(place)}, is empty on every row. `predict` needs none."
        )


def _read_label(table: Table, found: Roles, options: Options) -> tuple[Column, list[str]]:
    """Return a column whose words are the classes, in the order that the file first has them."""
    place, column = found.label, table[found.label]
    check_has_labels(table, place)
    is_category = column.declared == CATEGORY or found.is_label_a_category
    if not is_category:
        _check_no_stray_labels(table, place, options)
        if options.positive is None and options.classes is None:
            _check_not_measurement(table, place, options)

    label, joined, kept_apart = kinds.merge_spellings(column, options.spellings)
    notes = [f"Took {_spellings(joined)} as one class{' each' * (len(joined) > 1)}."] if joined else []
    if kept_apart and options.spellings is None and column.declared != CATEGORY:
        if len(kept_apart[0]) < len(label.words):
            raise AmbiguousInput(
                f"Are the labels {_spellings(kept_apart[:1])} different classes, or spellings of one?",
                [{"spellings": "keep"}, {"spellings": "merge"}],
            )
        notes.append(f"The labels {_spellings(kept_apart)} differ only in spelling; each is a class.")
    first_rows = np.empty(len(label.words) + 1, np.int32)
    first_rows[label.codes[::-1]] = np.arange(len(label), dtype=np.int32)[::-1]
    order = np.argsort(first_rows[:-1])
    codes = label.mapped(order.argsort().tolist(), NO_WORD)
    return Column.of_words(codes, [label.words[code] for code in order]), notes


def _spellings(groups: Iterable[list[str]]) -> str:
    return "; ".join(listing(f"`{name}`" for name in group) for group in groups)


def _check_no_stray_labels(table: Table, place: int, options: Options) -> None:
    """Among numeric labels, refuse a word that looks like a number or comes just once.

    Where the user named the column, only a short one such as `l` or `1O` is taken for a typo.
    """
    column = table[place]
    if not 0 < column.word_cells < column.number_cells or column.distinct <= 2:
        return
    is_stray = [
        is_number_like(word) or (count == 1 and (options.label is None or classes.is_code(word)))
        for word, count in zip(column.words, column.word_counts, strict=True)
    ]
    if any(is_stray):
        as_classes = {"categories": ",".join([*listed(options.categories), table.handle(place)])}
        raise _bad_cell_error(table, {place: column.only_words(is_stray)}, {}, options, [as_classes])


def _check_not_measurement(table: Table, place: int, options: Options) -> None:
    column = table[place]
    has_fractions = column.distinct > 2 and not column.words and not column.is_whole
    has_fractions = has_fractions and options.spellings is None and not kinds.holds_numeric_codes(column)
    if has_fractions or column.distinct > max(FEW_VALUES, len(column) // 2):
        raise PerceptronError(
            f"The label, {table.title(place)}, has {column.distinct:,} distinct values "
            f"({table.examples(place)}), like a measurement. "
            "Name another column with --label, or one class to find with --positive."
        )


def _keep_classes(label: Column, options: Options) -> tuple[Column, tuple[str, ...], list[str]]:
    """Follow --classes. Return the labels, the classes that are left out, and a note on those."""
    if options.classes is None:
        return label, (), []
    wanted = {classes.require(name, label.words) for name in listed(options.classes)}
    if len(wanted) < 2:
        raise PerceptronError(f"--classes takes two classes or more, from {listing(label.words)}.")
    kept = label.only_words([code in wanted for code in range(len(label.words))])
    others = tuple(name for code, name in enumerate(label.words) if code not in wanted)
    note = f"Left out {counted(label.filled - kept.filled, 'row')} of {listing(others)}."
    return kept, others, [note] if others else []


def _unusable_rows(table: Table, found: Roles, fills: bool) -> Mask:
    """Mark the rows that have no feature at all or, if gaps are not filled, those with any gap."""
    features = found.features.values()
    gappy = [column for _, column in features if column.filled < len(table)]
    unusable = np.zeros(len(table), bool)
    if not fills:
        return reduce(np.logical_or, (column.gaps for column in gappy), unusable)
    # In a category a gap is a value, so without numbers no row is empty.
    if len(gappy) == len(features) and any(isinstance(feature, Number) for feature, _ in features):
        return reduce(np.logical_and, (column.gaps for column in gappy))
    return unusable


def _skip_rows(table: Table, found: Roles, label: Column, options: Options) -> tuple[Column, int, list[str]]:
    """Return the labels without those of skipped rows, how many rows are skipped, and notes on them."""
    fills = options.gaps == "fill"
    lacking = _unusable_rows(table, found, fills) & ~label.gaps
    why = "no feature at all" if fills else "a missing value"
    notes = [*unlabelled_notes(table, found.label), *skip_notes(table, lacking, why)]
    skipped = table.used_rows - table[found.label].filled + int(np.count_nonzero(lacking))

    left = label
    if lacking.any():  # a class that loses all its rows is dropped
        left = Column.of_words(np.where(lacking, NO_WORD, label.codes), label.words)
    if len(left.words) < len(label.words):
        lost = (name for name in label.words if name not in left.words)
        notes.append(f"Every row of class {listing(lost)} was skipped for having {why}.")
        if len(left.words) < 2:
            raise AmbiguousInput(notes[-1], [] if fills else [{"gaps": "fill"}])
    elif len(left.words) == 1 and not classes.sides_around(left.words[0]):
        rows = "labelled row" if skipped else "row"
        message = f"Every {rows} has the same label, {left.words[0]}, in {table.title(found.label)}"
        message += ". It takes two classes"
        if marks := table[found.label].marks:
            raise AmbiguousInput(f"{message}, and `{marks[0]}` was taken for a gap.", [{"missing": ""}])
        raise PerceptronError(f"{message}; if another column holds them, name it with --label.")
    return left, skipped, notes


# Notes


def gap_counts(values: Values, encoder: Encoder) -> dict[int, int]:
    return {at: int(np.count_nonzero(gaps)) for at, gaps in encoder.gaps(values).items()}


def gap_notes(filled: Mapping[int, int], encoder: Encoder, most: int = 6) -> Iterator[str]:
    for is_number, filling in ((True, "the training median"), (False, f"the value `{MISSING}`")):
        if counts := {at: count for at, count in filled.items() if (at in encoder.dense) == is_number}:
            where = listing((f"{encoder.names[at]} ({count:,})" for at, count in counts.items()), most)
            yield f"Filled {counted(sum(counts.values()), 'gap')} with {filling}: {where}."


def skip_notes(table: Table, rows: Mask, why: str) -> list[str]:
    count = int(np.count_nonzero(rows))
    return [f"Skipped {counted(count, 'row')} with {why}: {table.name_lines(rows)}."] if count else []


def unlabelled_notes(table: Table, label: int) -> list[str]:
    column = table[label]
    notes = skip_notes(table, column.gaps & table.in_use, "no label") if column.filled < len(column) else []
    if column.marks and column.is_wordy:
        notes.append(f'If `{column.marks[0]}` is a class and no gap, add `--missing ""`.')
    return notes


def _typo_notes(table: Table, place: int, label: Column) -> list[str]:
    """Point out a class of one row among very many rows, or a lone word among numbers."""
    lone = np.flatnonzero(label.counts == 1).tolist()
    if label.filled < _ROWS_THAT_SHOW_A_TYPO:
        stray_words = () if table[place].is_wordy else table[place].words
        lone = [code for code in lone if label.words[code] in stray_words]
    where = (f"`{label.words[code]}` ({table.name_lines(label.codes == code)})" for code in lone[:3])
    more = f" and {len(lone) - 3:,} more" if len(lone) > 3 else ""
    return [f"A class of just one row is likely a slip: {', '.join(where)}{more}."] if lone else []


def _may_be_excel_days(column: Column) -> bool:
    """Say whether all a column's numbers would be dates from 1990 to 2039."""
    return column.number_cells >= roles.FEW_ROWS and 32_874 <= column.extent[0] < column.extent[1] <= 51_136


def _feature_notes(table: Table, found: Roles, merges: Mapping[str, Merged]) -> Iterator[str]:
    places, features = list(found.features), [typed.feature for typed in found.features.values()]
    if not table.header and places != list(range(len(places))):
        yield f"The features are column{'s' * (len(places) > 1)} {spans(places)}."
    # `read_as` adds the marks that count only among numbers after those that the column had.
    marks = {each.name: column.marks[len(table[at].marks) :] for at, (each, column) in found.features.items()}
    lists = {
        "Free text, with a weight for each word": [each.name for each in features if isinstance(each, Text)],
        "Categories, with a weight for each value": [
            f"{name} ({len(each.column.words) + (each.column.filled < len(each.column)):,})"
            for name, each in merges.items()
        ],
        "Took as one value": [
            f"{name} ({_spellings(each.joined)})" for name, each in merges.items() if each.joined
        ],
        "Kept apart, unless you add `--spellings merge`": [
            f"{name} ({_spellings(each.kept_apart)})"
            for name, each in merges.items()
            if each.kept_apart and not any(table[at].declared for at in places if table.heads[at] == name)
        ],
        "True and False are 1 and 0": [each.name for each in features if isinstance(each, Flag)],
        "Units": [
            f"{each.name} ({each.unit})" for each in features if isinstance(each, Number) and each.unit
        ],
        "Took for gaps": [f"{name} ({_spellings([list(each)])})" for name, each in marks.items() if each],
        "These may be Excel's dates, as days since 1900; --ignore leaves them out": [
            each.name for each, column in found.features.values() if _may_be_excel_days(column)
        ],
        "Left out": roles.left_out_names(table, found.left_out),
    }
    yield from (f"{lead}: {listing(items, _MOST_LISTED)}." for lead, items in lists.items() if items)
    may_be_text = [place for place, why in found.left_out.items() if why in roles.MAY_BE_TEXT]
    if wordy := [place for place in may_be_text if kinds.holds_phrases(table[place])]:
        option = "--text " + strings.quoted(",".join(map(table.handle, wordy[:3])))
        yield f"To learn from the words of a column that was left out, add `{option}`."
