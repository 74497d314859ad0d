"""Working out from a file's first lines how its cells are parted and written."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from perceptron_repl.data import numerals
from perceptron_repl.data.limits import MAX_LINE_BYTES
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.words import is_number_like, is_word

SPACES = " "
DELIMITERS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "，": "wide commas",
    "|": "bars",
    SPACES: "spaces",
}
Body: TypeAlias = list[
    list[str]
]  # the sampled rows of the usual width; those with a number, if many have one
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")


class Row(NamedTuple):
    line: int
    last_line: int  # later than `line` where a quoted cell holds a line break
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class Layout(NamedTuple):
    delimiter: str
    width: int
    text_columns: frozenset[int]
    is_all_text: bool  # but for empty columns

    def is_comment(self, cells: list[str]) -> bool:
        first = cells[0].strip()
        if not first.startswith(("#", "```")):
            return False
        # A spreadsheet's #N/A or #### is a value, and so is #12 or #ff0000 in a column of text.
        value = r"#\w.*" if 0 in self.text_columns else r"#[A-Z][A-Z/0]+[!?]?|#{3,}"
        is_row = len(cells) == self.width and (self.is_all_text or any(map(is_number_like, cells)))
        return not (is_row and re.fullmatch(value, first))


def split(lines: Iterable[str], delimiter: str, first_line: int = 1) -> Iterator[Row]:
    if delimiter == SPACES:
        lines = (" ".join(line.split()) + "\n" for line in lines)
    csv.field_size_limit(MAX_LINE_BYTES)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield Row(line, first_line + reader.line_num - 1, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise PerceptronError(f"Line {line} has an endless cell. Is a closing quote missing?") from error


def sniff(lines: list[str], delimiter: str | None) -> tuple[Layout, list[Row], Body]:
    delimiter = delimiter or _delimiter(lines[:40] + lines[40:][-10:])
    rows = list(split(lines, delimiter))
    if not (body := _body(rows)):
        raise PerceptronError("It has no rows of data.")
    columns = list(zip(*body, strict=True))
    text = frozenset(place for place, cells in enumerate(columns) if _is_text(cells))
    is_all_text = all(place in text or not "".join(cells).strip() for place, cells in enumerate(columns))
    return Layout(delimiter, len(columns), text, is_all_text), rows, body


def _body(rows: Iterable[Row]) -> Body:
    filled = [row.cells for row in rows if row.filled]
    filled = [cells for cells in filled if not cells[0].lstrip().startswith("#")] or filled
    numeric = _of_usual_width([cells for cells in filled if any(map(is_number_like, cells))])
    parted = _of_usual_width([cells for cells in filled if len(cells) > 1])
    return (numeric if 3 * len(numeric) >= len(parted) else parted) or _of_usual_width(filled)


def _of_usual_width(rows: Body) -> Body:
    widths = Counter(map(len, reversed(rows))).most_common(1)
    return [cells for cells in rows if len(cells) == widths[0][0]]


def _delimiter(lines: list[str]) -> str:
    """The one that brings out most numbers, unless only another fits the header."""
    splits = {mark: list(split(lines, mark)) for mark in DELIMITERS if mark in "".join(lines) or mark in ", "}
    bodies = {mark: _body(rows) for mark, rows in splits.items()}
    found = {
        mark: sum(is_number_like(cell) for cells in body for cell in cells if len(cells) > 1)
        for mark, body in bodies.items()
    }
    marks = sorted((mark for mark in splits if mark != SPACES), key=lambda mark: -found[mark])
    for mark in marks:
        rows = [row.cells for row in splits[mark] if row.cells]
        if found[mark] and len(set(map(len, rows))) == 1 and not any(map(is_number_like, rows[0])):
            return mark

    parted = {mark: sum(len(cells) > 1 for cells in body) for mark, body in bodies.items()}
    best = marks[0] if found[marks[0]] else max(marks, key=parted.__getitem__)
    # Spaces also part the words of a name, so they must part numbers to win.
    body = bodies[best]
    runs = sum(any(re.fullmatch(r"[-+.,\deE]+(\s+[-+.,\deE]+)+", cell) for cell in row) for row in body)
    uneven_tabs = best == "\t" and len(body) < len(bodies[SPACES])
    if found[SPACES] > found[best] and (uneven_tabs or runs > len(body) / 2):
        return SPACES
    # Or, where no mark brings out a number, part far more lines alike than any other does.
    has_rows = found[SPACES] or parted[SPACES] > 0.8 * sum(bool(row.filled) for row in splits[SPACES])
    return SPACES if not found[best] and has_rows and parted[SPACES] > 1.5 * parted[best] else best


def _is_text(cells: tuple[str, ...]) -> bool:
    below_header = cells[1:] or cells
    return sum(map(is_word, below_header)) > sum(map(is_number_like, below_header))


def decimal_mark(body: Body, delimiter: str, trusts_points: bool) -> str:
    """Where 1.020 or 1,200 could be either, this is the mark that they lack: reading them then asks."""
    commas, points = _with_mark(body, ","), _with_mark(body, ".")
    if delimiter == SPACES and commas and len(body[0]) == 2:
        raise PerceptronError(
            f"`{commas[0][1]}` could be one number or two. Part the cells by commas alone, or by semicolons."
        )
    marked, mark, other = (commas, ",", ".") if len(commas) > len(points) else (points, ".", ",")
    if not marked or not all(_MAY_BE_THOUSANDS.fullmatch(cell) for _, cell in marked):
        return mark
    if mark == "." and (trusts_points or delimiter in (",", SPACES)):
        return mark
    if (delimiter == ";") != (mark == ","):  # semicolons are there because the comma is taken
        return other
    # The mark suits the delimiter, but 812 beside 2.155 is suspect. Between semicolons, so is 6.
    shortest = 1 if mark == "," else 3
    beside = (row[place].strip().lstrip("-") for place in {place for place, _ in marked} for row in body)
    return other if any(cell.isdecimal() and shortest <= len(cell) <= 3 for cell in beside) else mark


def _with_mark(body: Body, mark: str) -> list[tuple[int, str]]:
    """The numbers that hold it, each with its column."""
    cells = ((place, cell.strip()) for row in body for place, cell in enumerate(row) if mark in cell)
    return [(place, cell) for place, cell in cells if numerals.to_number(cell.replace(mark, ".")) is not None]
