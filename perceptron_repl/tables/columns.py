"""Choosing a table's label and feature columns, by the few rules that the manual states."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import spelling
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import WORD
from perceptron_repl.tables.header import LABEL_HEADS
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import listing, suggestion

MOST_CLASSES = 20
_SHORTEST_COUNTER = 10  # in fewer rows, 1, 2, 3 is as likely a homework feature
_ID_HEAD = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|uuid|unnamed: ?0|row[\W_]?names?|编号|序号)|.*[a-z]I[dD]")
_COUNTER_HEAD = re.compile(r"(?i)|#|index|idx|(.*[\W_])?(row|no\.?|nr\.?|number)")


class Choices(NamedTuple):
    """The options of `load`, as typed."""

    source: str
    label: str | None = None
    features: str | None = None
    ignore: str | None = None
    classes: str | None = None
    positive: str | None = None

    def line(self, **changes: str) -> str:
        """The line to type for these options and some more."""
        options = {name: spelling.quoted(value) for name, value in self._asdict().items() if value} | changes
        source = options.pop("source")
        return " ".join(["load", source, *(f"--{name} {value}" for name, value in options.items())])


class Columns(NamedTuple):
    label: int
    features: list[int]
    left_out: list[str]  # each with its reason
    rivals: list[int]  # other columns that could be the label


def find_column(name: str, heads: Sequence[str]) -> int:
    """A column by its header, in any letter case, or by its position from 1."""
    matches = [place for place, head in enumerate(heads) if head == name]
    matches = matches or [
        place for place, head in enumerate(heads) if spelling.key(head) == spelling.key(name)
    ]
    if len(matches) == 1 and name:
        return matches[0]
    if matches and name:
        places = listing(place + 1 for place in matches)
        raise PerceptronError(f"Columns {places} are all headed `{name}`. Name one by its position.")
    if re.fullmatch(r"\d{1,6}", name) and 1 <= int(name) <= len(heads):
        return int(name) - 1
    hint = suggestion(name, filter(None, heads)) if any(heads) else f"Give a position from 1 to {len(heads)}."
    raise PerceptronError(f"There is no column `{name}`. {hint}")


def _find_all(names: str | None, heads: Sequence[str]) -> list[int]:
    """A list such as `width,height` or `1,3-32`."""
    found: list[int] = []
    for name in [] if names is None else map(str.strip, names.split(",")):
        span = name not in heads and re.fullmatch(r"(\d+)-(\d+)", name)
        first, last = sorted(find_column(end, heads) for end in (span.groups() if span else (name, name)))
        found += range(first, last + 1)
    return list(dict.fromkeys(found))


def choose(table: Table, choices: Choices) -> Columns:
    heads = [table.head(column) for column in range(table.width)]
    ignored, features = _find_all(choices.ignore, heads), _find_all(choices.features, heads)
    taken = {*ignored, *features}
    free = [column for column in range(table.width) if column not in taken]
    free = [column for column in free if not _is_margin(table, column)]
    label = _label(table, free, choices) if choices.label is None else find_column(choices.label, heads)
    for column in features:
        if column == label or column in ignored:
            role = "the label" if column == label else "ignored"
            raise PerceptronError(f"{table.title(column)} cannot be both a feature and {role}. Choose one.")
    is_stated = choices.label is not None or spelling.key(heads[label]) in LABEL_HEADS
    rivals = [] if is_stated else [column for column in free if column != label and _is_rival(table, column)]
    if features:
        return Columns(label, features, [], rivals)

    reasons = {column: why_not_feature(table, column) for column in range(table.width) if column != label}
    reasons |= {column: "ignored" for column in ignored if column != label}
    features = [column for column, reason in reasons.items() if not reason]
    left_out = [
        f"{table.title(column)} ({reason})"
        for column, reason in reasons.items()
        if reason and (reason != "empty" or table.head(column))
    ]
    if not features:
        others = f" Left out: {listing(left_out)}; --features brings a numeric one back." if left_out else ""
        raise PerceptronError(f"No numeric feature is left beside the label, {table.title(label)}.{others}")
    if features[0] == 0 and not table.header and _may_be_id(table):
        raise PerceptronError(
            "Column 1 holds long, nearly all distinct whole numbers, so it may be an id.\n"
            f"If it is an id:  {choices.line(ignore=_spans([0, *ignored]))}\n"
            f"If it is not:    {choices.line(features=_spans(features))}"
        )
    return Columns(label, features, left_out, rivals)


def _spans(columns: list[int]) -> str:
    """
    >>> _spans([0, 2, 3, 4])
    '1,3-5'
    """
    places = np.sort(columns) + 1
    runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _label(table: Table, free: list[int], choices: Choices) -> int:
    if not free:
        raise PerceptronError("No column is left for the label. Name one with --label.")
    headed = [column for column in free if spelling.key(table.head(column)) in LABEL_HEADS]
    if len(headed) == 1:
        return headed[0]
    last = next((column for column in reversed(free) if not table.is_empty(column)), free[-1])
    values = table.distinct(last)
    count, is_text = len(values), table.is_text(last)
    # Text that is different on nearly every row is a name or a remark.
    recurs = 1 < count < len(table.values) and (count <= MOST_CLASSES or 2 * count < len(table.values))
    has_classes = count == 2 or (recurs if is_text else np.count_nonzero(values < WORD) == 2)
    if not headed and has_classes and table.share_filled(last) >= 2 / 3:
        return last
    likely = headed or [column for column in free if _may_be_label(table, column)]
    if len(likely) == 1:
        return likely[0]
    examples = listing((table.cells.text(value)[:20] for value in values[:3]), 3)
    why = "" if headed else f" The last, {table.title(last)}, has {count:,} distinct values ({examples})."
    likely.sort(key=lambda column: len(table.distinct(column)))
    offers = [
        f"  {choices.line(label=table.handle(column))}    # {len(table.distinct(column))} classes"
        for column in likely[:MOST_CLASSES]
    ]
    lead = "Type one of these:" if offers else "None holds a few classes. If one is the label, name it:"
    offers = offers or [f"  {choices.line(label='COLUMN')}"]
    raise PerceptronError("\n".join([f"Which column is the label?{why} {lead}", *offers]))


def _may_be_label(table: Table, column: int) -> bool:
    if len(np.unique(table.values[:1000, column])) > MOST_CLASSES + 1:
        return False
    values = table.distinct(column)
    few = 1 < len(values) <= min(MOST_CLASSES, len(table.values) - 1)
    is_whole = bool((values == values.round()).all())
    return (
        few and is_whole and table.share_filled(column) > 0.5 and not _ID_HEAD.fullmatch(table.head(column))
    )


def _is_rival(table: Table, column: int) -> bool:
    if not table.header or len(table.values) < _SHORTEST_COUNTER or not _may_be_label(table, column):
        return False
    return len(table.distinct(column)) == 2 or table.is_text(column)


def _is_margin(table: Table, column: int) -> bool:
    """Empty, or a few notes beside the table."""
    if table.head(column):
        return False
    return table.share_filled(column) <= 0.5 if table.header else table.is_empty(column)


def why_not_feature(table: Table, column: int) -> str:
    if table.is_empty(column):
        return "empty"
    if _is_margin(table, column):
        return "mostly empty"
    if _ID_HEAD.fullmatch(table.head(column)):
        return "an id"
    if _is_counter(table, column):
        return "a row counter"
    return "text" if table.is_text(column) else ""


def _is_counter(table: Table, column: int) -> bool:
    values = table.values[:, column]
    if values[0] != np.round(values[0]) or values[0] >= WORD:
        return False
    values = values[~table.bare]
    if table.header and _COUNTER_HEAD.fullmatch(table.head(column)):
        is_index = column == 0 and not table.head(column)  # which repeats where tables were joined
        return bool((values == values.round()).all()) and (is_index or _is_nearly_distinct(table, column))
    return len(values) >= _SHORTEST_COUNTER and bool((np.diff(values) == 1).all())


def _may_be_id(table: Table) -> bool:
    values = table.distinct(0)
    is_long = (values == values.round()).all() and 10_000 <= values[len(values) // 2] < WORD
    return bool(is_long) and _is_nearly_distinct(table, 0)


def _is_nearly_distinct(table: Table, column: int) -> bool:
    return len(table.distinct(column)) > 0.8 * len(table.values)
