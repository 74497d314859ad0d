"""Data and predictions as CSV."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.features import Feature, Flag, Number, SparseNumbers
from perceptron_repl.tables.cells import Cells
from perceptron_repl.tables.column import NO_WORD, Column, SparseColumn
from perceptron_repl.tables.notation import cleaned
from perceptron_repl.tables.table import Table
from perceptron_repl.view import csv_cells

_OWN_HEADS = ("row", "predicted", "score")


def data_sheet(data: Dataset) -> Iterator[str]:
    """Yield the data as CSV, or in LIBSVM's format if it is sparse."""
    schema, encoder = data.schema, data.schema.encoder
    if isinstance(sparse := encoder.features[0], SparseNumbers):
        for piece in progress.each("Writing", pieces(len(data), data.rows.cells // len(data))):
            rows = (sparse.show(cell, 17) for cell in sparse.cells(data.values.others[0].take(piece)))
            pairs = (row.replace("x", " ").replace("=", ":").replace("  ", " ") for row in rows)
            labels = (schema.classes[code] for code in data.codes[piece])
            yield "".join(f"{label}{row}\n" for label, row in zip(labels, pairs, strict=True))
        return
    label = schema.label if not schema.origin or schema.origin.named else "label"
    yield csv_cells.header(*schema.features, label)
    for piece in progress.each("Writing", pieces(len(data), len(schema.features))):
        columns = map(_written, encoder.features, encoder.cells(data.values.take(piece)))
        yield csv_cells.lines(*columns, csv_cells.names(schema.classes, data.codes[piece].tolist()))


def _written(feature: Feature, cells: list[Any]) -> list[str]:
    # The median that fills a flag's gaps can be 0.5, which has no word.
    if type(feature) is Number or (isinstance(feature, Flag) and 0.5 in cells):
        return csv_cells.numbers(np.array(cells))
    texts = {cell: csv_cells.text(feature.show(cell, 17)) for cell in set(cells)}
    return [texts[cell] for cell in cells]


class PredictionSheet:
    """Writes predictions beside the file's own columns, so that a row can be told by its id."""

    def __init__(
        self, first: Table, features: dict[int, str], answers: Sequence[str], with_probabilities: bool
    ) -> None:
        others = [0] if first.is_numbered else range(first.width)
        self.others = [c for c in others if c not in features and (first[c].filled or first.has_more)]
        features = {at: name for at, name in features.items() if not isinstance(first[at], SparseColumn)}
        self.features, self.rows = list(features), 0
        self.answers = answers
        own = [*_OWN_HEADS, *(f"p_{answer}" for answer in answers if with_probabilities)]
        carried = csv_cells.distinct([*map(first.title, self.others), *features.values()], own)
        self.heads = [own[0], *carried, *own[1:]]

    def lines(self, table: Table, picks: Ints, scores: Floats, probabilities: Floats | None) -> Iterator[str]:
        """Yield the lines for the next part of the file. A pick of -1 is no answer."""
        if not self.rows:
            yield csv_cells.header(*self.heads)
        for rows, written in _blocks(table):
            numbers = range(self.rows + rows.start + 1, self.rows + rows.stop + 1)
            shares = () if probabilities is None else probabilities[rows].T
            yield csv_cells.lines(
                list(map(str, numbers)),
                *self._carried(table, rows, written),
                csv_cells.names([*self.answers, ""], picks[rows].tolist()),
                csv_cells.computed(scores[rows]),
                *(csv_cells.computed(column, "%.6f") for column in shares),
            )
        self.rows += len(table)

    def _carried(self, table: Table, rows: slice, written: Cells | None) -> Iterator[list[str]]:
        """Yield the file's own columns as they were written, but give the features decimal points."""
        has_plain_numbers = table.notation.decimal == "." and not table.notation.has_thousands

        def is_safe(place: int) -> bool:
            return has_plain_numbers and not table[place].words and not table[place].marks

        for are_safe, places in groupby(self.others + self.features, is_safe):
            if written is not None and are_safe:  # neighbouring columns of numbers are copied as one
                yield written.pick(np.s_[:, list(places)]).texts()
                continue
            for place in places:
                if written is None or (place in self.features and not has_plain_numbers):
                    yield _rewritten(table[place], rows)
                else:
                    yield _made_safe(written.pick(np.s_[:, place]).texts())


def _blocks(table: Table) -> list[tuple[slice, Cells | None]]:
    """Cut the rows into runs, each with its cells as they were written, if the reader kept those."""
    if not table.written:
        size = max(100, (1 << 16) // table.width)
        return [(slice(first, min(first + size, len(table))), None) for first in range(0, len(table), size)]
    ends = np.minimum(np.cumsum([len(cells.starts) for cells in table.written]), len(table)).tolist()
    runs = zip([0, *ends], ends, table.written, strict=False)
    return [(slice(first, end), cells.pick(slice(end - first))) for first, end, cells in runs if end > first]


def _rewritten(column: Column, rows: slice) -> list[str]:
    numbers, codes = csv_cells.numbers(column.numbers[rows]), column.codes[rows].tolist()
    return [
        number if code == NO_WORD else csv_cells.text(column.words[code])
        for number, code in zip(numbers, codes, strict=True)
    ]


def _is_plain(cell: str) -> bool:
    """Say whether a cell is printable ASCII that needs no quotes and cannot be a formula."""
    needs_care = cell.startswith(("-", "=", "+", "@", "'")) or "," in cell or ";" in cell or '"' in cell
    return cell.isascii() and cell.isprintable() and not needs_care


def _made_safe(cells: list[str]) -> list[str]:
    safe = {cell: csv_cells.text(cleaned(cell)) for cell in set(cells) if not _is_plain(cell)}
    return [safe.get(cell, cell) for cell in cells] if safe else cells
