"""Working out from a file's first lines how its cells are parted and written."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from perceptron_repl.data import spelling
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import is_number_like, is_word
from perceptron_repl.tables.source import unsupported

SPACES = " "
DELIMITERS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "，": "wide commas",
    "|": "bars",
    SPACES: "spaces",
}
_OTHER_FORMS = {
    r"(?m)^[-+\d.]+([ \t]+\w+:[-+.\de]+)+[ \t]*(#.*)?$": "the sparse LIBSVM format",
    r"(?im)^@attribute\s": "the ARFF format",
    r'\A\s*(\[\s*)*(\{\s*"|\[\s*[-\d]+[.,])': "JSON",
    r"(?i)\A\s*<(\?xml|!doctype|html|table)": "HTML or XML",
}
Body: TypeAlias = list[list[str]]  # the sampled rows that hold a number and have the usual width


class Row(NamedTuple):
    line: int
    last_line: int  # later than `line` where a quoted cell holds a line break
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class Layout(NamedTuple):
    delimiter: str
    decimal_comma: bool
    width: int
    text_columns: frozenset[int]

    def is_comment(self, cells: list[str]) -> bool:
        first = cells[0].strip()
        if not first.startswith(("#", "```")):
            return False
        # A spreadsheet's #N/A or #### is a value, and so is #12 or #ff0000 in a column of text.
        value = r"#\w.*" if 0 in self.text_columns else r"#[A-Z][A-Z/0]+[!?]?|#{3,}"
        return not (
            len(cells) == self.width and re.fullmatch(value, first) and any(map(is_number_like, cells))
        )


def split(lines: Iterable[str], delimiter: str, first_line: int = 1) -> Iterator[Row]:
    if delimiter == SPACES:
        lines = (" ".join(line.split()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield Row(line, first_line + reader.line_num - 1, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise PerceptronError(f"Line {line} has an endless cell. Is a closing quote missing?") from error


def sniff(lines: list[str], delimiter: str | None) -> tuple[Layout, list[Row], Body]:
    for pattern, form in _OTHER_FORMS.items():
        if re.search(pattern, "".join(lines)):
            raise unsupported(form)
    delimiter = delimiter or _delimiter(lines[:40] + lines[40:][-10:])
    rows = list(split(lines, delimiter))
    if not (body := _body(rows)):
        raise PerceptronError("It has no rows of numbers, parted by commas, semicolons, tabs or spaces.")
    columns = list(zip(*body, strict=True))
    text = frozenset(place for place, cells in enumerate(columns) if _is_text(cells))
    return Layout(delimiter, _has_decimal_commas(body, delimiter), len(columns), text), rows, body


def _body(rows: Iterable[Row]) -> Body:
    numeric = [row.cells for row in rows if any(map(is_number_like, row.cells))]
    numeric = [cells for cells in numeric if not cells[0].lstrip().startswith("#")] or numeric
    widths = Counter(map(len, reversed(numeric)))
    return [cells for cells in numeric if len(cells) == widths.most_common(1)[0][0]]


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

    # Spaces also part the words of a name, so they must part numbers to win.
    best, body = marks[0], bodies[marks[0]]
    runs = sum(any(re.fullmatch(r"[-+.,\deE]+(\s+[-+.,\deE]+)+", cell) for cell in row) for row in body)
    uneven_tabs = best == "\t" and len(body) < len(bodies[SPACES])
    spaces_win = found[SPACES] > found[best] and (uneven_tabs or runs > len(body) / 2)
    return SPACES if spaces_win or not found[best] else best


def _is_text(cells: tuple[str, ...]) -> bool:
    below_header = cells[1:] or cells
    return sum(map(is_word, below_header)) > sum(map(is_number_like, below_header))


def _has_decimal_commas(body: Body, delimiter: str) -> bool:
    cells = [cell.strip() for row in body for cell in row]
    commas = [
        cell for cell in cells if "," in cell and spelling.to_number(cell.replace(",", ".")) is not None
    ]
    points = [cell for cell in cells if "." in cell and spelling.to_number(cell) is not None]
    may_be_thousands = all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[,.]\d{3}", cell) for cell in commas or points)
    if delimiter == ";":  # they are there because the comma is taken, so 32.000 is suspect and 1,234 is not
        return len(commas) > len(points) or (may_be_thousands and any(cell.endswith("00") for cell in points))
    if delimiter == SPACES and commas and len(body[0]) == 2:
        raise PerceptronError(
            f"`{commas[0]}` could be one number or two. Part the cells by commas alone, or by semicolons."
        )
    return len(commas) > len(points) and not may_be_thousands
