"""A dataset in words, and its first rows."""

import numpy as np

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.view.text import FULL_DIGITS, Screen
from perceptron_repl.wording import counted, listing

_MOST_CELLS_SHOWN = 200_000


def describe(data: Dataset, lead: str) -> list[str]:
    schema = data.schema
    counts = [f"{name} ({count:,})" for name, count in data.counts.items()]
    classes = " and ".join(counts) if len(counts) == 2 else listing(counts)
    features = listing(schema.features, 12) if len(schema.features) <= 12 else listing(schema.features, 3)
    whole = f"{lead}: {counted(len(data), 'row')}, features {features}; classes {classes}."
    label = [note for note in data.notes[:1] if note.startswith("Label")]
    return [whole, *label, *_sides(data), *data.notes[len(label) :]]


def _sides(data: Dataset) -> list[str]:
    schema = data.schema
    if schema.positive is None or schema.answers in (("-1", "+1"), ("-1", "1")) or len(schema.classes) < 2:
        return []
    negative, positive = schema.answers
    if len(schema.classes) > 2:
        return [f"Training {positive} against the rest ({negative})."]
    return [f"The positive class is {positive}."]


def first_rows(screen: Screen, data: Dataset, most: int | None) -> list[str]:
    usual = 16 if len(data) <= 16 else 8
    shown = min(len(data), usual if most is None else most, _MOST_CELLS_SHOWN // len(data.schema.features))
    features = data.schema.encoder.features
    rows = [["row", *data.schema.features, data.schema.label]]
    for row, cells in enumerate(zip(*data.cells(np.arange(shown)), strict=True)):
        values = [feature.show(cell, FULL_DIGITS) for feature, cell in zip(features, cells, strict=True)]
        rows.append([str(row + 1), *values, data.schema.classes[data.codes[row]]])
    lines = screen.table(rows, keep_last=1)
    if shown < len(data):
        lines.append(f"... and {counted(len(data) - shown, 'more row')}; `data N` shows N")
    return lines
