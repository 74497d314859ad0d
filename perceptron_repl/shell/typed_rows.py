"""Rows that were typed or clicked outlive the session, for `load last`. A user's file is never copied."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import TypeGuard

import msgspec
import numpy as np

from perceptron_repl import files
from perceptron_repl.data import classes, query, strings
from perceptron_repl.data.dataset import Dataset, Schema, dataset_of
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.features import Category, Number, SparseNumbers
from perceptron_repl.data.text import Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.holdout import put_back


class _TypedRows(msgspec.Struct):
    features: tuple[str, ...]
    label: str
    cells: list[tuple[float | str, ...]]
    labels: list[str]
    positive: str | None
    has_fractions: bool
    texts: list[int] = []  # the places of the features that are free text


@cache
def _left_by_last_session(path: Path) -> bytes:
    """Return what the last session left, even once this one has written over it."""
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _typed_part(data: Dataset) -> _TypedRows:
    data = put_back(data)
    schema = data.schema
    cells = list(zip(*data.cells(np.arange(data.private, len(data))), strict=True))
    labels = [schema.classes[code] for code in data.codes[data.private :]]
    positive = None if schema.positive is None else schema.classes[schema.positive]
    texts = query.texts(schema.encoder)
    return _TypedRows(schema.features, schema.label, cells, labels, positive, data.has_fractions, texts)


def _is_typed(data: Dataset | None) -> TypeGuard[Dataset]:
    """Say whether the data has typed rows to keep. Those added to sparse data are useless alone."""
    if data is None or isinstance(data.schema.encoder.features[0], SparseNumbers):
        return False
    return data.has_typed_rows and len(data) > data.private


def keep(data: Dataset) -> None:
    """Write the typed rows down. Where that fails, they last only as long as the session."""
    path = files.state_folder() / "last.json"
    _left_by_last_session(path)
    with suppress(OSError, PerceptronError):
        if _is_typed(data):
            os.makedirs(path.parent, 0o700, exist_ok=True)
            files.write_bytes(path, [msgspec.json.encode(_typed_part(data))], force=True)


def last(history: Sequence[Dataset | None]) -> Dataset:
    """Return the rows typed before those in use: earlier in this session's `history`, or else in the last."""
    if earlier := next(filter(_is_typed, dropwhile(_is_typed, reversed(history))), None):
        return _dataset(_typed_part(earlier))
    try:
        return _dataset(
            msgspec.json.decode(_left_by_last_session(files.state_folder() / "last.json"), type=_TypedRows)
        )
    except (ValueError, TypeError, IndexError, msgspec.MsgspecError) as error:
        raise PerceptronError(
            "No rows were kept from an earlier session. For a file of that name, type `load ./last`."
        ) from error


def _dataset(kept: _TypedRows) -> Dataset:
    features = []
    for at, (name, cell) in enumerate(zip(kept.features, kept.cells[0], strict=True)):
        kind = Text if at in kept.texts else Category if isinstance(cell, str) else Number
        features.append(kind(strings.printable(name)))
    encoder, labels = Encoder(tuple(features)), list(map(strings.printable, kept.labels))
    cells = [
        [strings.printable(cell) if isinstance(cell, str) else cell for cell in row] for row in kept.cells
    ]
    names = tuple(dict.fromkeys(labels))
    is_known = kept.positive in names and len(names) > 1
    positive = names.index(kept.positive) if is_known else classes.default_positive(names)
    schema, codes = Schema(encoder, kept.label, names, positive), np.array(list(map(names.index, labels)))
    values = encoder.from_cells(cells)
    return dataset_of("last", schema, values, codes, has_fractions=kept.has_fractions, has_typed_rows=True)
