"""A dataset: rows of numbers, each with a class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Ints, built
from perceptron_repl.data.limits import check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import counted, listing


class Origin(NamedTuple):
    """Where things stood in the file, counted from 0, to read a second file like it."""

    width: int
    features: tuple[int, ...]
    label: int
    named: bool


class Schema(NamedTuple):
    """What a model remembers of its data."""

    features: tuple[str, ...]
    label: str
    classes: tuple[str, ...]
    positive: int  # a place in `classes`
    left_out: tuple[str, ...] = ()  # classes that were in the file but not kept
    origin: Origin | None = None

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the negative and the positive side."""
        positive = self.classes[self.positive]
        return self.classes[1 - self.positive] if len(self.classes) == 2 else f"not {positive}", positive

    def side(self, sign: int) -> str:
        return self.sides[int(sign > 0)]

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


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    schema: Schema
    x: Floats
    codes: Ints  # each row's place in `schema.classes`
    skipped: int = 0
    notes: tuple[str, ...] = ()  # every choice made in reading it
    recipe: Recipe | None = None

    def __post_init__(self) -> None:
        check_size(*self.x.shape)

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def y(self) -> Ints:
        """+1 for each row of the positive class, -1 for the others."""
        signs: Ints = (self.codes == self.schema.positive).view(np.int8) * 2 - 1
        return signs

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

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commoner side."""
        share = float(np.mean(self.y > 0))
        return max(share, 1 - share)

    def subset(self, rows: Ints) -> "Dataset":
        x = built("Taking rows", (len(rows), self.x.shape[1]), lambda piece: self.x.take(rows[piece], 0))
        return replace(self, x=x, codes=self.codes[rows], recipe=None)


def default_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{place + 1}" for place in range(count))


def with_row(data: Dataset | None, point: Sequence[float], label: str) -> Dataset:
    if data is None:
        schema = Schema(default_names(len(point)), "label", (label,), 0)
        return Dataset("typed", schema, np.array([point]), np.array([0]))
    schema = data.schema
    schema.check_point(point)
    if len(schema.classes) == 1 and classes.find(label, schema.classes) is None:
        both = (*schema.classes, label)
        schema = schema._replace(classes=both, positive=classes.default_positive(both))
    codes = np.append(data.codes, classes.require(label, schema.classes))
    return replace(data, schema=schema, x=np.vstack([data.x, point]), codes=codes, recipe=None)


def without_row(data: Dataset, row: int) -> Dataset | None:
    if not 1 <= row <= len(data):
        raise PerceptronError(f"There is no row {row}. Rows go from 1 to {len(data)}; `data` shows them.")
    return data.subset(np.delete(np.arange(len(data)), row - 1)) if len(data) > 1 else None
