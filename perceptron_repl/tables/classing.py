"""From the label's column to classes."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.limits import check_classes
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.column import CATEGORY, Column
from perceptron_repl.tables.columns import listed
from perceptron_repl.tables.damage import damage
from perceptron_repl.tables.encoding import grouped
from perceptron_repl.tables.features import FEW_VALUES
from perceptron_repl.tables.options import Options
from perceptron_repl.tables.table import Table
from perceptron_repl.tables.words import is_number_like
from perceptron_repl.wording import listing

NO_CLASS = -1


class Labels(NamedTuple):
    names: list[str]  # in the order that the file first has them
    codes: Ints  # each row's place in `names`, or NO_CLASS
    notes: list[str]

    def only(self, wanted: list[int]) -> "Labels":
        """The rows of the other classes then have none."""
        places = np.full(len(self.names) + 1, NO_CLASS, self.codes.dtype)
        places[wanted] = np.arange(len(wanted))
        return Labels([self.names[code] for code in wanted], places.take(self.codes), self.notes)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes - NO_CLASS, minlength=len(self.names) + 1)[1:]


def check_filled(table: Table, label: int) -> None:
    if not table[label].filled:
        raise PerceptronError(
            f"The label, {table.title(label)}, is empty on every row. `predict` needs none."
        )


def read_labels(table: Table, label: int, options: Options) -> Labels:
    column = table[label]
    check_filled(table, label)
    if strays := _strays(column):
        raise damage(table, {label: strays}, options, can_ignore=False)
    if options.positive is None and options.classes is None:
        _check_not_measurement(column, table.title(label))
    groups = grouped(column)
    group_of = {place: code for code, group in enumerate(groups) for place in group}
    codes = column.mapped([group_of[place] for place in range(len(group_of))], NO_CLASS)
    first_rows = np.empty(len(groups) + 1, np.int32)
    first_rows[codes[::-1]] = np.arange(len(codes), dtype=np.int32)[::-1]

    spellings = [[column.values[place] for place in group] for group in groups]
    merged = [listing((f"`{each}`" for each in names), 4) for names in spellings if len(names) > 1]
    notes = [f"Took {names} as one class." for names in merged[:5]]
    if len(groups) > 1 and len({classes.identity(names[0]) for names in spellings}) == 1:
        notes.append(f"The labels {listing(column.values)} differ only in letter case; each is a class.")
    return Labels([names[0] for names in spellings], codes, notes).only(np.argsort(first_rows[:-1]).tolist())


def chosen(text: str, names: list[str]) -> list[int]:
    """The classes that --classes keeps."""
    wanted = sorted({classes.require(name, names) for name in listed(text)})
    if len(wanted) < 2:
        raise PerceptronError(f"--classes takes two classes or more, from {listing(names)}.")
    return wanted


def positive_of(names: list[str], options: Options) -> int | None:
    if options.positive is not None:
        return classes.require(options.positive, names)
    check_classes(len(names))
    return classes.default_positive(names)


def _strays(column: Column) -> list[str]:
    """Among numeric labels, a word that turns up once or looks like a number is damage, not a class."""
    if column.declared == CATEGORY or not 0 < column.word_cells < column.number_cells or column.distinct <= 2:
        return []
    words = zip(column.words, column.word_counts, strict=True)
    return [word for word, count in words if count == 1 or is_number_like(word)]


def _check_not_measurement(column: Column, title: str) -> None:
    has_fractions = column.distinct > 2 and not column.words and not column.is_whole
    if column.declared != CATEGORY and (has_fractions or column.distinct > max(FEW_VALUES, len(column) // 2)):
        examples = listing((column.text(row)[:20] for row in range(min(len(column), 3))), 3)
        raise PerceptronError(
            f"The label, {title}, has {column.distinct:,} distinct values ({examples}), like a measurement. "
            "Name another column with --label, or one class to find with --positive."
        )
