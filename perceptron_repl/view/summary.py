"""A dataset in words, and its first rows."""

import numpy as np

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.view.text import FULL_DIGITS, Screen
from perceptron_repl.wording import counted, listing

_MOST_CELLS_SHOWN = 200_000
_LONGEST_NOTE = 240  # characters, outside `data`


def describe(data: Dataset, lead: str, in_full: bool = False) -> list[str]:
    schema = data.schema
    counts = [f"{name} ({count:,})" for name, count in data.counts.items()]
    classes = " and ".join(counts) if len(counts) == 2 else listing(counts)
    features = listing(schema.features, 12) if len(schema.features) <= 12 else listing(schema.features, 3)
    whole = f"{lead}: {counted(len(data), 'row')}, features {features}; classes {classes}."
    label = [note for note in data.notes[:1] if note.startswith("Label")]
    notes = (note if in_full else _shortened(note) for note in data.notes[len(label) :])
    return [whole, *label, *_positive_class_note(data), *notes]


def _shortened(note: str) -> str:
    if len(note) <= _LONGEST_NOTE or ", " not in note[:_LONGEST_NOTE]:
        return note
    return note[:_LONGEST_NOTE].rpartition(", ")[0] + " and more, which `data` lists."


def _positive_class_note(data: Dataset) -> list[str]:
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
    open_ended = sum(feature.is_open_ended for feature in features)
    longest = max(24, (screen.width - 20) // max(open_ended, 1) - 8 * (len(features) - open_ended))
    rows = [["row", *data.schema.features, data.schema.label]]
    for row, cells in enumerate(zip(*data.cells(np.arange(shown)), strict=True)):
        values = [feature.show(cell, FULL_DIGITS) for feature, cell in zip(features, cells, strict=True)]
        values = [screen.shorten(value, longest, "...") for value in values]
        rows.append([str(row + 1), *values, data.schema.classes[data.codes[row]]])
    lines = screen.table(rows, keep_last=1)
    if shown < len(data):
        lines.append(f"... and {counted(len(data) - shown, 'more row')}; `data N` shows N")
    return lines
