"""Which columns are no features: ids, codes, counters, dates and text that does not recur."""

import re

import numpy as np

from perceptron_repl.tables.column import CATEGORY, DATE, Column
from perceptron_repl.tables.table import Table
from perceptron_repl.tables.words import is_date, is_number_like

FEW_ROWS = 10  # in fewer, 1, 2, 3 is as likely a homework feature as a counter
FEW_VALUES = 20  # as many as a short list has

# These are matched against a head's words, as `_words` gives them.
_ID_HEAD = re.compile(r"(.* )?(id|uuid|guid)|id .*|unnamed 0( \d+)*|row ?names?|编号|序号")
_COUNTER_HEAD = re.compile(r"|index|idx|udi|sno|serial|(unnamed|level)( \d+)+|(.* )?(row|no|nr|number)")
_CODE_HEAD = re.compile(r"(.* )?((sur|first|last|user)?name|(zip|post)?code|zip|phone( number)?)")
_REMARK_HEAD = re.compile(r"(remark|note|comment)s?")
_DATE_HEAD = re.compile(r"(.* )?(date|datetime|time ?stamp)( .*)?")
_TIME_HEAD = re.compile(r".*(time|date|epoch|created|updated).*|(.* )?(at|ts)")
_UNIX_TIMES = [(6e8 * unit, 2.2e9 * unit) for unit in (1, 1e3, 1e6, 1e9)]  # 1989 to 2039, down to nanoseconds


def _words(head: str) -> str:
    """
    >>> _words("EmployeeNumber"), _words("patientID"), _words("Unnamed: 0.1")
    ('employee number', 'patient id', 'unnamed 0 1')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", head).lower()))


def is_id_head(head: str) -> bool:
    return bool(_ID_HEAD.fullmatch(_words(head)))


def is_date_column(column: Column) -> bool:
    has_words = column.word_cells > column.number_cells and column.declared != CATEGORY
    return column.declared == DATE or (
        has_words and 2 * sum(map(is_date, column.sample)) > len(column.sample)
    )


def is_margin(table: Table, place: int) -> bool:
    """Empty, or a few notes beside the table."""
    if table.heads[place]:
        return False
    return table.share_filled(place) <= 0.5 if table.header else not table[place].filled


def why_not_feature(table: Table, place: int) -> str | None:
    column, head = table[place], _words(table.heads[place])
    if table.is_numbered:
        return None
    if not column.filled:
        return "empty"
    if is_margin(table, place):
        return "mostly empty"
    if _ID_HEAD.fullmatch(head):
        return "an id"
    if is_date_column(column):
        return "dates or times"
    if column.declared == CATEGORY:
        return None
    if _holds_codes(column, head):
        return "names or codes"
    if (
        column.is_text
        and _REMARK_HEAD.fullmatch(head)
        and (column.distinct == 1 or table.share_filled(place) < 0.5)
    ):
        return "remarks"
    if column.is_text:
        recurs = 2 * column.distinct <= column.filled or column.distinct < min(column.filled, 6)
        return None if recurs or column.is_true_or_false else "text that does not recur"
    if column.words:
        return None
    if _is_stamp(column, head):
        return "a time stamp"
    if not _counts(table, place, head):
        return None
    return "a row counter" if not head or _is_in_order(column.known_numbers) else "an id"


def _holds_codes(column: Column, head: str) -> bool:
    """Many values under such a head, or long whole numbers among the likes of `PC 17599`."""
    if _CODE_HEAD.fullmatch(head) and column.is_whole and not column.has_at_most(FEW_VALUES):
        return True
    codes = [word for word in column.sample if re.search(r"\d{3}", word) and not is_number_like(word)]
    if len(codes) < max(2, len(column.sample) / 2) or not column.number_cells or not column.is_whole:
        return False
    return not column.has_at_most(FEW_ROWS) and bool(np.mean(column.known_numbers >= 1000) > 0.5)


def _is_stamp(column: Column, head: str) -> bool:
    """Unix times or 20240301, in order or under a head that says so; or any large numbers headed as dates."""
    if column.filled < FEW_ROWS or column.numbers[0] < 10_000:
        return False
    values = column.known_numbers
    least, most = values.min(), values.max()
    if _DATE_HEAD.fullmatch(head):
        return bool(least >= 10_000)
    is_time = any(first <= least and most <= last for first, last in _UNIX_TIMES)
    if least > 1900_00_00 and most < 2100_00_00:
        is_time = column.is_whole and bool(((values % 100 <= 31) & (values % 10_000 <= 12_31)).all())
    return is_time and bool(_TIME_HEAD.fullmatch(head) or (least < most and _is_in_order(values)))


def _is_in_order(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _counts(table: Table, place: int, head: str) -> bool:
    column = table[place]
    if table.header and _COUNTER_HEAD.fullmatch(head):
        is_index = place == 0 and not table.heads[0]  # which repeats where tables were joined
        return column.is_whole and (is_index or column.distinct > 0.8 * table.used_rows)
    if column.filled < max(FEW_ROWS, table.used_rows):
        return False
    values = column.known_numbers
    return bool(
        values[-1] - values[0] == len(values) - 1 and column.is_whole and (np.diff(values) == 1).all()
    )


def may_be_id(column: Column) -> bool:
    """Long whole numbers, nearly all distinct."""
    if column.words or not column.filled or not column.is_whole:
        return False
    values = column.number_tally[0]
    return bool(values[len(values) // 2] >= 10_000) and len(values) > 0.8 * len(column)
