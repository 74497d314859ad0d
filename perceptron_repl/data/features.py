"""The kinds of feature. Each reads a typed value, shows one, and turns a column of them into terms.

A kind's fields are plain values, since they are what a model file holds of it. Free text is in `text`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np

from perceptron_repl.data import classes, numerals
from perceptron_repl.data.arrays import Floats, Ints, Mask, median
from perceptron_repl.data.rows import Sparse, Which
from perceptron_repl.errors import PerceptronError

# One row's value of a feature: a number, a word or a text.
# A gap is NaN or "", and None was left out of a query.
Cell: TypeAlias = Any
# All the rows' values of a feature: an array of numbers, or the sparse kind's own type, which has `take`.
Column: TypeAlias = Any

GAP_MARKS = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})  # in lower case
FLAG_WORDS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
MISSING = "missing"  # the value that a gap in a category counts as
GAP, OMITTED = -1, -2  # among a category's codes
UNSEEN = -1  # the place of a value that training did not see
KINDS: dict[str, type["Feature"]] = {}  # by their names in a model file


@dataclass(frozen=True)
class Feature(ABC):
    name: str
    kind: ClassVar[str]
    is_dense: ClassVar[bool] = False
    # Whether a row has a few of very many terms. Such a feature has no axis to draw and no average value.
    is_open_ended: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @property
    def terms(self) -> Sequence[str]:
        """Return the name of each term that it gives a row."""
        return list(map(self.term, range(self.width)))

    def term(self, place: int) -> str:
        return self.name

    @property
    def width(self) -> int:
        return 1

    @property
    def is_sound(self) -> bool:
        """Say whether its fields agree, which those from a damaged file may not."""
        return self.width > 0

    @property
    def choices(self) -> Sequence[str]:
        """Return the values that it takes, if they are a list."""
        return ()

    @abstractmethod
    def parse(self, word: str) -> Cell:
        """Read a typed value, or say why it is none of this feature's."""

    @abstractmethod
    def show(self, cell: Cell, digits: int = 10) -> str:
        """Write a value as it would be typed, without quotes."""

    @abstractmethod
    def column_of(self, cells: Sequence[Cell]) -> Column: ...

    @abstractmethod
    def cells(self, column: Column) -> list[Cell]: ...

    @abstractmethod
    def gaps(self, column: Column) -> Mask: ...


@dataclass(frozen=True)
class Number(Feature):
    """A number is one term of the dense block."""

    unit: str = ""  # such as kg or $, if the file wrote one beside every value
    kind = "number"
    is_dense = True

    def parse(self, word: str) -> float:
        if word.lower() in GAP_MARKS:
            return math.nan
        try:
            return numerals.parse_amount(word, self.unit)
        except PerceptronError as error:
            raise PerceptronError(f"{self.name}: {error}") from error

    def show(self, cell: float, digits: int = 10) -> str:
        return numerals.as_typed(cell, digits)

    def column_of(self, cells: Sequence[float]) -> Floats:
        return np.array(cells, float)

    def cells(self, column: Floats) -> list[float]:
        return list(column.tolist())

    def gaps(self, column: Floats) -> Mask:
        return np.isnan(column)


@dataclass(frozen=True)
class Flag(Number):
    """True and False are the numbers 1 and 0."""

    kind = "flag"

    @property
    def choices(self) -> Sequence[str]:
        return "True", "False"

    def parse(self, word: str) -> float:
        if word.lower() in GAP_MARKS:
            return math.nan
        value = FLAG_WORDS.get(word.lower(), numerals.to_number(word))
        if value is None or value not in (0, 1):
            raise PerceptronError(f"{self.name} is True or False, not `{word}`.")
        return value

    def show(self, cell: float, digits: int = 10) -> str:
        return str(bool(cell)) if cell in (0, 1) else super().show(cell, digits)


class SparseFeature(Feature):
    """A feature whose terms go in the sparse block."""

    # Whether --scale gives each row's terms of this feature a length of 1.
    has_unit_length: ClassVar[bool] = False

    @abstractmethod
    def fitted(self, column: Column) -> Self:
        """Return the feature with the terms that these training rows call for."""

    @abstractmethod
    def encode(self, column: Column) -> Sparse: ...

    def scales(self, counts: Ints, largest: Floats, rows: int) -> Floats:
        """Return what --scale multiplies each term by, given how many of the rows have it, and how large."""
        return np.ones(self.width)

    @property
    def means(self) -> Floats:
        """Return the terms of the average row."""
        return np.zeros(self.width)

    def gaps(self, column: Column) -> Mask:
        return np.zeros(0, bool)


class Categorical(NamedTuple):
    """A column of a category: each row's place in `values`, or GAP, or OMITTED."""

    codes: Ints
    values: Sequence[str]

    def take(self, rows: Which) -> "Categorical":
        return self._replace(codes=self.codes[rows])


@dataclass(frozen=True)
class Category(SparseFeature):
    """A category has a term for each of its values, and a row has just one of them on."""

    values: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()  # of the training rows that have each value
    kind = "category"

    def term(self, place: int) -> str:
        return f"{self.name}={self.values[place]}"

    @property
    def is_sound(self) -> bool:
        return len(self.values) == len(self.shares) > 0 and 0 <= min(self.shares) <= max(self.shares) <= 1

    @property
    def width(self) -> int:
        return len(self.values)

    @property
    def choices(self) -> Sequence[str]:
        return self.values

    @property
    def means(self) -> Floats:
        return np.array(self.shares)

    @cached_property
    def _finder(self) -> classes.Finder:
        return classes.Finder(self.values)

    def place_of(self, word: str) -> int:
        """Find a value by its own spelling, or else by any other.

        >>> sex = Category("sex", ("female", "male"))
        >>> sex.place_of("MALE"), sex.place_of("other") == UNSEEN
        (1, True)
        """
        return UNSEEN if (place := self._finder.find(word)) is None else place

    def parse(self, word: str) -> str:
        place = self.place_of(word)
        return self.values[place] if place != UNSEEN else "" if word.lower() in GAP_MARKS else word

    def show(self, cell: str | None, digits: int = 10) -> str:
        return "average" if cell is None else cell or MISSING

    def column_of(self, cells: Sequence[str | None]) -> Categorical:
        values = [cell for cell in dict.fromkeys(cells) if cell]
        codes = {"": GAP, None: OMITTED} | {value: code for code, value in enumerate(values)}
        return Categorical(np.array([codes[cell] for cell in cells], np.int32), values)

    def cells(self, column: Categorical) -> list[str | None]:
        return list(map([*column.values, None, ""].__getitem__, column.codes.tolist()))

    def gaps(self, column: Categorical) -> Mask:
        return np.asarray(column.codes == GAP)

    def fitted(self, column: Categorical) -> Self:
        gaps, *counts = np.bincount(column.codes.astype(np.intp) - GAP).tolist()
        found = {value: count for value, count in zip(column.values, counts, strict=False) if count}
        if gaps:
            name = next((value for value in found if classes.identity(value) == MISSING), MISSING)
            found[name] = found.get(name, 0) + gaps
        values = classes.in_order(tuple(found))
        return replace(
            self, values=values, shares=tuple(found[value] / len(column.codes) for value in values)
        )

    def places(self, column: Categorical) -> Ints:
        """Return each row's place in `values`. One that was left out takes the commonest."""
        commonest = int(self.means.argmax())
        return np.array(
            [*map(self.place_of, column.values), commonest, self.place_of(MISSING)], np.int32
        ).take(column.codes)

    def encode(self, column: Categorical) -> Sparse:
        places = self.places(column)
        if OMITTED not in column.codes:
            is_seen = places != UNSEEN
            if is_seen.all():  # as in training, and far faster
                return Sparse(
                    np.arange(len(places) + 1), places.view(np.uint32), np.ones(len(places)), self.width
                )
            return Sparse.of(is_seen, places[is_seen], np.ones(np.count_nonzero(is_seen)), self.width)
        # The terms that a row can have: one value's, or the average of them all, or none.
        sizes, each = [*[1] * self.width, self.width, 0], np.arange(self.width)
        options = Sparse.of(sizes, np.tile(each, 2), np.append(np.ones(self.width), self.shares), self.width)
        return options.take(np.where(column.codes == OMITTED, self.width, places))


@dataclass(frozen=True)
class SparseNumbers(SparseFeature):
    """Very many numbers that are mostly 0, as in a LIBSVM file. A cell maps a term's place to its value."""

    count: int = 0
    first: int = 1  # the index in the first one's name
    kind = "sparse numbers"
    is_open_ended = True

    @classmethod
    def named(cls, count: int, first: int = 1) -> Self:
        return cls(f"x{first}...x{first + count - 1}", count, first)

    def term(self, place: int) -> str:
        return f"x{self.first + place}"

    @property
    def width(self) -> int:
        return self.count

    def parse(self, word: str) -> dict[int, float]:
        """Read `x3=1, x9=0.5`, or LIBSVM's own `3:1 9:0.5`."""
        cell = {}
        for pair in word.replace(",", " ").replace(":", "=").split():
            index, _, value = pair.lower().removeprefix("x").partition("=")
            place = int(index) - self.first if value and index.isdecimal() and len(index) < 10 else -1
            if not 0 <= place < self.count or place in cell:
                raise PerceptronError(f"Cannot take `{pair}`. Name each of {self.name} that is not 0, once.")
            cell[place] = numerals.parse_number(value)
        return cell

    def show(self, cell: dict[int, float], digits: int = 10) -> str:
        return " ".join(f"x{at + self.first}={numerals.number(value, digits)}" for at, value in cell.items())

    def column_of(self, cells: Sequence[dict[int, float]]) -> Sparse:
        values = [value for cell in cells for value in cell.values()]
        return Sparse.of(list(map(len, cells)), [at for cell in cells for at in cell], values, self.count)

    def cells(self, column: Sparse) -> list[dict[int, float]]:
        rows = zip(
            *(np.split(each, column.starts[1:-1]) for each in (column.columns, column.values)), strict=True
        )
        return [dict(zip(places.tolist(), values.tolist(), strict=True)) for places, values in rows]

    def fitted(self, column: Sparse) -> Self:
        return self

    def encode(self, column: Sparse) -> Sparse:
        return column

    def scales(self, counts: Ints, largest: Floats, rows: int) -> Floats:
        """Bring each within -1 to 1. Centring them would fill every cell.

        A few rows say little of how large a number can be, so it then leans on the size of the others.
        """
        usual = median(largest[counts > 0]) if counts.any() else 1.0
        return np.asarray(1 / (largest + usual / counts.clip(1)).clip(1e-150))
