"""Rows that were typed or clicked outlive the session, for `load last`. A user's file is never copied."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from perceptron_repl import files
from perceptron_repl.data import classes, strings
from perceptron_repl.data.dataset import Dataset, Schema, dataset_of
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.features import Category, Number
from perceptron_repl.errors import PerceptronError


class Rows(msgspec.Struct):
    features: tuple[str, ...]
    label: str
    cells: list[list[float | str]]
    labels: list[str]
    positive: str | None
    has_fractions: bool


@cache
def _as_found(path: Path) -> bytes:
    """What the last session left, even once this one has written over it."""
    with suppress(OSError):
        return path.read_bytes()
    return b""


def keep(data: Dataset) -> None:
    """Where the file cannot be written, the rows last only as long as the session."""
    schema, path = data.schema, files.state_folder() / "last.json"
    cells = list(map(list, zip(*data.cells(np.arange(data.private, len(data))), strict=True)))
    labels = [schema.classes[code] for code in data.codes[data.private :]]
    positive = None if schema.positive is None else schema.classes[schema.positive]
    rows = Rows(
        schema.features,
        schema.label,
        cells,
        labels,
        positive if positive in labels else None,
        data.has_fractions,
    )
    _as_found(path)
    with suppress(OSError, PerceptronError):
        os.makedirs(path.parent, 0o700, exist_ok=True)
        files.write_bytes(path, [msgspec.json.encode(rows)], force=True)


def last() -> Dataset:
    try:
        return _dataset(msgspec.json.decode(_as_found(files.state_folder() / "last.json"), type=Rows))
    except (ValueError, TypeError, IndexError, msgspec.MsgspecError) as error:
        raise PerceptronError(
            "No rows were kept from an earlier session. For a file of that name, type `load ./last`."
        ) from error


def _dataset(rows: Rows) -> Dataset:
    heads = map(strings.printable, rows.features)
    kinds = (Category if isinstance(cell, str) else Number for cell in rows.cells[0])
    encoder = Encoder(tuple(kind(name) for kind, name in zip(kinds, heads, strict=True)))
    cells = [
        [strings.printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows.cells
    ]
    labels = list(map(strings.printable, rows.labels))
    names = tuple(dict.fromkeys(labels))
    positive = (
        names.index(rows.positive) if rows.positive and len(names) > 1 else classes.default_positive(names)
    )
    schema = Schema(encoder, rows.label, names, positive)
    return dataset_of(
        "last",
        schema,
        encoder.from_cells(cells),
        np.array(list(map(names.index, labels))),
        has_fractions=rows.has_fractions,
        has_typed_rows=True,
    )
