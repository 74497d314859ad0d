"""A dataset: rows of features, each with a class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Ints, extent
from perceptron_repl.data.encoder import Encoder, Values, of_numbers
from perceptron_repl.data.features import Cell
from perceptron_repl.data.limits import check_classes, check_filled_cells, check_size
from perceptron_repl.data.rows import Rows
from perceptron_repl.data.text import Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import counted, listing


@dataclass(frozen=True)
class Origin:
    """Where things stood in the file, counted from 0, to read a second file like it."""

    width: int
    features: tuple[int, ...]
    label: int
    named: bool
    missing: str | None = None  # --missing as it was typed, which a second file follows
    decimal: str | None = None  # --decimal as it was typed


class Schema(NamedTuple):
    """What a model remembers of its data."""

    encoder: Encoder
    label: str
    classes: tuple[str, ...]  # in the order that the data first has them
    positive: int | None  # a place in `classes`; None when each of many classes is learned
    left_out: tuple[str, ...] = ()  # classes that were in the file but not kept
    origin: Origin | None = None

    @property
    def features(self) -> tuple[str, ...]:
        return self.encoder.names

    @property
    def answers(self) -> tuple[str, ...]:
        """Return what a model can predict: the negative and the positive side, or many classes in order."""
        if self.positive is None:
            return classes.in_order(self.classes)
        positive = self.classes[self.positive]
        if len(self.classes) == 1:
            return classes.sides_around(positive) or (f"not {positive}", positive)
        return self.classes[1 - self.positive] if len(self.classes) == 2 else f"not {positive}", positive

    @property
    def answer_of(self) -> Ints:
        """Return the place in `answers` of each of `classes`."""
        places = {name: place for place, name in enumerate(self.answers)}
        if self.positive is None or len(self.classes) == 1:
            return np.array([places[name] for name in self.classes], np.int8)
        return np.array([code == self.positive for code in range(len(self.classes))], np.int8)

    @property
    def vectors(self) -> int:
        """Return how many vectors of weights a model has. Two answers share one."""
        return len(self.classes) if self.positive is None else 1

    def check_point(self, point: Sequence[Cell]) -> None:
        if len(point) != len(self.features):
            expected = counted(len(self.features), "value")
            raise PerceptronError(f"Expected {expected} ({listing(self.features)}) but got {len(point)}.")


class Recipe(NamedTuple):
    """All that it takes to generate a dataset again."""

    seed: int
    kind: str = "blobs"
    points: int = 100
    dims: int = 2
    spread: float | None = None
    noise: float = 0.0
    gap: float | None = None
    radius: float | None = None
    width: float | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    schema: Schema
    values: Values
    rows: Rows  # the values, encoded
    codes: Ints  # each row's place in `schema.classes`
    skipped: int = 0
    notes: tuple[str, ...] = ()  # every choice made in reading it
    recipe: Recipe | None = None
    private: int = 0  # how many of the first rows came from a user's file
    has_typed_rows: bool = False  # or clicked ones
    has_fractions: bool = False  # whether any were typed as fractions
    is_dated: bool = False  # whether a column of dates shows the rows to be in time order
    ids: Ints | None = None  # if several rows can share one, as a customer's do; -1 is none
    test: "Dataset | None" = None  # rows to measure the test error on; nothing is learned from them
    taken_from: Ints | None = None  # of test rows that were set aside: their places in the whole

    def __post_init__(self) -> None:
        check_size(len(self), len(self.schema.features))
        check_filled_cells(self.rows.cells)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def x(self) -> Floats:
        """Return the rows as points to draw: a float for each feature, with gaps filled."""
        return self.schema.encoder.points(self.values) if self.values.others else self.rows.dense

    @cached_property
    def targets(self) -> Ints:
        """Return each row's place in `schema.answers`, which is what a model should predict."""
        answer_of = self.schema.answer_of
        is_same = answer_of.tolist() == list(range(len(answer_of)))
        return self.codes.astype(np.int8, copy=False) if is_same else answer_of.take(self.codes)

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.codes, minlength=len(self.schema.classes))
        return dict(zip(self.schema.classes, counts.tolist(), strict=True))

    @cached_property
    def means(self) -> Floats:
        means: Floats = np.einsum("ij->j", self.x) / len(self)  # far faster than `mean` on narrow data
        return means

    @cached_property
    def extent(self) -> tuple[Floats, Floats]:
        """Return each feature's least and greatest value."""
        return extent(self.x)

    @cached_property
    def with_pairs(self) -> "Dataset":
        """Return the dataset with a term for each two neighbouring words of its text, too."""
        encoder = self.schema.encoder
        features = (
            feature.with_pairs(encoder.column(self.values, at)) if isinstance(feature, Text) else feature
            for at, feature in enumerate(encoder.features)
        )
        encoder = replace(encoder, features=tuple(features))
        return replace(self, schema=self.schema._replace(encoder=encoder), rows=encoder.encode(self.values))

    def cells(self, rows: Ints) -> list[list[Cell]]:
        """Return these rows' cells, in a list for each feature."""
        return self.schema.encoder.cells(self.values.take(rows))

    def subset(self, rows: Ints) -> "Dataset":
        """Return some of the rows, encoded as they are here."""
        values, is_as_given = self.values.take(rows), self.rows.dense is self.values.numbers
        encoded = Rows(values.numbers) if is_as_given and not self.rows.sparse.width else self.rows.take(rows)
        return replace(
            self,
            values=values,
            rows=encoded,
            codes=self.codes[rows],
            recipe=None,
            test=None,
            ids=self.ids_of(rows),
        )

    def ids_of(self, rows: Ints) -> Ints | None:
        return None if self.ids is None else self.ids[rows]

    def refitted(self, schema: Schema, values: Values, codes: Ints, **changes: Any) -> "Dataset":
        """Return the dataset with other rows, from which its encoder is learned anew."""
        encoder, rows = schema.encoder.fit(values)
        schema = schema._replace(encoder=encoder)
        test = self.test and replace(self.test, schema=schema, rows=encoder.encode(self.test.values))
        return replace(
            self, schema=schema, values=values, rows=rows, codes=codes, recipe=None, test=test, **changes
        )


def dataset_of(name: str, schema: Schema, values: Values, codes: Ints, **details: Any) -> Dataset:
    """Make a dataset to train on. Its encoder learns the medians, categories and words from these rows."""
    encoder, rows = schema.encoder.fit(values)
    return Dataset(name, schema._replace(encoder=encoder), values, rows, codes, **details)


def dataset_like(name: str, schema: Schema, values: Values, codes: Ints, **details: Any) -> Dataset:
    """Make a dataset to test on, from which the encoder learns nothing."""
    return Dataset(name, schema, values, schema.encoder.encode(values), codes, **details)


def typed_dataset(encoder: Encoder, point: Sequence[Cell], label: str) -> Dataset:
    """Start a dataset with its first typed row."""
    schema, values = Schema(encoder, "label", (label,), 0), encoder.from_cells([point])
    return dataset_of("typed", schema, values, np.array([0]), has_typed_rows=True)


def with_row(data: Dataset | None, point: Sequence[Cell], label: str) -> Dataset:
    """Add a row, given as a cell for each feature."""
    if data is None:
        return typed_dataset(of_numbers(len(point)), point, label)
    schema, encoder = data.schema, data.schema.encoder
    schema.check_point(point)
    if classes.find(label, schema.classes) is None:
        schema = _with_class(schema, label)
    codes = np.append(data.codes, classes.require(label, schema.classes))
    others = (
        feature.column_of([*feature.cells(encoder.column(data.values, at)), point[at]])
        for at, feature in encoder.sparse.items()
    )
    ids = None if data.ids is None else np.append(data.ids, -1)
    numbers = np.vstack([data.values.numbers, [point[at] for at in encoder.dense]])
    return data.refitted(schema, Values(numbers, tuple(others)), codes, has_typed_rows=True, ids=ids)


def _with_class(schema: Schema, label: str) -> Schema:
    names = (*schema.classes, label)
    if len(schema.classes) > 2 and schema.positive is not None:  # one faces the rest, which it joins
        return schema._replace(classes=names)
    check_classes(len(names))
    return schema._replace(classes=names, positive=classes.default_positive(names))


def without_row(data: Dataset, row: int) -> Dataset | None:
    """Remove a row, counted from 1. A third or later class goes with its last row, unless it is tested."""
    if not 1 <= row <= len(data):
        raise PerceptronError(f"There is no row {row}. Rows go from 1 to {len(data)}; `data` shows them.")
    if len(data) == 1:
        return None
    kept = np.delete(np.arange(len(data)), row - 1)
    schema, gone, codes = data.schema, data.codes[row - 1], data.codes[kept]
    if schema.positive is None and gone not in codes and not data.test:
        names = schema.classes[:gone] + schema.classes[gone + 1 :]
        schema = schema._replace(classes=names, positive=classes.default_positive(names))
        codes = codes - (codes > gone)
    return data.refitted(
        schema,
        data.values.take(kept),
        codes,
        private=data.private - (row <= data.private),
        ids=data.ids_of(kept),
    )


def with_row_moved(data: Dataset, row: int, point: Sequence[float]) -> Dataset:
    """Give a row, counted from 1, other numbers."""
    numbers = data.values.numbers.copy()
    numbers[row - 1] = point
    return data.refitted(data.schema, replace(data.values, numbers=numbers), data.codes, has_typed_rows=True)
