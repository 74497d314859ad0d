"""Words where numbers belong: naming the first, and the options that would read the file."""

from collections.abc import Mapping, Sequence

import numpy as np

from perceptron_repl.data import numerals
from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.columns import listed
from perceptron_repl.tables.options import AmbiguousInput, Options
from perceptron_repl.tables.table import Table
from perceptron_repl.tables.words import Notation, is_number_like

_MOST_MARKS = 3


def damage(
    table: Table, strays: Mapping[int, Sequence[str]], options: Options, can_ignore: bool
) -> PerceptronError:
    """`strays` has the words that each damaged column should not hold."""
    rows = {}
    for place, words in strays.items():
        is_stray = np.array([*map(set(words).__contains__, table[place].words), False])
        rows[place] = np.flatnonzero(is_stray.take(table[place].codes))
    place = min(rows, key=lambda place: rows[place][0])
    word = table[place].text(rows[place][0])

    answers: list[dict[str, str]] = []
    if abs(numerals.to_number(word) or 0) > MAX_MAGNITUDE:
        fault = f"is past the limit of {MAX_MAGNITUDE:g}. Correct it."
    elif not is_number_like(word):
        fault, answers = "is not a number. Correct it, or empty the cell.", _as_gaps(table, strays, options)
    elif answers := _decimal_marks(table, word, options):
        values = (numerals.exact(Notation(each["decimal"], True).number(word)) for each in answers)
        fault = f"could be misread. Is it {' or '.join(values)}? Then say which mark is the decimal one."
    else:
        plain = f"-1234{table.notation.decimal}5"
        fault = f"could be misread. Write numbers like {plain}, with no thousands marks, brackets or units."
    if can_ignore and options.features is None:
        answers.append({"ignore": ",".join([*listed(options.ignore), *map(table.handle, strays)])})
    more = sum(map(len, rows.values())) - 1
    where = f"Line {table.lines[rows[place][0]]}, column {table.heads[place] or place + 1}"
    message = f"{where}: `{word[:40]}` {fault}" + (f" Cells like it: {more:,} more." if more else "")
    return AmbiguousInput(message, answers) if answers else PerceptronError(message)


def _as_gaps(table: Table, strays: Mapping[int, Sequence[str]], options: Options) -> list[dict[str, str]]:
    """--missing takes the place of the usual marks, so those that the file uses are listed too."""
    words = {
        word for words in strays.values() for word in words[: _MOST_MARKS + 1] if not is_number_like(word)
    }
    if len(words) > _MOST_MARKS or any("," in word for word in words):
        return []
    marks = {*listed(options.missing), *(mark for column in table.columns for mark in column.marks), *words}
    return [{"missing": ",".join(sorted(marks - {""}, key=lambda mark: (mark.startswith("--"), mark)))}]


def _decimal_marks(table: Table, word: str, options: Options) -> list[dict[str, str]]:
    """Those under which the word is a number. If the file's other numbers show the mark, just that one."""
    is_shown = not all(column.is_whole for column in table.columns)
    marks = "" if options.decimal else table.notation.decimal + ("" if is_shown else ".,")
    fitting = (mark for mark in dict.fromkeys(marks) if not np.isnan(Notation(mark, True).number(word)))
    return [{"decimal": mark} for mark in fitting]
