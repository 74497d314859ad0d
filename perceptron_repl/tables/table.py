"""A file's columns, before any has a role, and how users and messages name them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Ints, Mask
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import Cells
from perceptron_repl.tables.column import Column
from perceptron_repl.tables.notation import Notation
from perceptron_repl.wording import listing, suggestion


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    lines: Ints  # each row's line in the file
    header: tuple[str, ...] | None
    notation: Notation
    notes: tuple[str, ...]  # on the file's form
    blank: Ints | None = None  # the rows of nothing but delimiters
    label: int | None = None  # where the format says which column it is
    is_numbered: bool = False  # its features are x1, x2, ..., as many as are not always 0
    written: Sequence[Cells] = ()  # blocks of rows as the file has them, if they were asked for
    has_more: bool = False  # it is a part of a file, and not the last

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, column: int) -> Column:
        return self.columns[column]

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def used_width(self) -> int:
        """Return the width without the empty columns that delimiters at the ends of lines make."""
        used = (place for place in reversed(range(self.width)) if self.heads[place] or self[place].filled)
        return next(used, self.width - 1) + 1

    @cached_property
    def in_use(self) -> Mask:
        """Mark the rows that hold more than delimiters."""
        rows = np.ones(len(self), bool)
        rows[[] if self.blank is None else self.blank] = False
        return rows

    @cached_property
    def used_rows(self) -> int:
        return int(np.count_nonzero(self.in_use))

    def share_filled(self, column: int) -> float:
        return self[column].filled / max(self.used_rows, 1)

    @cached_property
    def heads(self) -> tuple[str, ...]:
        return self.header or ("",) * self.width

    @cached_property
    def keys(self) -> list[str]:
        """Return the headings as they are compared."""
        return list(map(strings.key, self.heads))

    @cached_property
    def _key_counts(self) -> Counter[str]:
        return Counter(self.keys)

    def handle(self, column: int) -> str:
        """Return a name for the column that can be typed on a command line."""
        head = self.heads[column]
        is_usable = head and not {*head} & {*',"\\'} and not head.startswith(("--", "#"))
        return head if is_usable and self._key_counts[self.keys[column]] == 1 else str(column + 1)

    def title(self, column: int) -> str:
        return self.heads[column] or f"column {column + 1}"

    def examples(self, column: int) -> str:
        return listing(self[column].text(row)[:20] for row in range(min(len(self), 3)))

    def name_cell(self, row: int, column: int) -> str:
        return f"Line {self.lines[row]}, column {self.heads[column] or column + 1}"

    def name_lines(self, rows: Mask | Ints) -> str:
        lines = self.lines[rows].tolist()
        return ("line " if len(lines) == 1 else "lines ") + listing(lines, 3)


def find_column(name: str, heads: Sequence[str]) -> int:
    """Find a column by its heading, in any letter case, or by its position from 1."""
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
    """Find columns by names, positions, and ranges such as `3-32`."""
    found: list[int] = []
    for name in names:
        span = name not in heads and re.fullmatch(r"(\d+)-(\d+)", name)
        first, last = sorted(find_column(end, heads) for end in (span.groups() if span else (name, name)))
        found += range(first, last + 1)
    return list(dict.fromkeys(found))


def spans(columns: Iterable[int]) -> str:
    """Write columns as they are typed, counted from 1.

    >>> spans([0, 2, 3, 4, 1])
    '1,3-5,2'
    """
    places = np.array(list(columns)) + 1
    runs = np.split(places, np.flatnonzero(np.diff(places) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
