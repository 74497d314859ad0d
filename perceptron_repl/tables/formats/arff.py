"""ARFF, Weka's format: the attributes are declared, and then come the rows, dense or sparse."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import numerals
from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.limits import check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import Cells, regular_rows
from perceptron_repl.tables.column import CATEGORY, DATE, NUMBER, Builder
from perceptron_repl.tables.notation import cleaned
from perceptron_repl.tables.options import Request
from perceptron_repl.tables.source import TextStream
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted, listing

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|([a-z]+))"
# A comment starts at a %, unless that ends a value, as in `10%,20%`.
_COMMENT = r"""(?<![^\s,}'"])%.*|%\s+[^\s,}].*|%[^,}%]+$"""
_QUOTED_OR_GAP = rf"(?<![^\s,])(?:({_QUOTED})|\?(?![^\s,}}%]))"
_KINDS = {"numeric": NUMBER, "real": NUMBER, "integer": NUMBER, "date": DATE, "string": None}


class _Attribute(NamedTuple):
    name: str
    kind: str | None
    values: tuple[str, ...] = ()  # of a category


def recognises(opening: list[str]) -> bool:
    first = next((line for line in map(str.strip, opening) if line and line[0] not in "%#"), "")
    return bool(re.match(r"(?i)@(relation|attribute)\s", first + " "))


def read(text: TextStream, request: Request) -> Table:
    attributes, line = _declarations(text)
    kinds = [attribute.kind for attribute in attributes]
    text.check_size(line, len(kinds), kinds.count(None))
    notation = request.options.notation(usual_marks=frozenset({""}))
    chunks = text.chunks(line)
    for chunk in chunks:
        if first_row := next(_data_lines(chunk, line), None):
            break
        line += chunk.count("\n")
    else:
        raise PerceptronError("It has no rows of data after @data.")
    is_sparse, first_chunk = first_row[1].startswith("{"), chunk
    word_columns = set() if is_sparse else {place for place, kind in enumerate(kinds) if kind != NUMBER}
    builder, written = Builder(text.most_lines, len(attributes), word_columns, notation), []
    for chunk in chain([first_chunk], chunks):
        chunk = _with_empty_gaps(chunk)
        if is_sparse:
            _add_sparse(builder, chunk, line, attributes)
        else:
            cells, lines = _dense(chunk, line, attributes)
            builder.add(cells, lines)
            written += [cells.compact()] if request.keeps_text else []
        line += chunk.count("\n")
        text.report(line)

    header, notes = tuple(cleaned(each.name) for each in attributes), (*text.notes, "Read as ARFF.")
    label = len(kinds) - 1 if kinds[-1] == CATEGORY else None
    columns, rows = builder.columns(kinds), builder.lines[: builder.count]
    table = Table(columns, rows, header, notation, notes, label=label, written=written)
    _check_values(table, attributes)
    return table


def _declarations(text: TextStream) -> tuple[list[_Attribute], int]:
    """Return the attributes, and the first line of data."""
    attributes: list[_Attribute] = []
    for number, line in enumerate(map(str.strip, chain(text.opening, text.rest)), 1):
        if line.lower().startswith("@data") and attributes:
            return attributes, number + 1
        if line.lower().startswith("@attribute"):
            found = re.match(_ATTRIBUTE, _without_comment(line))
            if not found or (found[3] and found[3].lower() not in _KINDS):
                raise PerceptronError(
                    f"Line {number}: an attribute needs a name, then a list in braces or {listing(_KINDS)}."
                )
            kind, values = (_KINDS[found[3].lower()], ()) if found[3] else (CATEGORY, _values(found[2]))
            attributes.append(_Attribute(_unquoted(found[1]), kind, tuple(values)))
            check_size(1, len(attributes) // 2)
    raise PerceptronError("An ARFF file needs @attribute lines, and then @data. This one ends before that.")


def _without_comment(line: str) -> str:
    return re.sub(rf"({_QUOTED})|{_COMMENT}", lambda found: found[1] or "", line) if "%" in line else line


def _with_empty_gaps(chunk: str) -> str:
    """Turn each bare `?` into an empty value, so that a quoted one can stay a value."""
    return re.sub(_QUOTED_OR_GAP, lambda found: found[1] or "''", chunk) if "?" in chunk else chunk


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], value[1:-1])


def _items(line: str) -> list[str]:
    """Split a line at the commas outside quotes."""
    if "'" not in line and '"' not in line:
        return list(map(str.strip, line.split(",")))
    return [item.strip() for item in re.findall(rf"((?:(?<![^\s,])(?:{_QUOTED})|[^,])*),", line + ",")]


def _values(line: str) -> list[str]:
    """Return the values, which are parted by commas or, in a line without any, by spaces."""
    items = _items(line)
    return list(map(_unquoted, items if len(items) > 1 else re.findall(rf"{_QUOTED}|\S+", line)))


def _data_lines(chunk: str, first_line: int) -> Iterator[tuple[int, str]]:
    lines = (_without_comment(line).strip() for line in chunk.split("\n"))
    return ((number, line) for number, line in enumerate(lines, first_line) if line)


def _row(number: int, line: str, attributes: list[_Attribute]) -> dict[int, str]:
    """Return the values that a line gives, by their columns. A sparse one looks like `{0 1.5, 3 yes}`."""
    width = len(attributes)
    if line.endswith("}") and re.search(r",\s*\{[\d.eE+-]+\}$", line):
        raise PerceptronError(
            f"Line {number} gives its row a weight, which is not supported. Delete the weights."
        )
    if not line.startswith("{"):
        values = _values(line)
        if len(values) != width and values[width:] != [""]:
            raise PerceptronError(
                f"Line {number} has {counted(len(values), 'value')}, but the ARFF header declares {width}."
            )
        return dict(enumerate(values[:width]))
    with suppress(ValueError):
        pairs = (item.split(None, 1) for item in _items(line[1:-1]) if item)
        row = {int(place): _unquoted(value) for place, value in pairs}
        if line.endswith("}") and 0 <= min(row, default=0) <= max(row, default=0) < width:
            return row
    raise PerceptronError(
        f"Line {number} is not a sparse row, {{index value, ...}}, with indexes from 0 to {width - 1}."
    )


def _defaults(attributes: list[_Attribute]) -> dict[int, str]:
    """Return what a sparse row holds where it says nothing: a category's first value, or else 0."""
    return {place: each.values[0] if each.values else "0" for place, each in enumerate(attributes)}


def _dense(chunk: str, first_line: int, attributes: list[_Attribute]) -> tuple[Cells, Ints]:
    is_plain = not any(mark in chunk for mark in '%"{\\')
    if is_plain and (cells := regular_rows(chunk.encode(errors="replace"), ",", len(attributes), quote="'")):
        return cells, first_line + np.arange(len(cells.starts))
    lines, defaults = dict(_data_lines(chunk, first_line)), _defaults(attributes)
    rows = ((defaults | _row(number, line, attributes)).values() for number, line in lines.items())
    return Cells.of(chain.from_iterable(rows)).shaped(-1, len(attributes)), np.array(list(lines), int)


def _add_sparse(builder: Builder, chunk: str, first_line: int, attributes: list[_Attribute]) -> None:
    lines = dict(_data_lines(chunk, first_line))
    defaults = {place: value for place, value in _defaults(attributes).items() if value != "0"}
    rows = [defaults | _row(number, line, attributes) for number, line in lines.items()]
    cells = Cells.of(value for row in rows for value in row.values())
    row_of_cell = np.arange(len(rows)).repeat(np.fromiter(map(len, rows), int))
    builder.add_sparse(cells, row_of_cell, np.fromiter(chain(*rows), int), list(lines))


def _check_values(table: Table, attributes: list[_Attribute]) -> None:
    """Refuse a value that was not declared, as where a file was cut short."""
    for column, (name, kind, values) in zip(table.columns, attributes, strict=True):
        if kind == CATEGORY:
            declared = {*map(cleaned, values), *map(table.notation.number, values)}
            is_stray = [not {value, numerals.to_number(value)} & declared for value in column.values]
            if any(is_stray):
                row = column.first_row(is_stray)
                raise PerceptronError(
                    f"Line {table.lines[row]}: `{column.text(row)[:40]}` is not a declared value of "
                    f"{cleaned(name)}. Correct it."
                )
