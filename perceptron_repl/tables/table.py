"""A file's columns, before any has a role."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Ints, Mask
from perceptron_repl.tables.cells import Cells
from perceptron_repl.tables.column import Column
from perceptron_repl.tables.words import Notation
from perceptron_repl.wording import listing


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    lines: Ints  # each row's line in the file
    header: tuple[str, ...] | None
    notation: Notation
    notes: tuple[str, ...]  # on the file's form
    bare: Ints | None = None  # the rows of nothing but delimiters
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
        """Without the empty columns that delimiters at the ends of lines make."""
        return next(
            (c + 1 for c in reversed(range(self.width)) if self.heads[c] or self[c].filled), self.width
        )

    @cached_property
    def in_use(self) -> Mask:
        """The rows that are not bare."""
        rows = np.ones(len(self), bool)
        rows[[] if self.bare is None else self.bare] = False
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
        """The heads, as they are compared."""
        return list(map(strings.key, self.heads))

    @cached_property
    def _key_counts(self) -> Counter[str]:
        return Counter(self.keys)

    def handle(self, column: int) -> str:
        """How to name a column on a command line."""
        head = self.heads[column]
        is_usable = head and not {*head} & {*',"\\'} and not head.startswith(("--", "#"))
        return head if is_usable and self._key_counts[self.keys[column]] == 1 else str(column + 1)

    def title(self, column: int) -> str:
        return self.heads[column] or f"column {column + 1}"

    def name_lines(self, rows: Mask | Ints) -> str:
        lines = self.lines[rows].tolist()
        return ("line " if len(lines) == 1 else "lines ") + listing(lines, 3)
