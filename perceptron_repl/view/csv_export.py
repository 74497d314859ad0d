"""Data and predictions as CSV."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, Mask, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.features import Feature, Flag, Number, SparseNumbers
from perceptron_repl.tables.cells import NEWLINE, Cells, side_by_side
from perceptron_repl.tables.column import NO_WORD, SparseColumn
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
            yield "".join(
                f"{schema.classes[code]}{row}\n" for code, row in zip(data.codes[piece], pairs, strict=True)
            )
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
    return list(map(texts.__getitem__, cells))


class PredictionSheet:
    """Writes predictions beside the file's own columns, so that a row can be told by its id."""

    def __init__(
        self, first: Table, features: dict[int, str], answers: Sequence[str], with_probabilities: bool
    ) -> None:
        others = [0] if first.is_numbered else range(first.width)
        self.others = [c for c in others if c not in features and (first[c].filled or first.has_more)]
        features = {at: name for at, name in features.items() if not isinstance(first[at], SparseColumn)}
        self.features, self.rows = list(features), 0
        self.names = Cells.of([*map(csv_cells.text, answers), ""])
        own = [*_OWN_HEADS, *(f"p_{answer}" for answer in answers if with_probabilities)]
        carried = csv_cells.distinct([*map(first.title, self.others), *features.values()], own)
        self.heads = [own[0], *carried, *own[1:]]

    def lines(self, table: Table, picks: Ints, scores: Floats, probabilities: Floats | None) -> Iterator[str]:
        """Yield the lines for the next part of the file. A pick of -1 is no answer."""
        if not self.rows:
            yield csv_cells.header(*self.heads)
        partings = [ord(",")] * (len(self.heads) - 1) + [NEWLINE]
        numbers = range(self.rows + 1, self.rows + len(table) + 1)
        for rows, cells in _blocks(table):
            parts = [
                Cells.of(map(str, numbers[rows])).shaped(-1, 1),
                *_carried(table, rows, cells, self.others, self.features),
                self.names.pick(picks[rows, None]),
                Cells.of(csv_cells.computed(scores[rows])).shaped(-1, 1),
            ]
            if probabilities is not None:
                parts.append(_shares(probabilities[rows], picks[rows] >= 0))
            yield side_by_side(parts).joined(partings).decode()
        self.rows += len(table)


def _shares(shares: Floats, is_answered: Mask) -> Cells:
    """Write numbers from 0 to 1 with six decimals, digit by digit: far faster than formatting each."""
    millionths = np.rint(np.nan_to_num(shares.ravel()) * 1e6).astype(np.int32)
    letters = np.full((len(millionths), 9), ord("."), np.uint8)  # the last byte parts the cells
    for place in (7, 6, 5, 4, 3, 2, 0):
        millionths, digit = np.divmod(millionths, 10)
        letters[:, place] = digit + ord("0")
    sizes = np.broadcast_to(8 * is_answered[:, None], shares.shape)
    return Cells(letters.ravel(), 9 * np.arange(shares.size).reshape(shares.shape), sizes)


def _blocks(table: Table) -> list[tuple[slice, Cells | None]]:
    """Cut the rows into runs, each with its cells as they were written, if the reader kept those."""
    if not table.written:
        size = max(100, (1 << 16) // table.width)
        return [(slice(first, min(first + size, len(table))), None) for first in range(0, len(table), size)]
    ends = np.minimum(np.cumsum([len(cells.starts) for cells in table.written]), len(table)).tolist()
    runs = zip([0, *ends], ends, table.written, strict=False)
    return [(slice(first, end), cells.pick(slice(end - first))) for first, end, cells in runs if end > first]


def _carried(
    table: Table, rows: slice, cells: Cells | None, others: list[int], features: list[int]
) -> list[Cells]:
    """Copy the cells, which is far faster than writing numbers anew; but give features decimal points."""
    if cells is None:
        return [_rewritten(table, rows, others + features)] if others or features else []
    cells = _made_safe(cells, np.array([bool(column.words or column.marks) for column in table.columns]))
    if table.notation.decimal == "." and not table.notation.has_thousands:
        return [cells.pick(np.s_[:, others + features])]
    return [cells.pick(np.s_[:, others]), _rewritten(table, rows, features)]


def _rewritten(table: Table, rows: slice, places: list[int]) -> Cells:
    numbers = np.array([table[place].numbers[rows] for place in places])
    texts = np.full(numbers.shape, "0", object)  # most cells of a sparse file
    texts[numbers != 0] = csv_cells.numbers(numbers[numbers != 0])
    for cells, column in zip(texts, map(table.columns.__getitem__, places), strict=True):
        if column.words:
            codes = column.codes[rows]
            cells[codes != NO_WORD] = [csv_cells.text(column.words[code]) for code in codes[codes != NO_WORD]]
    return Cells.of(texts.T.ravel().tolist()).shaped(-1, len(places))


def _made_safe(block: Cells, has_text: Mask) -> Cells:
    """Apply `csv_cells.text` to the few cells that it might change. `has_text` is by column."""
    cells, data = block.shaped(-1), block.data
    is_special = (data < ord(" ")) | (data > ord("~"))
    is_special |= (data == ord(",")) | (data == ord(";")) | (data == ord('"'))
    is_special[cells.starts + cells.sizes] = False  # what parts the cells
    is_special[cells.starts[-1] + cells.sizes[-1] :] = False
    first = data.take(cells.starts)
    is_suspect = np.logical_or.reduce([first == mark for mark in b"=+@'"])
    signed = np.flatnonzero((first == ord("-")).reshape(block.starts.shape) & has_text)
    is_suspect[signed] = np.isnan(cells.pick(signed).numbers(".")[0])
    is_suspect[np.searchsorted(cells.starts, np.flatnonzero(is_special), "right") - 1] = True
    suspects = np.flatnonzero(is_suspect)
    texts = cells.pick(suspects).texts()
    safe = {text: csv_cells.text(cleaned(text)) for text in set(texts)}
    return cells.replaced(suspects, Cells.of(map(safe.__getitem__, texts))).shaped(*block.starts.shape)
