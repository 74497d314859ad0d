"""From features, as a table or a query gives them, to the terms that get a weight each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, Mask, built, length_bound, median
from perceptron_repl.data.features import (
    Categorical,
    Category,
    Cell,
    Column,
    Feature,
    Number,
    SparseFeature,
    SparseNumbers,
)
from perceptron_repl.data.limits import check_terms
from perceptron_repl.data.rows import Rows, Which, side_by_side


@dataclass(frozen=True, eq=False)
class Values:
    """The features of some rows, before they are encoded."""

    numbers: Floats  # a column for each `Number`, with NaN for a gap
    others: tuple[Column, ...] = ()  # the column of each `SparseFeature`

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Which) -> "Values":
        return Values(Rows(self.numbers).take(rows).dense, tuple(column.take(rows) for column in self.others))

    @cached_property
    def length_bound(self) -> float:
        """Return a length that no row of the numbers exceeds, or NaN if they have a gap."""
        return length_bound(self.numbers)


# What can be encoded: values; or points, which have a float for each feature; or encoded rows.
Encodable: TypeAlias = Values | Floats | Rows


class Typical(NamedTuple):
    """The training rows in brief. Each field has a figure for each `Number`."""

    medians: tuple[float, ...]  # which fill gaps
    means: tuple[float, ...]
    spreads: tuple[float, ...]
    lows: tuple[float, ...]
    highs: tuple[float, ...]


@dataclass(frozen=True)
class Encoder:
    """Users see the terms in the order of their features, while `Rows` has the dense ones first."""

    features: tuple[Feature, ...]
    fills_gaps: bool = True
    # The training rows' numbers stand in until `typical` is asked for, which most runs never do.
    seen: Floats | Typical | None = field(default=None, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """Keep the training rows out of a pickle."""
        return Encoder, (self.features, self.fills_gaps, self.typical)

    @cached_property
    def typical(self) -> Typical | None:
        """Return the training rows' figures. A model of format 1 has none."""
        if not isinstance(self.seen, np.ndarray):
            return self.seen
        columns = map(np.ascontiguousarray, self.seen.T)
        figures = [(median(each), each.mean(), each.std(), *_rounded_range(each)) for each in columns]
        return Typical(*map(tuple, np.reshape(figures, (-1, 5)).T.tolist()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def input_names(self) -> Sequence[str]:
        """Return a name for each column of the input, of which sparse numbers are many."""
        return self.terms if isinstance(self.features[0], SparseNumbers) else self.names

    @cached_property
    def dense(self) -> dict[int, int]:
        """Map the place of each `Number` among the features to its column in the dense block."""
        places = [at for at, feature in enumerate(self.features) if feature.is_dense]
        return dict(zip(places, range(len(places)), strict=True))

    @cached_property
    def sparse(self) -> dict[int, SparseFeature]:
        """Return the other features, by their places."""
        others = enumerate(self.features) if len(self.dense) < len(self.features) else ()
        return {at: feature for at, feature in others if isinstance(feature, SparseFeature)}

    @cached_property
    def categories(self) -> dict[int, tuple[str, ...]]:
        return {at: feature.values for at, feature in self.sparse.items() if isinstance(feature, Category)}

    @property
    def is_drawable(self) -> bool:
        """Say whether each feature is a number or a category, and so has an axis."""
        return len(self.categories) == len(self.sparse)

    @property
    def is_open_ended(self) -> bool:
        """Say whether some feature has very many terms, of which a row has few."""
        return any(feature.is_open_ended for feature in self.sparse.values())

    @cached_property
    def width(self) -> int:
        """Return the number of terms."""
        return len(self.dense) + sum(feature.width for feature in self.sparse.values())

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Return the name of each term.

        >>> Encoder((Number("age"), Category("sex", ("female", "male")))).terms
        ('age', 'sex=female', 'sex=male')
        """
        return tuple(chain.from_iterable(feature.terms for feature in self.features))

    @cached_property
    def spans(self) -> dict[int, slice]:
        """Say where each sparse feature's terms are in the sparse block."""
        ends = np.cumsum([feature.width for feature in self.sparse.values()]).tolist()
        return dict(zip(self.sparse, map(slice, [0, *ends], ends), strict=False))

    @cached_property
    def feature_of(self) -> Ints:
        """Return the place of the feature that each column of `Rows` comes from."""
        widths = [*[1] * len(self.dense), *(feature.width for feature in self.sparse.values())]
        return np.repeat([*self.dense, *self.sparse], widths)

    @cached_property
    def column_of_term(self) -> Ints:
        """Return the column of `Rows` that each of `terms` is in."""
        return self.feature_of.argsort(kind="stable") if self.sparse else np.arange(self.width)

    def column(self, values: Values, feature: int) -> Column:
        if feature in self.dense:
            return values.numbers[:, self.dense[feature]]
        return values.others[list(self.sparse).index(feature)]

    def from_columns(self, columns: Sequence[Column], height: int) -> Values:
        """Gather a column for each feature, in the type that its kind takes."""
        numbers = [columns[at] for at in self.dense]
        if not numbers:
            return Values(np.empty((height, 0)), tuple(columns))
        block = built(
            "Taking columns", (height, len(numbers)), lambda rows: np.array([x[rows] for x in numbers]).T
        )
        return Values(block, tuple(columns[at] for at in self.sparse))

    def from_cells(self, rows: Sequence[Sequence[Cell]]) -> Values:
        columns = zip(self.features, zip(*rows, strict=True), strict=True)
        return self.from_columns([feature.column_of(cells) for feature, cells in columns], len(rows))

    def from_points(self, x: Floats) -> Values:
        """Read rows that have a float for each feature, where a category's is the place of its value."""
        others = (Categorical(x[:, at].astype(np.intp), values) for at, values in self.categories.items())
        return Values(x[:, list(self.dense)], tuple(others)) if self.sparse else Values(x)

    def points(self, values: Values) -> Floats:
        """Return a float for each feature, to draw it with. One that cannot be drawn is 0."""
        if not self.sparse:
            return self.filled(values)
        x = np.zeros((len(values), len(self.features)))
        x[:, list(self.dense)] = self.filled(values)
        for (at, feature), column in zip(self.sparse.items(), values.others, strict=True):
            if isinstance(feature, Category):
                x[:, at] = feature.places(column)
        return x

    def cells(self, values: Values) -> list[list[Cell]]:
        """Return the cells of each feature in turn, with the gaps among numbers filled."""
        values = replace(values, numbers=self.filled(values))
        return [feature.cells(self.column(values, at)) for at, feature in enumerate(self.features)]

    def gaps(self, values: Values) -> dict[int, Mask]:
        """Mark the rows with a gap, for each feature that has any."""
        suspects = range(len(self.features)) if math.isnan(values.length_bound) else self.sparse
        found = ((at, self.features[at].gaps(self.column(values, at))) for at in suspects)
        return {at: gaps for at, gaps in found if gaps.any()}

    def filled(self, values: Values) -> Floats:
        """Return the numbers with each gap filled by the training median. Without gaps, that is no copy."""
        if not math.isnan(values.length_bound):
            return values.numbers
        numbers, gaps = values.numbers.copy(), np.isnan(values.numbers)
        for column in np.flatnonzero(gaps.any(axis=0)):
            if self.typical:
                filling = self.typical.medians[column]
            else:  # these are the training rows
                known = numbers[~gaps[:, column], column]
                filling = median(known) if len(known) else 0.0
            numbers[gaps[:, column], column] = filling
        return numbers

    def encode(self, given: Encodable) -> Rows:
        if isinstance(given, Rows):
            return given
        values = given if isinstance(given, Values) else self.from_points(given)
        columns = progress.each("Encoding", list(zip(self.sparse.values(), values.others, strict=True)))
        sparse = side_by_side([feature.encode(column) for feature, column in columns])
        return Rows(self.filled(values), sparse)

    def fit(self, values: Values) -> tuple["Encoder", Rows]:
        """Learn the medians, categories and words from training rows, and encode those rows."""
        features = list(self.features)
        for (at, feature), column in zip(self.sparse.items(), values.others, strict=True):
            features[at] = feature.fitted(column)
        encoder = Encoder(tuple(features), self.fills_gaps)
        check_terms(encoder.width)
        rows = encoder.encode(values)
        return replace(encoder, seen=rows.dense), rows


def _rounded_range(values: Floats) -> tuple[float, float]:
    """Return the least and the greatest value, rounded outwards: a model should not give a row away."""
    low, high = float(values.min()), float(values.max())
    if high - low < 1e-100:
        return low, high
    step = 10.0 ** (math.floor(math.log10(high - low)) - 1)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


@lru_cache(maxsize=4)
def of_numbers(count: int) -> Encoder:
    """Return the encoder of so many numbers, named x1, x2 and so on."""
    return Encoder(tuple(Number(f"x{place + 1}") for place in range(count)))
