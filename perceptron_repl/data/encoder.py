"""From features, as a table or a query gives them, to the terms that get a weight each.

A row of features is held as floats: a number as itself, True and False as 1 and 0, and a category's
value as its place in the list of values. A number is one term; a category is one for each value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Ints, pieces

MISSING = "missing"  # what a gap in a category counts as
UNSEEN = -1  # stands for a value that training did not see, which switches no term on
GAP_MARKS = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})  # in lower case
FLAG_WORDS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}  # what a True/False feature takes
_RARE = 0.05  # of the training rows


@dataclass(frozen=True)
class Typical:
    """The training rows in brief."""

    medians: tuple[float, ...]  # of each feature: they fill gaps
    means: tuple[float, ...]  # of each term: the average row
    spreads: tuple[float, ...] = ()  # of each feature: they tell the columns of a headerless file apart


@dataclass(frozen=True)
class Encoder:
    features: tuple[str, ...]
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # by place in `features`
    flags: frozenset[int] = frozenset()  # the True/False features
    fills_gaps: bool = True
    # The training rows stand in until `typical` is asked for: most runs never need their medians.
    seen: Floats | Typical | None = field(default=None, repr=False, compare=False)

    def fitted_to(self, x: Floats) -> "Encoder":
        return replace(self, seen=x)

    @cached_property
    def typical(self) -> Typical | None:
        """None for a model saved without it."""
        if not isinstance(self.seen, np.ndarray):
            return self.seen
        columns = map(np.ascontiguousarray, self.seen.T)
        medians, spreads = zip(*((median(column), float(column.std())) for column in columns), strict=True)
        return Typical(medians, tuple(self.term_means(self.seen).tolist()), spreads)

    @cached_property
    def _places(self) -> dict[int, dict[float | str, int]]:
        """For each category, its values' places: by their own spelling, or else by any other."""
        return {
            feature: {classes.identity(value): place for place, value in enumerate(values)}
            | {value: place for place, value in enumerate(values)}
            for feature, values in self.categories.items()
        }

    def place_of(self, feature: int, word: str) -> int:
        """
        >>> encoder = Encoder(("sex",), {0: ("female", "male")})
        >>> encoder.place_of(0, "MALE"), encoder.place_of(0, "other") == UNSEEN
        (1, True)
        """
        places = self._places[feature]
        return places[word] if word in places else places.get(classes.identity(word), UNSEEN)

    def filling(self, feature: int) -> float:
        """What a gap in this feature becomes; NaN if gaps are not filled."""
        if self.fills_gaps and feature in self.categories:
            return float(self.place_of(feature, MISSING))
        return self.typical.medians[feature] if self.fills_gaps and self.typical else np.nan

    def assumed(self, feature: int) -> float:
        """What a query that does not mention this feature is taken to mean.

        That is a gap, unless training saw only a few: the weight of `missing` then describes those few rows.
        """
        filling = self.filling(feature)
        if feature in self.categories and filling >= 0 and self.typical:
            shares = np.array(self.typical.means)[self.feature_of == feature]
            return float(shares.argmax()) if shares[int(filling)] < _RARE else filling
        return filling

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds no training rows."""
        return Encoder, (self.features, self.categories, self.flags, self.fills_gaps, self.typical)

    @cached_property
    def feature_of(self) -> Ints:
        """For each term, the place of its feature."""
        sizes = np.ones(len(self.features), int)
        sizes[list(self.categories)] = list(map(len, self.categories.values()))
        return np.repeat(np.arange(len(sizes)), sizes)

    @property
    def width(self) -> int:
        """The number of terms."""
        return len(self.features) + sum(len(values) - 1 for values in self.categories.values())

    @cached_property
    def is_one_hot(self) -> Any:
        """For each term, whether it stands for a category's value."""
        return np.isin(self.feature_of, list(self.categories))

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """
        >>> Encoder(("age", "sex"), {1: ("female", "male")}).terms
        ('age', 'sex=female', 'sex=male')
        """
        names: list[str] = []
        for place, name in enumerate(self.features):
            values = self.categories.get(place)
            names += [name] if values is None else [f"{name}={value}" for value in values]
        return tuple(names)

    def expand(self, x: Floats) -> Floats:
        """The terms of these rows. Without categories, that is the rows themselves and no copy."""
        if not self.categories:
            return x
        categories = list(self.categories)
        first_terms = np.searchsorted(self.feature_of, categories)
        number_terms = np.flatnonzero(~self.is_one_hot)
        terms = np.zeros((len(x), self.width))
        for piece in pieces(*x.shape):
            rows, part = x[piece], terms[piece]
            part[:, number_terms] = rows[:, self.feature_of[number_terms]]
            places = rows[:, categories].astype(np.intp)
            cells = places + first_terms + self.width * np.arange(len(rows))[:, None]
            part.ravel()[cells[places != UNSEEN]] = 1
        return terms

    def term_means(self, x: Floats) -> Floats:
        means: Floats = (np.einsum("ij->j", x) / len(x))[self.feature_of]  # far faster than `mean` if narrow
        for place, values in self.categories.items():
            counts = np.bincount(x[:, place].astype(np.intp) - UNSEEN, minlength=len(values) + 1)
            means[self.feature_of == place] = counts[1:] / len(x)
        return means


def median(values: Floats) -> float:
    """`np.median` would take longer to import what it needs than a short session takes to train."""
    middle = len(values) // 2
    halves = np.partition(values, middle)
    return float(halves[middle] if len(values) % 2 else (halves[:middle].max() + halves[middle]) / 2)
