"""Laying data out flat, with its own features on the axes."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.view.plot.axes import Axis, around, listing_axis
from perceptron_repl.view.plot.figure import Field, Places
from perceptron_repl.wording import listing

Scorer: TypeAlias = Callable[[Floats], Floats]  # from rows of features to a score for each class


class Projection(NamedTuple):
    x: Axis
    y: Axis
    places: Places  # of the data's rows
    place: Callable[[Floats], Places]  # of other points
    field: Callable[[Scorer], Field | None]  # None for scores that it cannot show
    features: tuple[int, ...] = ()  # those on the axes
    caveat: str = ""  # what the regions hold fixed, if a row may lie outside that of its predicted class
    has_borders: bool = True


def feature_axis(data: Dataset, feature: int) -> Axis:
    name, values = data.schema.features[feature], data.schema.encoder.categories.get(feature)
    if values:
        return listing_axis(name, values)
    return around(name, data.extent[0][feature], data.extent[1][feature])


def two_features(data: Dataset, across: int, up: int) -> Projection:
    def place(points: Floats) -> Places:
        return points[:, across], points[:, up]

    shown = across, up
    axes = feature_axis(data, across), feature_axis(data, up)
    caveat = _held_fixed(data, shown) if data.x.shape[1] > 2 else ""
    return Projection(*axes, place(data.x), place, lambda scorer: _slice(data, scorer, shown), shown, caveat)


def number_line(data: Dataset) -> Projection:
    """Each class has a lane of its own, so that none hides another."""
    lanes = listing_axis("", data.schema.answers)
    return Projection(
        feature_axis(data, 0),
        lanes,
        (data.x[:, 0], data.targets.astype(float)),
        lambda points: (points[:, 0], np.full(len(points), lanes.middle)),
        lambda scorer: _slice(data, scorer, (0,)),
        (0,),
    )


def _typical_row(data: Dataset) -> Floats:
    """Each number's mean, and each category's commonest value."""
    row = data.means.copy()
    for feature in data.schema.encoder.categories:
        row[feature] = np.bincount(data.x[:, feature].astype(np.intp)).argmax()
    return row


def _held_fixed(data: Dataset, shown: tuple[int, ...]) -> str:
    categories = data.schema.encoder.categories
    values = (
        f"{name} = {categories[place][int(value)] if place in categories else number(value, 4)}"
        for place, (name, value) in enumerate(zip(data.schema.features, _typical_row(data), strict=True))
        if place not in shown
    )
    return f"The regions hold the rest fixed ({listing(values, 3)}), so rows may lie across them."


def _slice(data: Dataset, scorer: Scorer, shown: tuple[int, ...]) -> Field:
    """The scores where the features not shown are at their typical values."""
    typical = _typical_row(data) if len(shown) < data.x.shape[1] else np.zeros(len(shown))
    categories = data.schema.encoder.categories

    def points_at(*coordinates: Floats) -> Floats:
        points = np.tile(typical, (len(coordinates[0]), 1))
        for feature, values in zip(shown, coordinates, strict=False):
            names = categories.get(feature)
            points[:, feature] = values.round().clip(0, len(names) - 1) if names else values
        return points

    def field(xs: Floats, ys: Floats) -> Floats:
        parts = pieces(len(xs), data.schema.encoder.width, 1 << 20)
        return np.concatenate([scorer(points_at(xs[part], ys[part])) for part in parts])

    return field
