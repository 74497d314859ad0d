"""A dataset: rows of numbers, each with a class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Ints, built
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.limits import check_classes, check_size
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
        return self.encoder.features

    @property
    def answers(self) -> tuple[str, ...]:
        """What a model can predict: the negative and the positive side, or many classes in sorted order."""
        if self.positive is None:
            return classes.in_order(self.classes)
        positive = self.classes[self.positive]
        if len(self.classes) == 1:
            return classes.sides_around(positive) or (f"not {positive}", positive)
        return self.classes[1 - self.positive] if len(self.classes) == 2 else f"not {positive}", positive

    @property
    def answer_of(self) -> Ints:
        """For each of `classes`, its place in `answers`."""
        places = {name: place for place, name in enumerate(self.answers)}
        if self.positive is None or len(self.classes) == 1:
            return np.array([places[name] for name in self.classes], np.int8)
        return np.array([code == self.positive for code in range(len(self.classes))], np.int8)

    @property
    def vectors(self) -> int:
        """How many sets of weights a model has: two answers share one."""
        return len(self.classes) if self.positive is None else 1

    def check_point(self, point: Sequence[float]) -> None:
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


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    schema: Schema
    x: Floats  # a column for each feature, with its gaps filled; see `encoder`
    codes: Ints  # each row's place in `schema.classes`
    skipped: int = 0
    notes: tuple[str, ...] = ()  # every choice made in reading it
    recipe: Recipe | None = None
    filled: int = 0  # cells
    private: int = 0  # how many of the first rows came from a user's file
    has_typed_rows: bool = False  # or clicked ones
    longest: float | None = None  # no row is longer, if that is known already
    has_fractions: bool = False  # whether any were typed as fractions

    def __post_init__(self) -> None:
        check_size(len(self.x), self.schema.encoder.width)

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def targets(self) -> Ints:
        """Each row's place in `schema.answers`: what a model should predict."""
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
        """Each feature's least and greatest value."""
        if self.x.shape[1] > 8:
            return self.x.min(axis=0), self.x.max(axis=0)
        least, most = np.array([(column.min(), column.max()) for column in self.x.T]).T  # faster if narrow
        return least, most

    def subset(self, rows: Ints) -> "Dataset":
        x = built("Taking rows", (len(rows), self.x.shape[1]), lambda piece: self.x.take(rows[piece], 0))
        return replace(self, x=x, codes=self.codes[rows], recipe=None)


@lru_cache(maxsize=4)
def default_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{place + 1}" for place in range(count))


def dataset_of(name: str, schema: Schema, x: Floats, codes: Ints, **details: Any) -> Dataset:
    """Rows to train on. Their schema takes its medians and means from them."""
    return Dataset(name, schema._replace(encoder=schema.encoder.fitted_to(x)), x, codes, **details)


def with_row(data: Dataset | None, point: Sequence[float], label: str) -> Dataset:
    """`point` holds the features as `Dataset.x` does."""
    if data is None:
        schema = Schema(Encoder(default_names(len(point))), "label", (label,), 0)
        return dataset_of("typed", schema, np.array([point], float), np.array([0]), has_typed_rows=True)
    schema = data.schema
    schema.check_point(point)
    if classes.find(label, schema.classes) is None:
        schema = _with_class(schema, label)
    codes = np.append(data.codes, classes.require(label, schema.classes))
    return replace(
        _edited(data, schema, np.vstack([data.x, point]), codes, data.private), has_typed_rows=True
    )


def _with_class(schema: Schema, label: str) -> Schema:
    names = (*schema.classes, label)
    if len(schema.classes) > 2 and schema.positive is not None:  # one faces the rest, which it joins
        return schema._replace(classes=names)
    check_classes(len(names))
    return schema._replace(classes=names, positive=classes.default_positive(names))


def without_row(data: Dataset, row: int) -> Dataset | None:
    """`row` counts from 1. A third or later class goes with its last row."""
    if not 1 <= row <= len(data):
        raise PerceptronError(f"There is no row {row}. Rows go from 1 to {len(data)}; `data` shows them.")
    if len(data) == 1:
        return None
    schema, gone, codes = data.schema, data.codes[row - 1], np.delete(data.codes, row - 1)
    if schema.positive is None and gone not in codes:
        names = schema.classes[:gone] + schema.classes[gone + 1 :]
        schema = schema._replace(classes=names, positive=classes.default_positive(names))
        codes = codes - (codes > gone)
    return _edited(data, schema, np.delete(data.x, row - 1, 0), codes, data.private - (row <= data.private))


def _edited(data: Dataset, schema: Schema, x: Floats, codes: Ints, private: int) -> Dataset:
    schema = schema._replace(encoder=schema.encoder.fitted_to(x))
    return replace(data, schema=schema, x=x, codes=codes, recipe=None, private=private, longest=None)
