"""Finding a table's header, if it has one, and the line on which its data starts."""

import math
from collections import Counter
from itertools import chain

from perceptron_repl.data import classes, numerals, strings
from perceptron_repl.data.dataset import Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.formats.layout import SPACES, Body, Layout, Row
from perceptron_repl.tables.label import LABEL_HEADS
from perceptron_repl.tables.words import cleaned, is_number_like, is_word


def find_header(
    layout: Layout, rows: list[Row], body: Body, starts_quoted: bool, like: Schema | None
) -> tuple[Row | None, int]:
    """Go down past titles and comments to the data, and take the fullest row of names on the way."""
    usual = sorted(sum(bool(cell.strip()) for cell in cells) for cells in body)[len(body) // 2]
    heads: list[Row] = []
    comment: Row | None = None
    data: list[Row] = []
    for row in (row for row in rows if row.filled):
        if layout.is_comment(row.cells):
            comment = comment if data else _commented_names(row, layout) or comment
            continue
        is_under_header = bool(heads) and heads[-1].filled >= usual and _has_values(row.cells, layout, body)
        names = None if is_under_header else _as_names(row, layout, body, starts_quoted)
        verdict = _by_model(names, like) if names and like else None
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
    header = _fullest([row for row in heads if row.line < data[0].line and 2 * row.filled > usual]) or comment
    # Rows of empty cells right under the header are rows too.
    if header and not any(row.filled for row in rows if header.line < row.line < data[0].line):
        return header, header.last_line + 1
    return header, data[0].line


def _fullest(heads: list[Row]) -> Row | None:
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
    """The row with one cell for each column, if it can have that."""
    cells = row.cells
    if len(cells) == layout.width - 1:
        if not any(cells[-1].strip() for cells in body):
            cells = [*cells, ""]  # the rows end in a delimiter
        elif len(cells) > 1 and (starts_quoted or _has_row_numbers(body)):
            cells = ["", *cells]  # R and pandas print no name above their row names
    fits = len(cells) >= layout.width and not "".join(cells[layout.width :]).strip()
    return row._replace(cells=cells[: layout.width]) if fits else None


def _has_row_numbers(body: Body) -> bool:
    """1, 2, 3, 4 could as well be homework, so from 1 it takes more rows."""
    return any(
        _counts_from(first, _column(body, 0)) == len(body) >= rows for first, rows in ((0, 4), (1, 10))
    )


def _has_values(cells: list[str], layout: Layout, body: Body) -> bool:
    texts = layout.text_columns if len(cells) == layout.width else ()
    known = (cells[place].strip() and not _is_new(cells[place], _column(body, place)) for place in texts)
    return any(map(is_number_like, cells)) or any(known)


def _is_title(cells: list[str], layout: Layout, below: Body) -> bool:
    """A title has no numbers, or starts with a word and is not as wide as the table."""
    if any(map(is_number_like, cells)):
        is_short = len(cells) != layout.width and (0 not in layout.text_columns or layout.is_all_text)
        return is_word(cells[0]) and is_short
    if len(cells) != layout.width:
        return True
    is_lone = layout.width > 2 and not "".join(cells[1:]).strip()
    return bool(_names_for_numbers(cells, layout, below)) or (
        is_lone and _is_new(cells[0], _column(below, 0))
    )


def _names_for_numbers(cells: list[str], layout: Layout, below: Body) -> set[str]:
    """The words that stand over columns of numbers, unless they recur there, as `more` does after 2 and 4."""
    words = ((place, cell.strip()) for place, cell in enumerate(cells) if place not in layout.text_columns)
    return {word for place, word in words if is_word(word) and word not in _column(below, place)}


def _by_model(row: Row, like: Schema) -> bool | None:
    """Whether a row of a second file is its header, where the model's own names or values tell."""
    cells = {strings.key(cleaned(cell)) for cell in row.cells}
    if cells.issuperset(map(strings.key, like.features)):
        return True
    values = set(map(strings.key, chain(*like.encoder.categories.values())))
    return False if cells & values and cells.isdisjoint(map(strings.key, like.features)) else None


def _is_header(row: Row, layout: Layout, below: Body, is_second_file: bool) -> bool:
    names = [name.strip() for name in row.cells]
    numeric = [name for place, name in enumerate(names) if place not in layout.text_columns]
    named, numbers = _names_for_numbers(names, layout, below), list(filter(is_number_like, numeric))
    texts = [place for place in layout.text_columns if is_word(names[place])]
    new = [place for place in texts if _is_new(names[place], _column(below, place))]
    if layout.is_all_text and _is_header_of_text(names, new, below):
        return True
    if len(named) == 1 and not numbers and len(new) < len(texts) and len(numeric) == 1:
        raise PerceptronError(
            f"Line {row.line} could be the header, or a row with a word for a number. "
            "Correct it, or give the label's column a name that is not one of its classes."
        )
    if len(named) > len(numbers) or any(strings.key(names[place]) in LABEL_HEADS for place in new):
        return True
    if any(strings.key(name) in LABEL_HEADS for name in named):
        return True
    # Columns named by years or wavelengths: the numbers are unlike those below, and the words are new.
    values = [(place, name) for place, name in enumerate(names) if is_number_like(name)]
    may_be_years = new and new == texts and len(below) > 3 and values
    if may_be_years and all(_is_far(name, _column(below, place)) for place, name in values):
        return True
    return _is_numbering(names, below, is_second_file)


def _is_header_of_text(names: list[str], new: list[int], below: Body) -> bool:
    """A row of data would repeat values of the columns below it."""
    named = [place for place, name in enumerate(names) if name]
    recurring = [place for place in named if 2 * len(set(_column(below, place))) <= len(below)]
    is_mostly_new = len(below) >= 10 and 2 * len({*new} & {*recurring}) > len(recurring)
    return is_mostly_new or (len(new) == len(named) and (len(new) > 1 or len(names) < 2))


def _is_numbering(names: list[str], below: Body, is_second_file: bool) -> bool:
    """Whether it is 0,1,2... as pandas writes for unnamed columns, and not a row of data by chance."""
    indexed = (
        not names[0]
        and len(set(_column(below, 0))) == len(below)
        and all(map(str.isdecimal, _column(below, 0)))
    )
    count = _counts_from(0, names[indexed:])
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
    figures = [cell for place in range(count) for cell in _column(below, indexed + place) if cell]
    if figures and not rest and not any(map(str.isdecimal, figures)):
        if any(cell.endswith((".0", ",0")) for cell in figures):  # so a whole number would not be bare
            return True
        if is_second_file and count > 1 and len(below) < 9:
            raise PerceptronError(
                f"Its first row, {','.join(names)}, could be pandas' header or data. "
                "Delete it, or write its numbers as 0.0 and so on."
            )
    # How likely whole numbers would be in these columns.
    shares = (
        (sum(map(str.isdecimal, _column(below, indexed + place))) + 1) / (len(below) + 2)
        for place in range(count)
    )
    return count > 1 and math.prod(shares) < 0.01


def _column(rows: Body, place: int) -> list[str]:
    return [cells[place].strip() for cells in rows]


def _counts_from(first: int, cells: list[str]) -> int:
    """For how many cells they count up."""
    return next((place for place, cell in enumerate(cells) if cell != str(first + place)), len(cells))


def _is_new(name: str, column: list[str]) -> bool:
    return classes.find(name, list(set(column))) is None


def _is_far(name: str, column: list[str]) -> bool:
    value, *values = (numerals.to_number(cell.replace(",", ".")) for cell in (name, *column))
    known = [each for each in values if each is not None]
    if value is None or not known:
        return False
    room = 2 * (max(known) - min(known))
    return not min(known) - room <= value <= max(known) + room
