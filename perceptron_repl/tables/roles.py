"""Which column is the label and which are features, by the options and the rules in the manual.

Values decide, and a heading only breaks a tie. Where two readings fit, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.features import Category, Feature
from perceptron_repl.data.limits import MAX_CLASSES
from perceptron_repl.data.text import Text, split_words
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import kinds
from perceptron_repl.tables.column import CATEGORY, DATE, NO_WORD, Column
from perceptron_repl.tables.kinds import FEW_VALUES, Typed
from perceptron_repl.tables.notation import date_fields, is_date, is_number_like
from perceptron_repl.tables.options import AmbiguousInput, Options, listed
from perceptron_repl.tables.table import Table, find_column, find_columns, spans
from perceptron_repl.wording import listing

FEW_ROWS = 10  # in fewer, 1, 2, 3 is as likely a homework feature as a counter
LABEL_HEADS = ("label", "class", "target")
_LAST_HEADS = ("class", "y", "outcome", "output", "out", "result")
_VERY_WIDE = 100  # among so many unnamed columns, as of pixels, a label is at one end
_NAMING_OPTIONS = ("label", "features", "ignore", "text", "categories")
_NOT_RECURRING, _NAMES, _REMARKS = MAY_BE_TEXT = "text that does not recur", "names or codes", "remarks"
_UNIX_TIMES = [(6e8 * unit, 2.2e9 * unit) for unit in (1, 1e3, 1e6, 1e9)]  # 1989 to 2039, down to nanoseconds

# These are matched against a heading's words, as `_head_words` gives them.
_ID_HEAD = re.compile(r"(.* )?(id|uuid|guid)|id .*|unnamed 0( \d+)*|row ?names?|编号|序号")
_COUNTER_HEAD = re.compile(r"|index|idx|serial|(unnamed|level)( \d+)+|(.* )?(row|no|nr|number)")
_NAME_HEAD = re.compile(r"(.* )?((sur|first|last|user)?name|(zip|post)?code|zip|address|phone( number)?)")
_EMAIL = re.compile(r"\S+@\S+\.\w+")
_REMARK_HEAD = re.compile(r"(remark|note|comment)s?")
_DATE_HEAD = re.compile(r"(.* )?(date|datetime|time ?stamp)( .*)?")
_TIME_HEAD = re.compile(r".*(time|date|epoch|created|updated).*|(.* )?(at|ts)")


class Roles(NamedTuple):
    label: int
    features: dict[int, Typed]  # by column
    left_out: dict[int, str]  # by column, the reason
    is_label_a_category: bool  # whether --categories names it


def choose(table: Table, options: Options) -> Roles:
    heads = _column_names(table, options)
    lists = options.features, options.ignore, options.text, options.categories
    wanted, ignored, texts, categories = (find_columns(listed(names), heads) for names in lists)
    if options.label is None:
        taken = {*wanted, *ignored, *texts}
        free = [place for place in range(table.width) if place not in taken and not _is_margin(table, place)]
        label = _find_label(table, free)
    else:
        label = find_column(options.label, heads)
    forced: dict[int, Feature] = {place: Category("") for place in categories if place != label}
    forced |= dict.fromkeys(texts, Text(""))
    for place in (*wanted, *forced):
        if place == label or place in ignored:
            role = "the label" if place == label else "ignored"
            raise PerceptronError(f"{table.title(place)} cannot be both a feature and {role}. Choose one.")
    if both := {*texts} & {*categories}:
        raise PerceptronError(f"{table.title(min(both))} cannot be both text and a category. Choose one.")

    others = [place for place in range(table.width) if place != label and place not in ignored]
    places = list(dict.fromkeys([*wanted, *forced])) if wanted else others
    features, left_out = find_features(table, places, {*wanted}, forced, options.spellings)
    left_out = dict(sorted((left_out | {place: "ignored" for place in ignored if place != label}).items()))
    if not features:
        message = f"No feature is left beside the label, {table.title(label)}."
        if left_out:
            message += f" Left out: {listing(left_out_names(table, left_out))}."
            message += " --features or --text brings one back."
        raise PerceptronError(message)
    if not wanted and not table.header and 0 in features.keys() - forced.keys() and _may_be_id(table[0]):
        raise AmbiguousInput(
            "Column 1 holds long, nearly all distinct whole numbers. Is it an id to ignore, or a feature?",
            [{"ignore": spans([0, *ignored])}, {"features": spans(features)}],
        )
    return Roles(label, _named(features, heads), {} if wanted else left_out, label in categories)


def left_out_names(table: Table, left_out: dict[int, str]) -> list[str]:
    """Name each column with its reason, but for the empty ones that a delimiter too many makes."""
    return [f"{table.title(at)} ({why})" for at, why in left_out.items() if why != "empty" or table.heads[at]]


def _column_names(table: Table, options: Options) -> Sequence[str]:
    """Return the columns' names. Without a header, `x2` is the feature so named if no such name is typed."""

    def is_default(name: str) -> bool:
        return bool(re.fullmatch(r"[xX]\d+", name))

    typed = {option: listed(getattr(options, option)) for option in _NAMING_OPTIONS}
    if table.header or not any(map(is_default, chain(*typed.values()))):
        return table.heads
    others = {
        option: ",".join(n for n in names if not is_default(n)) or None for option, names in typed.items()
    }
    features = choose(table, Options(**{**options._asdict(), **others, "features": None})).features
    return [features[place].feature.name if place in features else "" for place in range(table.width)]


def _named(features: dict[int, Typed], heads: Sequence[str]) -> dict[int, Typed]:
    """Give each feature a name of its own."""
    names = {place: heads[place] or f"x{number}" for number, place in enumerate(features, 1)}
    uses = Counter(names.values())
    names = {place: name if uses[name] == 1 else f"{name}_{place + 1}" for place, name in names.items()}
    return {at: Typed(replace(feature, name=names[at]), column) for at, (feature, column) in features.items()}


def _head_words(head: str) -> str:
    """Split a heading into its words.

    >>> _head_words("EmployeeNumber"), _head_words("patientID"), _head_words("Unnamed: 0.1")
    ('employee number', 'patient id', 'unnamed 0 1')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", head).lower()))


# Features


def find_features(
    table: Table,
    places: Sequence[int],
    wanted: Collection[int],
    forced: Mapping[int, Feature],
    spellings: str | None,
) -> tuple[dict[int, Typed], dict[int, str]]:
    """Type these columns, and leave out those that are no features, each with the reason.

    The `wanted` ones all stay, as do those that are `forced` to be of a kind.
    """
    typed, reasons = {}, {}
    for place in progress.each("Typing the columns", places):
        if place in forced:
            typed[place] = Typed(forced[place], table[place])
        else:
            typed[place] = kinds.infer(table.heads[place], table[place], table.notation, spellings)
            if reason := _why_not_feature(table, place, typed[place]):
                reasons[place] = reason
    kept = [each for place, each in typed.items() if place not in reasons]
    long_texts = [column for feature, column in kept if isinstance(feature, Text)]
    for place in typed:
        is_phrases = reasons.get(place) == _NOT_RECURRING and kinds.holds_phrases(table[place])
        if is_phrases and (not kept or _shares_words(table[place], long_texts)):
            typed[place] = Typed(Text(table.heads[place]), table[place])
            del reasons[place]
    left_out = {place: reason for place, reason in reasons.items() if place not in wanted}
    return {place: each for place, each in typed.items() if place not in left_out}, left_out


def _shares_words(column: Column, long_texts: Sequence[Column]) -> bool:
    """Say whether the long texts have most of a column's words in lower case: a title's, but no name."""
    common = {word for text in long_texts for cell in text.sample for word in cell.split()}
    words = [word for cell in split_words(column.sample) for word in cell if word.isalpha()]
    return 2 * sum(word in common for word in words) > len(words)


def _why_not_feature(table: Table, place: int, typed: Typed) -> str | None:
    (feature, column), head = typed, _head_words(table.heads[place])
    if table.is_numbered:
        return None
    if not column.filled:
        return "empty"
    if _is_margin(table, place):
        return "mostly empty"
    if _is_id(column, head):
        return "an id"
    if _holds_dates(column):
        return "dates or times"
    if column.declared == CATEGORY:
        return None
    if _holds_codes(column, head):
        return _NAMES
    if isinstance(feature, Category) and column.is_wordy:
        if _REMARK_HEAD.fullmatch(head) and (column.distinct == 1 or table.share_filled(place) < 0.5):
            return _REMARKS
        return None if kinds.recurs(column) else _NOT_RECURRING
    if column.words:
        return None
    if _holds_time_stamps(column, head):
        return "a time stamp"
    if _counts_rows(table, place, head):
        return "a row counter" if not head or _is_monotonic(column.known_numbers) else "an id"
    return "an id" if _holds_serial_numbers(column) else None


def _is_margin(table: Table, place: int) -> bool:
    """Say whether a column is empty, or just a few notes beside the table."""
    if table.heads[place]:
        return False
    return table.share_filled(place) <= 0.5 if table.header else not table[place].filled


def _is_id(column: Column, head: str) -> bool:
    """Say whether a column is headed as an id, and holds neither measurements nor a short list."""
    if not _ID_HEAD.fullmatch(head) or not column.is_whole:
        return False
    return not column.has_at_most(min(FEW_VALUES, column.filled // 3))


def _holds_codes(column: Column, head: str) -> bool:
    """Say whether a column has many values headed as names, addresses, or codes like `PC 17599`."""
    if _NAME_HEAD.fullmatch(head) and column.is_whole and not column.has_at_most(FEW_VALUES):
        return True
    if 2 * sum(bool(_EMAIL.fullmatch(word)) for word in column.sample) > len(column.sample):
        return True
    if not column.number_cells or not column.words or not column.is_whole or column.has_at_most(FEW_ROWS):
        return False
    codes = [word for word in column.sample if re.search(r"\d{3}", word) and not is_number_like(word)]
    is_coded = len(codes) >= max(2, len(column.sample) / 2) and not kinds.is_long_text(column)
    return is_coded and bool(np.mean(column.known_numbers >= 1000) > 0.5)


def is_id_head(head: str) -> bool:
    return bool(_ID_HEAD.fullmatch(_head_words(head)))


def recurring_ids(table: Table, places: Iterable[int]) -> Ints | None:
    """Return each row's id, or -1, if one of these columns gives several rows the same id."""
    columns = (table[place] for place in places if is_id_head(table.heads[place]))
    recurring = [column for column in columns if FEW_VALUES < column.distinct < 0.95 * column.filled]
    return min(recurring, key=lambda column: column.distinct).places.astype(np.int32) if recurring else None


def _holds_serial_numbers(column: Column) -> bool:
    """Say whether a column has whole numbers of one length, eight digits or more, that hardly repeat."""
    if column.filled < FEW_VALUES or column.numbers[0] < 1e7 or not column.is_whole:
        return False
    values = column.distinct_numbers
    digits = {len(f"{value:.0f}") for value in (values[0], values[-1])}
    return values[0] >= 1e7 and len(digits) == 1 and len(values) > 0.98 * column.filled


def _may_be_id(column: Column) -> bool:
    """Say whether a column has long whole numbers, nearly all distinct."""
    if column.words or not column.filled or not column.is_whole:
        return False
    values = column.distinct_numbers
    return bool(values[len(values) // 2] >= 10_000) and len(values) > 0.8 * len(column)


def _counts_rows(table: Table, place: int, head: str) -> bool:
    column = table[place]
    if table.header and _COUNTER_HEAD.fullmatch(head):
        is_index = place == 0 and not table.heads[0]  # which repeats where tables were joined
        return column.is_whole and (is_index or column.distinct > 0.8 * table.used_rows)
    if column.number_cells < max(FEW_ROWS, table.used_rows):
        return False
    values = column.known_numbers
    return column.is_whole and bool((np.diff(values) == 1).all())


# Dates


def _holds_dates(column: Column) -> bool:
    has_words = column.word_cells > column.number_cells and column.declared != CATEGORY
    is_short = has_words and kinds.mean_words(column) < kinds.LONG_TEXT  # a line of a log starts with a date
    return column.declared == DATE or (is_short and 2 * sum(map(is_date, column.sample)) > len(column.sample))


def _holds_time_stamps(column: Column, head: str) -> bool:
    """Find Unix times or 20240301, in order or under a heading of time, or large numbers headed as dates."""
    if column.numbers[0] < 10_000 or column.words or column.filled < FEW_ROWS:
        return False
    values, (least, most) = column.known_numbers, column.extent
    if _DATE_HEAD.fullmatch(head):
        return bool(least >= 10_000)
    is_time = any(first <= least and most <= last for first, last in _UNIX_TIMES)
    if least > 1900_00_00 and most < 2100_00_00:
        is_time = column.is_whole and bool(((values % 100 <= 31) & (values % 10_000 <= 12_31)).all())
    return is_time and bool(_TIME_HEAD.fullmatch(head) or (least < most and _is_monotonic(values)))


def _is_monotonic(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_in_time_order(table: Table) -> bool:
    """Say whether some column of dates or time stamps runs one way, whatever its role."""
    rows = slice(None, None, len(table) // 500 + 1)
    for head, column in zip(table.heads, table.columns, strict=True):
        if column.word_cells > column.number_cells and _holds_dates(column):
            codes = column.codes[rows].tolist()
            dates = [date_fields(column.words[code]) for code in codes if code != NO_WORD]
            # The year may come first or last, and the day before or after the month.
            orders = (0, 1, 2), (2, 1, 0), (2, 0, 1), range(6)
            readings = [[[date[at] for at in order] for date in dates] for order in orders]
        elif column.declared == DATE or _holds_time_stamps(column, _head_words(head)):
            readings = [column.known_numbers[rows, None].tolist()]
        else:
            continue
        for times in readings:
            steps = Counter(later > time for time, later in pairwise(times) if later != time)
            fewer, more = sorted((steps[True], steps[False]))
            if len(times) >= FEW_ROWS and more >= max(3, 50 * fewer):
                return True
    return False


# The label


def _find_label(table: Table, free: list[int]) -> int:
    """Find the label among the columns that no option has given another role."""
    if not free:
        raise PerceptronError("No column is left for the label. Name one with --label.")
    last = next((place for place in reversed(free) if table[place].filled), free[-1])
    counts_rivals = table.header is not None and len(table) >= FEW_ROWS  # else too little tells them apart
    likely = _labels_by_name(table, free, last, counts_rivals)
    likely = likely or _labels_by_values(table, free, last, counts_rivals)
    if len(likely) != 1:
        raise _label_question(table, likely, last)
    return likely[0]


def _labels_by_name(table: Table, free: list[int], last: int, counts_rivals: bool) -> list[int]:
    """Return the columns that a heading, or the file's format, makes the label."""
    headed = [place for place in free if table.keys[place] in LABEL_HEADS]
    if table.label in free:
        return list({table.label, *(place for place in headed if table[place].declared == CATEGORY)})
    if not counts_rivals:
        return headed
    if sure := [place for place in headed if table.keys[place] != "class" or place == last]:
        return sure
    unrivalled = [place for place in headed if not _has_rival(table, free, place)]
    return unrivalled + [last] * _is_headed_as_outcome(table, last, free)


def _labels_by_values(table: Table, free: list[int], last: int, counts_rivals: bool) -> list[int]:
    """Return the columns that could be the label, where no heading says."""
    if not table.header and len(free) > _VERY_WIDE:
        # A pixel at the edge of a picture is nearly always 0, with a few other values once each.
        ends = [at for at in (free[0], last) if _may_be_label(table, at)]
        ends = [at for at in ends if np.mean(table[at].counts == 1) < 0.5]
        free, last = (ends, ends[-1]) if ends else (free, last)
    is_last = _has_classes(table[last]) and table.share_filled(last) >= 2 / 3
    is_class_elsewhere = any(table.keys[place] == "class" for place in free)
    is_rivalled = counts_rivals and (is_class_elsewhere or _has_rival(table, free, last))
    if (is_last and not is_rivalled) or _is_headed_as_outcome(table, last, free):
        return [last]
    others = [place for place in free if place != last and _may_be_label(table, place)]
    # A last column of one class is a label too, unless that is plainly another: words, or the first.
    has_plain_label = any(place == free[0] or table[place].is_wordy for place in others)
    is_one_side = table[last].has_at_most(1) and any(map(classes.sides_around, table[last].values))
    return others + [last] * (is_last or (is_one_side and not has_plain_label) or _may_be_label(table, last))


def _is_headed_as_outcome(table: Table, last: int, free: list[int]) -> bool:
    """Say whether the last column holds classes under a heading such as `y`, and is no coordinate."""
    column = table[last]
    if table.keys[last] not in _LAST_HEADS or not column.filled or not column.has_at_most(MAX_CLASSES):
        return False
    if column.is_wordy or column.distinct <= 2:
        return column.distinct == 1 or _has_classes(column)
    follows_x = table.keys[last - 1 : last + 1] == ["x", "y"]
    is_coordinate = follows_x and _has_rival(table, [place for place in free if place < last - 1], last)
    return column.is_whole and column.distinct <= max(FEW_VALUES, len(table) // 5) and not is_coordinate


def _has_classes(column: Column) -> bool:
    """Say whether a column has two values, or words or codes that recur."""
    if not column.is_wordy:
        is_two_and_typos = column.word_cells <= column.number_cells and len(column.distinct_numbers) == 2
        return column.distinct == 2 or is_two_and_typos or kinds.holds_numeric_codes(column)
    count = column.distinct
    recurs = 1 < count < len(column) and (count <= FEW_VALUES or 2 * count < len(column))
    return (count == 2 or recurs) and not _holds_dates(column) and not kinds.is_long_text(column)


def _may_be_label(table: Table, place: int) -> bool:
    column = table[place]
    most = max(FEW_VALUES, min(MAX_CLASSES, len(table) // 5)) if column.is_wordy else FEW_VALUES
    if not column.has_at_most(min(most, len(table) - 1)) or column.distinct < 2 or not column.is_whole:
        return False
    is_id = is_id_head(table.heads[place])
    return table.share_filled(place) > 0.5 and not is_id and not _holds_dates(column)


def _has_rival(table: Table, free: list[int], label: int) -> bool:
    """Say whether another column has two values, or a short list of words."""
    return any(
        table[place].has_at_most(FEW_VALUES if table[place].is_wordy else 2) and _may_be_label(table, place)
        for place in free
        if place != label
    )


def _label_question(table: Table, likely: list[int], last: int) -> PerceptronError:
    about_last = f"The last, {table.title(last)}, has {table[last].distinct:,} distinct values"
    if not likely:
        return PerceptronError(
            f"No column holds a few classes, as a label does. {about_last} ({table.examples(last)}). "
            "Name the label with --label."
        )
    first = next((place for place in range(table.width) if table[place].distinct < 0.9 * len(table)), 0)

    kind_counts = Counter(table[place].is_wordy for place in likely)

    def likelihood(place: int) -> float:
        """Favour a heading such as `test result`, either end, two values, an odd kind out, and no gaps."""
        column, words = table[place], _head_words(table.heads[place]).split()
        is_headed = len(words) > 1 and not {*LABEL_HEADS, *_LAST_HEADS}.isdisjoint(words)
        by_place = 0.6 if place == last else 0.55 if place == first else 0
        is_coded = column.is_wordy or column.distinct == 2  # more numbers may be a count or a year
        by_values = max(2 / column.distinct, 0.5) + is_coded / kind_counts[column.is_wordy]
        return 2 * is_headed + by_place + by_values - 0.3 * (table.share_filled(place) < 1)

    best, others = np.split(sorted(likely, key=likelihood, reverse=True), [3])
    choices = [f"{table.title(at)} ({listing((value[:20] for value in table[at].values), 3)})" for at in best]
    question = f"Which column is the label: {', '.join(choices[:-1])} or {choices[-1]}?"
    if len(others):
        question += f" Or give --label another, such as {listing(map(table.title, others), 12)}."
    if last not in likely:
        question += f" {about_last}."
    return AmbiguousInput(question, [{"label": table.handle(place)} for place in best])
