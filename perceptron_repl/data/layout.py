"""Working out from a file's first lines how its table is laid out."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from perceptron_repl.data import words
from perceptron_repl.data.cells import MISSING, is_number_like, is_word
from perceptron_repl.data.source import unsupported
from perceptron_repl.errors import PerceptronError

SPACES = " "
DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", SPACES: "spaces"}
LABEL_HEADS = ("label", "class", "target")
_OTHER_FORMS = {
    r"(?m)^[-+\d.]+(\s+qid:\d+)?\s+\d{1,5}:[-+.\d]\S*\s+\d+:[-+.\d]": "the sparse LIBSVM format",
    r"(?im)^@attribute\s": "the ARFF format",
    r'\A\s*(\[\s*)*(\{\s*"|\[\s*[-\d]+[.,])': "JSON",
    r"(?i)\A\s*<(\?xml|!doctype|html|table)": "HTML or XML",
}


class Row(NamedTuple):
    line: int
    last_line: int  # later than `line` where a quoted cell holds a line break
    cells: list[str]


class Layout(NamedTuple):
    delimiter: str
    decimal_comma: bool
    width: int
    text_columns: frozenset[int]
    header: Row | None = None
    first_line: int = 1  # of the data

    def is_comment(self, cells: list[str]) -> bool:
        first = cells[0].strip()
        if not first.startswith(("#", "```")) or first.lower() in MISSING or first.endswith("!"):
            return False
        # In a column of text, #12 or #ff0000 is a value.
        return not (0 in self.text_columns and len(cells) == self.width and re.match(r"#\w", first))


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


def sniff(lines: list[str], delimiter: str | None) -> Layout:
    for pattern, form in _OTHER_FORMS.items():
        if re.search(pattern, "".join(lines)):
            raise unsupported(form)
    delimiter = delimiter or _delimiter(lines)
    rows = [row for row in split(lines, delimiter) if any(map(str.strip, row.cells))]
    body = _body(rows)
    if not body:
        raise PerceptronError("It has no rows with numbers in them.")
    columns = list(zip(*body, strict=True))
    text = frozenset(place for place, cells in enumerate(columns) if _is_text(cells))
    layout = Layout(delimiter, _has_decimal_commas(body, delimiter), len(columns), text)
    return _with_header(layout, rows, body)


def _body(rows: Iterable[Row]) -> list[list[str]]:
    """The rows that hold a number and have the usual width."""
    numeric = [row.cells for row in rows if any(map(is_number_like, row.cells))]
    numeric = [cells for cells in numeric if not cells[0].lstrip().startswith("#")] or numeric
    widths = Counter(map(len, reversed(numeric)))
    return [cells for cells in numeric if len(cells) == widths.most_common(1)[0][0]]


def _delimiter(lines: list[str]) -> str:
    """The one that brings out most numbers."""
    bodies = {mark: _body(split(lines[:40] + lines[40:][-10:], mark)) for mark in DELIMITERS}
    found = {
        mark: sum(is_number_like(cell) for cells in body for cell in cells if len(cells) > 1)
        for mark, body in bodies.items()
    }
    best = max((mark for mark in DELIMITERS if mark != SPACES), key=found.__getitem__)
    # Spaces also part the words of a name, so they must part numbers to win.
    runs = sum(
        any(re.fullmatch(r"[-+.,\deE]+(\s+[-+.,\deE]+)+", cell) for cell in row) for row in bodies[best]
    )
    uneven = best == "\t" and len(bodies[best]) < len(bodies[SPACES]) and found[best] < found[SPACES]
    if not found[best] or uneven or (runs > len(bodies[best]) / 2 and found[SPACES] > found[best]):
        return SPACES
    return best


def _is_text(cells: tuple[str, ...]) -> bool:
    below_header = cells[1:] or cells
    return sum(map(is_word, below_header)) > sum(map(is_number_like, below_header))


def _has_decimal_commas(body: list[list[str]], delimiter: str) -> bool:
    cells = [cell.strip() for row in body for cell in row]
    commas = [cell for cell in cells if "," in cell and words.to_number(cell.replace(",", ".")) is not None]
    points = [cell for cell in cells if "." in cell and words.to_number(cell) is not None]
    # 1,234 may be a thousand and more, but semicolons are there because the comma is taken.
    may_be_thousands = all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for cell in commas)
    return len(commas) > len(points) and (delimiter == ";" or not may_be_thousands)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _with_header(layout: Layout, rows: list[Row], body: list[list[str]]) -> Layout:
    """Go down past titles and comments to the data, and take the fullest row of names on the way."""
    heads: list[Row] = []
    data: list[Row] = []
    usual = sorted(map(_filled, body))[len(body) // 2]
    for row in rows:
        names = _as_names(row.cells, layout, body)
        if names and _is_header(names, row.cells, layout, body):
            heads.append(row._replace(cells=names))
            if _filled(names) >= usual:
                data.clear()  # what stood above a full header was not data
        elif not layout.is_comment(row.cells) and not _is_title(row.cells, layout):
            data.append(row)
            if _filled(row.cells) >= usual:
                break
    if not data:
        raise PerceptronError("It has no rows of data.")
    heads = [row for row in heads if row.line < data[0].line and 2 * _filled(row.cells) > usual]
    commented = {row.line for row in rows if layout.is_comment(row.cells)}
    ranks = [(row.line not in commented, len({cell.strip() for cell in row.cells} - {""})) for row in heads]
    best = [row for row, rank in zip(heads, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1 and best[-2].last_line + 1 == best[-1].line and best[-1].line not in commented:
        raise PerceptronError(
            f"Lines {best[-2].line} and {best[-1].line} could each be the header. "
            "Delete the one that is not, or start it with #."
        )
    return layout._replace(header=best[-1] if best else None, first_line=data[0].line)


def _as_names(cells: list[str], layout: Layout, body: list[list[str]]) -> list[str] | None:
    """The row with one cell for each column, if it can have that."""
    if layout.is_comment(cells):
        if cells[0].strip() != "#" or len(cells) > layout.width:
            first = cells[0].strip().lstrip("# ")
            cells = [first, *cells[1:]] if first else cells[1:]
    elif len(cells) == layout.width - 1:
        if not any(row[-1].strip() for row in body):
            cells = [*cells, ""]  # the rows end in a delimiter
        elif len(cells) > 1 and _has_row_names(body):
            cells = ["", *cells]  # R writes no name above its row names
    fits = len(cells) >= layout.width and not _filled(cells[layout.width :])
    return cells[: layout.width] if fits else None


def _has_row_names(body: list[list[str]]) -> bool:
    names = {row[0] for row in body}
    return len(names) == len(body) and all(name.isdecimal() or is_word(name) for name in names)


def _is_title(cells: list[str], layout: Layout) -> bool:
    """A title has no numbers, or starts with a word and is not as wide as the table."""
    if not any(map(is_number_like, cells)):
        return any(is_word(cell) for place, cell in enumerate(cells) if place not in layout.text_columns)
    return is_word(cells[0]) and len(cells) != layout.width and 0 not in layout.text_columns


def _is_header(names: list[str], cells: list[str], layout: Layout, body: list[list[str]]) -> bool:
    others = [row for row in body if row is not cells]
    is_new = [all(row[place] != name for row in others) for place, name in enumerate(names)]
    if not all(is_new[place] for place in layout.text_columns if is_word(names[place])):
        return False
    numeric = [name for place, name in enumerate(names) if place not in layout.text_columns]
    if sum(map(is_word, numeric)) > sum(map(is_number_like, numeric)):
        return True
    if any(words.key(name) in LABEL_HEADS for name in names):
        return True
    # Numbered columns, as in 0,1,2 or 400,410,kind: the last name is none of the classes below it.
    values = [value for name in names if (value := words.to_number(name)) is not None]
    rising = len(values) > 1 and values == sorted(set(values)) and all(value.is_integer() for value in values)
    below = Counter(row[-1] for row in others)
    return rising and is_new[-1] and len(names) > 2 and len(below) > 1 and min(below.values()) > 1
