"""Giving each column its role, from the options and by the few rules that the manual states."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import strings
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.features import is_margin, may_be_id, why_not_feature
from perceptron_repl.tables.label import find_label
from perceptron_repl.tables.options import AmbiguousInput, Options
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import listing, suggestion


class Roles(NamedTuple):
    label: int
    features: dict[int, str]  # each column with its name
    left_out: list[str]  # each with its reason


def find_column(name: str, heads: Sequence[str]) -> int:
    """A column by its header, in any letter case, or by its position from 1."""
    matches = [place for place, head in enumerate(heads) if head == name]
    matches = matches or [place for place, head in enumerate(heads) if strings.key(head) == strings.key(name)]
    if len(matches) == 1 and name:
        return matches[0]
    if matches and name:
        places = listing(place + 1 for place in matches)
        raise PerceptronError(f"Columns {places} are all headed `{name}`. Name one by its position.")
    if re.fullmatch(r"\d{1,6}", name) and 1 <= int(name) <= len(heads):
        return int(name) - 1
    hint = suggestion(name, filter(None, heads)) if any(heads) else f"Give a position from 1 to {len(heads)}."
    raise PerceptronError(f"There is no column `{name}`. {hint}")


def find_columns(names: Iterable[str], heads: Sequence[str]) -> list[int]:
    """Names, positions, and ranges such as `3-32`."""
    found: list[int] = []
    for name in names:
        span = name not in heads and re.fullmatch(r"(\d+)-(\d+)", name)
        first, last = sorted(find_column(end, heads) for end in (span.groups() if span else (name, name)))
        found += range(first, last + 1)
    return list(dict.fromkeys(found))


def spans(columns: Iterable[int]) -> str:
    """
    >>> spans([0, 2, 3, 4, 1])
    '1,3-5,2'
    """
    places = np.array(list(columns)) + 1
    runs = np.split(places, np.flatnonzero(np.diff(places) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def listed(names: str | None) -> list[str]:
    return [] if names is None else list(map(str.strip, names.split(",")))


def choose(table: Table, options: Options) -> Roles:
    heads = _heads(table, options)
    ignored, features = (find_columns(listed(names), heads) for names in (options.ignore, options.features))
    if options.label is None:
        taken = {*ignored, *features}
        label = find_label(
            table, [c for c in range(table.width) if c not in taken and not is_margin(table, c)]
        )
    else:
        label = find_column(options.label, heads)
    for column in features:
        if column == label or column in ignored:
            role = "the label" if column == label else "ignored"
            raise PerceptronError(f"{table.title(column)} cannot be both a feature and {role}. Choose one.")
    if features:
        return Roles(label, _named(features, heads), [])

    reasons = dict.fromkeys(ignored, "ignored")
    for column in range(table.width):
        if column not in reasons and column != label and (reason := why_not_feature(table, column)):
            reasons[column] = reason
    features = [column for column in range(table.width) if column != label and column not in reasons]
    left_out = [
        f"{heads[column] or table.title(column)} ({reason})"
        for column, reason in sorted(reasons.items())
        if column != label and (reason != "empty" or heads[column])
    ]
    if not features:
        others = f" Left out: {listing(left_out)}; --features brings one back." if left_out else ""
        raise PerceptronError(f"No feature is left beside the label, {table.title(label)}.{others}")
    if features[0] == 0 and not table.header and may_be_id(table[0]):
        raise AmbiguousInput(
            "Column 1 holds long, nearly all distinct whole numbers. Is it an id to ignore, or a feature?",
            [{"ignore": spans([0, *ignored])}, {"features": spans(features)}],
        )
    return Roles(label, _named(features, heads), left_out)


def _heads(table: Table, options: Options) -> Sequence[str]:
    """Without a header, `x2` means the feature that has that name when such names are not typed."""

    def is_default(name: str) -> bool:
        return bool(re.fullmatch(r"[xX]\d+", name))

    typed = {option: listed(getattr(options, option)) for option in ("label", "features", "ignore")}
    if table.header or not any(is_default(name) for names in typed.values() for name in names):
        return table.heads
    ignore = ",".join(name for name in typed["ignore"] if not is_default(name)) or None
    label = None if any(map(is_default, typed["label"])) else options.label
    names = choose(table, options._replace(label=label, features=None, ignore=ignore)).features
    return [names.get(column, "") for column in range(table.width)]


def _named(features: list[int], heads: Sequence[str]) -> dict[int, str]:
    names = {column: heads[column] or f"x{place}" for place, column in enumerate(features, 1)}
    uses = Counter(names.values())
    return {column: name if uses[name] == 1 else f"{name}_{column + 1}" for column, name in names.items()}
