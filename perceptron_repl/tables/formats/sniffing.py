"""Working out from a file's first lines how its cells are parted and written, and where its header is."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypeAlias

from perceptron_repl.data import classes, numerals, strings
from perceptron_repl.data.dataset import Schema
from perceptron_repl.data.limits import MAX_LINE_BYTES
from perceptron_repl.data.text import Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.notation import cleaned, is_number_like, is_word
from perceptron_repl.tables.roles import LABEL_HEADS

SPACES = " "
DELIMITERS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "，": "wide commas",
    "|": "bars",
    SPACES: "spaces",
}
# The sampled rows of the usual width; just those with a number, if many have one.
Body: TypeAlias = list[list[str]]
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")


class Row(NamedTuple):
    line: int
    last_line: int  # later than `line` where a quoted cell holds a line break
    cells: list[str]

    @property
    def filled(self) -> int:
        return _filled(self.cells)


class Layout(NamedTuple):
    delimiter: str
    width: int
    word_columns: frozenset[int]
    is_all_words: bool  # but for empty columns
    categories: dict[int, set[str]]  # the values of each column of words that has but few

    def looks_like_row(self, cells: list[str]) -> bool:
        """Say whether the cells have numbers and known values where the sampled rows do."""
        if len(cells) != self.width:
            return False
        figures = [cell for place, cell in enumerate(cells) if place not in self.word_columns]
        is_known = any(cells[place].strip() in values for place, values in self.categories.items())
        return (is_known or any(map(is_number_like, figures))) and not any(map(is_word, figures))

    def is_comment(self, cells: list[str]) -> bool:
        first = cells[0].strip()
        if not first.startswith(("#", "```")):
            return False
        # A spreadsheet's #N/A or #### is a value, and so is #12 or #ff0000 in a column of text.
        if len(cells) != self.width or re.fullmatch(r"#[A-Z][A-Z/0]+[!?]?|#{3,}", first):
            return len(cells) != self.width
        is_row = self.is_all_words or any(map(is_number_like, cells)) or self.looks_like_row(cells)
        return not (is_row and 0 in self.word_columns and re.match(r"#\w", first))


def escape_stray_quotes(text: str) -> str:
    """Quote each cell of tab-separated text that holds a stray quote, if every line is a whole row."""

    def escaped(cell: str) -> str:
        is_sound = '"' not in cell or re.fullmatch(r' *"(?:[^"]|"")*+" *', cell)
        return cell if is_sound else '"' + cell.replace('"', '""') + '"'

    lines = text.split("\n")
    if len({line.count("\t") for line in lines if line.strip() and line[0] != "#"}) > 1:
        return text
    return "\n".join("\t".join(map(escaped, line.split("\t"))) if '"' in line else line for line in lines)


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


def _split_sample(lines: list[str], delimiter: str) -> list[Row]:
    if delimiter == "\t":
        return list(split(io.StringIO(escape_stray_quotes("".join(lines))), delimiter))
    return list(split(lines, delimiter))


def sniff(lines: list[str], delimiter: str | None, like: Schema | None) -> tuple[Layout, list[Row], Body]:
    """Return the layout of a file's first lines, their rows, and those that look like data."""
    delimiter = delimiter or _delimiter(lines[:40] + lines[40:][-10:])
    rows = _split_sample(lines, delimiter)
    if like and _takes_one_text(like) and not _holds_table(rows, delimiter, like):
        delimiter = "\t"  # each line is one text, whatever commas and spaces it holds
        rows = _split_sample(lines, delimiter)
    if not (body := _body(rows)):
        raise PerceptronError("It has no rows of data.")
    columns = list(zip(*body, strict=True))
    words = frozenset(place for place, cells in enumerate(columns) if _is_wordy(cells))
    is_all_words = all(place in words or not "".join(cells).strip() for place, cells in enumerate(columns))
    values = {place: {cell.strip() for cell in columns[place]} - {""} for place in words}
    categories = {place: found for place, found in values.items() if 2 * len(found) <= len(body)}
    return Layout(delimiter, len(columns), words, is_all_words, categories), rows, body


def _takes_one_text(like: Schema) -> bool:
    return [type(feature) for feature in like.encoder.features] == [Text]


def _holds_table(rows: list[Row], delimiter: str, like: Schema) -> bool:
    """Say whether a file for a model of one text has columns: a header, or a column of classes or numbers."""
    filled = [row.cells for row in rows if row.filled]
    if delimiter == SPACES or not filled:
        return False
    if any(_is_header_by_model(row, like) for row in rows):
        return True

    def is_class_or_number(cell: str) -> bool:
        return not is_word(cell) or not _is_new(cell, [*like.classes])

    body = _body(rows)
    columns = zip(*body[1:] or filled[:1], strict=True)
    return len(filled[0]) == len(body[0]) and any(all(map(is_class_or_number, cells)) for cells in columns)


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
    """Choose the delimiter that brings out most numbers, unless only another fits the header."""
    text = "".join(lines)
    splits = {mark: _split_sample(lines, mark) for mark in DELIMITERS if mark in text or mark in ", "}
    bodies = {mark: _body(rows) for mark, rows in splits.items()}
    numbers = {
        mark: sum(is_number_like(cell) for cells in body for cell in cells if len(cells) > 1)
        for mark, body in bodies.items()
    }
    marks = sorted((mark for mark in splits if mark != SPACES), key=lambda mark: -numbers[mark])
    # The marks in sentences also bring out a number here and there, but do not part the lines alike.
    alike = [mark for mark in marks if _share_of_usual_width(splits[mark][:10]) == 1]
    marks = alike or [mark for mark in marks if _share_of_usual_width(splits[mark]) > 0.8] or marks
    for mark in marks:
        rows = [row.cells for row in splits[mark] if row.cells]
        if numbers[mark] and len(set(map(len, rows))) == 1 and not any(map(is_number_like, rows[0])):
            return mark

    parted = {mark: sum(len(cells) > 1 for cells in body) for mark, body in bodies.items()}
    best = marks[0] if numbers[marks[0]] else max(marks, key=parted.__getitem__)
    # Spaces also part the words of a name, so they must part numbers to win.
    body = bodies[best]
    runs = sum(any(re.fullmatch(r"[-+.,\deE]+(\s+[-+.,\deE]+)+", cell) for cell in row) for row in body)
    uneven_tabs = best == "\t" and len(body) < len(bodies[SPACES])
    if numbers[SPACES] > numbers[best] and (uneven_tabs or runs > len(body) / 2):
        return SPACES
    # Or, where no mark brings out a number, part far more lines alike than any other does.
    has_rows = numbers[SPACES] or parted[SPACES] > 0.8 * sum(bool(row.filled) for row in splits[SPACES])
    return SPACES if not numbers[best] and has_rows and parted[SPACES] > 1.5 * parted[best] else best


def _share_of_usual_width(rows: list[Row]) -> float:
    """Return the share of the rows that have the usual number of cells, if that is more than one."""
    filled = [row.cells for row in rows if row.filled and not row.cells[0].startswith("#")]
    usual = _of_usual_width(filled)
    return len(usual) / len(filled) if usual and len(usual[0]) > 1 else 0


def _is_wordy(cells: tuple[str, ...]) -> bool:
    below_header = cells[1:] or cells
    return sum(map(is_word, below_header)) > sum(map(is_number_like, below_header))


def decimal_mark(body: Body, delimiter: str, trusts_points: bool) -> str:
    """Choose the decimal mark. Where 1.020 or 1,200 could be either, it is the other, so that `load` asks."""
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
    places = {place for place, _ in marked}
    beside = (_figure(cell).lstrip("-") for place in places for cell in _column(body, place))
    return other if any(cell.isdecimal() and shortest <= len(cell) <= 3 for cell in beside) else mark


def _with_mark(body: Body, mark: str) -> list[tuple[int, str]]:
    """Return the numbers that hold the mark, without any unit, each with its column."""
    cells = ((place, cell.strip()) for row in body for place, cell in enumerate(row) if mark in cell)
    figures = ((place, _figure(cell)) for place, cell in cells)
    return [(place, cell) for place, cell in figures if numerals.to_number(cell, mark) is not None]


def _figure(cell: str) -> str:
    amount = numerals.to_number(cell) is None and any(map(str.isdigit, cell)) and numerals.split_unit(cell)
    return amount[0] if amount else cell


# The header


def find_header(
    layout: Layout, rows: list[Row], body: Body, starts_quoted: bool, like: Schema | None
) -> tuple[Row | None, int]:
    """Go down past titles and comments to the data, and take the fullest row of names on the way."""
    usual = sorted(map(_filled, body))[len(body) // 2]
    heads: list[Row] = []
    comment: Row | None = None
    data: list[Row] = []
    for row in (row for row in rows if row.filled):
        if layout.is_comment(row.cells):
            comment = comment if data else _commented_names(row, layout) or comment
            continue
        is_under_header = bool(heads) and heads[-1].filled >= usual and _has_values(row.cells, layout, body)
        names = None if is_under_header else _as_names(row, layout, body, starts_quoted)
        verdict = _is_header_by_model(names, like) if names and like else None
        is_rare = 10 * body.count(row.cells) < len(body)  # as a header is that recurs where files were joined
        below = [cells for cells in body if cells is not row.cells and not (is_rare and cells == row.cells)]
        if names and (_is_header(names, layout, below, like is not None) if verdict is None else verdict):
            heads.append(names)
            if names.filled >= usual:
                data.clear()  # what stood above a full header was not data
        elif is_under_header or verdict is False or not _is_title(row.cells, layout, below):
            data.append(row)
            if row.filled >= usual:
                break
    if not data:
        raise PerceptronError("It has no rows of data.")
    header = (
        _fullest_header([row for row in heads if row.line < data[0].line and 2 * row.filled > usual])
        or comment
    )
    # Rows of empty cells right under the header are rows too.
    if header and not any(row.filled for row in rows if header.line < row.line < data[0].line):
        return header, header.last_line + 1
    return header, data[0].line


def _fullest_header(heads: list[Row]) -> Row | None:
    ranks = [len({cell.strip() for cell in row.cells} - {""}) for row in heads]
    best = [row for row, rank in zip(heads, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1 and best[-2].last_line + 1 == best[-1].line:
        raise PerceptronError(
            f"Lines {best[-2].line} and {best[-1].line} could each be the header. "
            "Delete the one that is not, or start it with #."
        )
    return best[-1] if best else None


def _commented_names(row: Row, layout: Layout) -> Row | None:
    first, cells = row.cells[0].strip().lstrip("# "), row.cells[1:]
    if first or (layout.delimiter != SPACES and len(row.cells) == layout.width):
        cells = [first or "#", *cells]
    fits = len(cells) == layout.width and all(map(is_word, cells)) and not cells[0].startswith("`")
    return row._replace(cells=cells) if fits else None


def _as_names(row: Row, layout: Layout, body: Body, starts_quoted: bool) -> Row | None:
    """Return the row with one cell for each column, if it can have that."""
    cells = row.cells
    if len(cells) == layout.width - 1:
        if not any(cells[-1].strip() for cells in body):
            cells = [*cells, ""]  # the rows end in a delimiter
        elif len(cells) > 1 and (starts_quoted or _has_row_numbers(body)):
            cells = ["", *cells]  # R and pandas print no name above their row names
    fits = len(cells) >= layout.width and not "".join(cells[layout.width :]).strip()
    return row._replace(cells=cells[: layout.width]) if fits else None


def _has_row_numbers(body: Body) -> bool:
    """Say whether the first column counts the rows. 1, 2, 3, 4 may be homework, so from 1 it takes more."""
    cells = _column(body, 0)
    return any(_counting_length(first, cells) == len(cells) >= least for first, least in ((0, 4), (1, 10)))


def _has_values(cells: list[str], layout: Layout, body: Body) -> bool:
    """Say whether a row holds a number, or a word that its column holds too."""
    texts = layout.word_columns if len(cells) == layout.width else ()
    known = (cells[place].strip() and not _is_new(cells[place], _column(body, place)) for place in texts)
    return any(map(is_number_like, cells)) or any(known)


def _is_title(cells: list[str], layout: Layout, below: Body) -> bool:
    """Say whether a row is a title: it has no numbers, or starts with a word and is not of full width."""
    if any(map(is_number_like, cells)):
        is_short = len(cells) != layout.width and (0 not in layout.word_columns or layout.is_all_words)
        return is_word(cells[0]) and is_short
    if len(cells) != layout.width:
        return True
    is_lone = layout.width > 2 and not "".join(cells[1:]).strip()
    is_lone_and_new = is_lone and _is_new(cells[0], _column(below, 0))
    return is_lone_and_new or bool(_names_for_numbers(cells, layout, below))


def _names_for_numbers(cells: list[str], layout: Layout, below: Body) -> set[str]:
    """Return the words above columns of numbers, unless they recur there, as `more` does after 2 and 4."""
    words = ((place, cell.strip()) for place, cell in enumerate(cells) if place not in layout.word_columns)
    return {word for place, word in words if is_word(word) and word not in _column(below, place)}


def _is_header_by_model(row: Row, like: Schema) -> bool | None:
    """Say whether a row of a second file is its header, where the model's own names or values tell."""
    cells = {strings.key(cleaned(cell)) for cell in row.cells}
    if cells.issuperset(map(strings.key, like.features)):
        return True
    if _takes_one_text(like) and len(row.cells) == 1:
        return cells <= {"text"}
    values = set(map(strings.key, chain(*like.encoder.categories.values())))
    return False if cells & values and cells.isdisjoint(map(strings.key, like.features)) else None


def _is_header(row: Row, layout: Layout, below: Body, is_second_file: bool) -> bool:
    names = [name.strip() for name in row.cells]
    numeric = [name for place, name in enumerate(names) if place not in layout.word_columns]
    named, numbers = _names_for_numbers(names, layout, below), list(filter(is_number_like, numeric))
    texts = [place for place in layout.word_columns if is_word(names[place])]
    new = [place for place in texts if _is_new(names[place], _column(below, place))]
    if layout.is_all_words and _is_header_of_words(names, new, below):
        return True
    if len(named) == 1 and not numbers and len(new) < len(texts) and len(numeric) == 1:
        raise PerceptronError(
            f"Line {row.line} could be the header, or a row with a word for a number. "
            "Correct it, or give the label's column a name that is not one of its classes."
        )
    new_words = named | {names[place] for place in new}
    if len(named) > len(numbers) or any(strings.key(word) in LABEL_HEADS for word in new_words):
        return True
    # Columns named by years or wavelengths: the numbers are unlike those below, and the words are new.
    values = [(place, name) for place, name in enumerate(names) if is_number_like(name)]
    may_be_years = new and new == texts and len(below) > 3 and values
    if may_be_years and all(_is_far(name, _column(below, place)) for place, name in values):
        return True
    return _is_pandas_header(names, below, is_second_file)


def _is_header_of_words(names: list[str], new: list[int], below: Body) -> bool:
    """Tell a header by its new words: a row of data would repeat values of the columns below it."""
    named = [place for place, name in enumerate(names) if name]
    if len(named) == 2 and any(len(name.split()) > 4 for name in names):  # a text beside a rare class
        return False
    recurring = [place for place in named if 2 * len(set(_column(below, place))) <= len(below)]
    is_mostly_new = len(below) >= 10 and 2 * len({*new} & {*recurring}) > len(recurring)
    return is_mostly_new or (len(new) == len(named) and (len(new) > 1 or len(names) < 2))


def _is_pandas_header(names: list[str], below: Body, is_second_file: bool) -> bool:
    """Say whether a row is 0,1,2... as pandas writes for unnamed columns, and not a row of data by chance."""
    first = _column(below, 0)
    indexed = not names[0] and len(set(first)) == len(first) and all(map(str.isdecimal, first))
    count = _counting_length(0, names[indexed:])
    rest = names[indexed + count :]
    if not count or len(rest) > 1:
        return False
    if count >= 5 or (indexed and count > 1 and not rest):
        return True
    last = Counter(_column(below, -1))
    has_classes = len(last) > 1 and min(last.values()) > 1
    is_name = is_word(names[-1]) if rest else count > 2
    if has_classes and is_name and _is_new(names[-1], list(last)):
        return True
    columns = [_column(below, indexed + place) for place in range(count)]
    figures = [cell for column in columns for cell in column if cell]
    if figures and not rest and not any(map(str.isdecimal, figures)):
        if any(cell.endswith((".0", ",0")) for cell in figures):  # so a whole number would not be bare
            return True
        if is_second_file and count > 1 and len(below) < 9:
            raise PerceptronError(
                f"Its first row, {','.join(names)}, could be pandas' header or data. "
                "Delete it, or write its numbers as 0.0 and so on."
            )
    # It is a header if whole numbers would be unlikely in all these columns at once.
    shares = ((sum(map(str.isdecimal, column)) + 1) / (len(column) + 2) for column in columns)
    return count > 1 and math.prod(shares) < 0.01


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _column(rows: Body, place: int) -> list[str]:
    return [cells[place].strip() for cells in rows]


def _counting_length(first: int, cells: list[str]) -> int:
    """Return how many of the first cells count upwards from `first`."""
    return next((place for place, cell in enumerate(cells) if cell != str(first + place)), len(cells))


def _is_new(name: str, column: list[str]) -> bool:
    return classes.find(name, list(set(column))) is None


def _is_far(name: str, column: list[str]) -> bool:
    """Say whether a number lies outside the column's range by more than twice that range."""
    value, *values = (numerals.to_number(cell.replace(",", ".")) for cell in (name, *column))
    known = [each for each in values if each is not None]
    if value is None or not known:
        return False
    room = 2 * (max(known) - min(known))
    return not min(known) - room <= value <= max(known) + room
