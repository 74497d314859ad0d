"""Laying data out flat: with its own features on the axes or, if it has many, so that its classes part.

The axes of many features are made from the classes' scores. That keeps each row in the region of its
predicted class, for a curve as for a plane. Without a model, the scores say how near each class's mean is.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.view.plot.axes import Axis, around, listing_axis
from perceptron_repl.view.plot.figure import Field, Places, leads
from perceptron_repl.wording import listing

Scorer: TypeAlias = Callable[[Floats], Floats]  # from rows of features to a score for each class

_SAMPLE_CELLS = 200_000
_MOST_VALUES = 20  # of a category, that count in choosing directions
_FAITHFUL = 0.9  # the share of rows that a view must show in their predicted class's region
_GOLDEN_RATIO = 0.6180339887  # its multiples spread evenly between 0 and 1


class Projection(NamedTuple):
    x: Axis
    y: Axis
    places: Places  # of the data's rows
    place: Callable[[Floats], Places]  # of other points
    field: Callable[[Scorer], Field | None]  # None for scores that it cannot show
    features: tuple[int, ...] = ()  # those on the axes
    caveat: str = ""  # why a row may lie outside the region of its predicted class
    has_borders: bool = True


def _feature_axis(data: Dataset, feature: int) -> Axis:
    name, values = data.schema.features[feature], data.schema.encoder.categories.get(feature)
    if values:
        return listing_axis(name, values)
    return around(name, data.extent[0][feature], data.extent[1][feature])


def two_features(data: Dataset, across: int, up: int) -> Projection:
    def place(points: Floats) -> Places:
        return points[:, across], points[:, up]

    shown = across, up
    axes = _feature_axis(data, across), _feature_axis(data, up)
    caveat = _held_fixed(data, shown) if data.x.shape[1] > 2 else ""
    return Projection(*axes, place(data.x), place, lambda scorer: _slice(data, scorer, shown), shown, caveat)


def number_line(data: Dataset) -> Projection:
    """Lay out one feature, with a lane for each class so that none hides another."""
    lanes = listing_axis("", data.schema.answers)
    return Projection(
        _feature_axis(data, 0),
        lanes,
        (data.x[:, 0], data.targets.astype(float)),
        lambda points: (points[:, 0], np.full(len(points), lanes.middle)),
        lambda scorer: _slice(data, scorer, (0,)),
        (0,),
    )


def _commonest_first(data: Dataset, category: int) -> Ints:
    return np.argsort(-np.bincount(data.x[:, category].astype(np.intp)), kind="stable")


def _typical_row(data: Dataset) -> Floats:
    """Return each number's mean, and each category's commonest value."""
    row = data.means.copy()
    for feature in data.schema.encoder.categories:
        row[feature] = _commonest_first(data, feature)[0]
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
    """Return the field of scores where the features not shown are at their typical values."""
    typical = _typical_row(data) if len(shown) < data.x.shape[1] else np.zeros(len(shown))
    categories = data.schema.encoder.categories

    def points_at(*coordinates: Floats) -> Floats:
        points = np.tile(typical, (len(coordinates[0]), 1))
        for feature, values in zip(shown, coordinates, strict=False):
            names = categories.get(feature)
            points[:, feature] = values.round().clip(0, len(names) - 1) if names else values
        return points

    def field(xs: Floats, ys: Floats) -> Floats:
        parts = pieces(len(xs), data.x.shape[1], 1 << 20)
        return np.concatenate([scorer(points_at(xs[part], ys[part])) for part in parts])

    return field


class _Sample:
    """A sample of the rows, as standardised numbers, from which directions are chosen."""

    def __init__(self, data: Dataset) -> None:
        self.classes, categories = len(data.schema.answers), list(data.schema.encoder.categories)
        self._numbers = np.delete(np.arange(data.x.shape[1]), categories)
        # A column for every value of a category would cost far more than the rows' filled cells do.
        self._common = {feature: _commonest_first(data, feature)[:_MOST_VALUES] for feature in categories}
        columns = len(self._numbers) + sum(map(len, self._common.values()))
        wanted = max(_SAMPLE_CELLS // max(columns, self.classes), 50, 5 * self.classes)
        self.rows = np.arange(len(data))
        if len(data) > wanted:  # not every nth row, which could miss a class where the classes take turns
            self.rows = (np.arange(wanted) * _GOLDEN_RATIO % 1 * len(data)).astype(int)
        self.x, self.targets = data.x[self.rows], data.targets[self.rows]
        terms = self._terms(self.x)
        self._centre, spread = terms.mean(axis=0), terms.std(axis=0)
        self._spread = np.where(spread > 1e-12 * np.abs(self._centre), spread, np.inf)
        self.terms = (terms - self._centre) / self._spread

    def _terms(self, points: Floats) -> Floats:
        if not self._common:
            return points
        flags = (points[:, [feature]] == values for feature, values in self._common.items())
        return np.hstack([points[:, self._numbers], *flags])

    def standardised(self, points: Floats) -> Floats:
        return np.asarray((self._terms(points) - self._centre) / self._spread)

    def class_means(self, values: Floats) -> Floats:
        members = self.targets == np.arange(self.classes)[:, None]
        return np.asarray(members @ values / np.maximum(members.sum(axis=1, keepdims=True), 1))


def by_scores(data: Dataset, scorer: Scorer, unit: str) -> Projection:
    """Lay the rows out by a model's scores. `unit` names the difference between two classes' scores."""
    sample = _Sample(data)
    if sample.classes == 2:
        return _across_boundary(data, sample, scorer, unit)
    view, faithful = _discriminants(data, sample, scorer)
    return view if faithful >= _FAITHFUL else _bands(data, scorer)


def by_class_means(data: Dataset, is_curved: bool) -> Projection:
    """Lay the rows out by the data alone, so that they hold still while a model changes.

    A model's regions are then the closest that the plane allows: its scores are fitted to the rows' places
    by least squares, with squared terms for a curve.
    """
    sample = _Sample(data)
    means = sample.class_means(sample.terms)
    means /= np.linalg.norm(means[1] - means[0]) or 1

    def nearness(points: Floats) -> Floats:
        return sample.standardised(points) @ means.T

    if sample.classes == 2:
        view = _across_boundary(data, sample, nearness, "direction between the classes' means")
    else:
        view = _discriminants(data, sample, nearness)[0]

    def basis(xs: Floats, ys: Floats) -> Floats:
        squares = [xs * xs, xs * ys, ys * ys] if is_curved else []
        return np.column_stack([np.ones(len(xs)), xs, ys, *squares])

    def fitted(scorer: Scorer) -> Field:
        known = basis(view.places[0][sample.rows], view.places[1][sample.rows])
        coefficients = np.linalg.lstsq(known, scorer(sample.x))[0]
        return lambda xs, ys: basis(xs, ys) @ coefficients

    caveat = "The regions are approximate: this is a flat view of more features."
    return view._replace(field=fitted, caveat=caveat)


def _placed(data: Dataset, place: Callable[[Floats], Places]) -> Places:
    places = np.empty((2, len(data)))
    width = data.x.shape[1] + len(data.schema.answers)
    for piece in progress.each("Plotting", pieces(len(data), width, 1 << 18)):
        places[:, piece] = place(data.x[piece])
    return places[0], places[1]


def _only_for(scorer: Scorer, field: Field) -> Callable[[Scorer], Field | None]:
    return lambda other: field if other is scorer else None


def _principal_direction(terms: Floats) -> Floats:
    """Return the first principal direction."""
    direction: Floats = terms[np.abs(terms).sum(axis=1).argmax()]
    if np.abs(direction).max() < 1e-9:
        return np.zeros_like(direction)
    for _ in range(30):  # power iteration
        direction = terms @ direction @ terms
        direction /= np.linalg.norm(direction)
    return direction if direction[np.abs(direction).argmax()] > 0 else -direction


def _across_boundary(data: Dataset, sample: _Sample, scorer: Scorer, unit: str) -> Projection:
    """Put the lead of one class over the other across, and the most spread that it leaves upwards."""

    def lead(points: Floats) -> Floats:
        scores = scorer(points)
        return (scores[:, 1] - scores[:, 0]).clip(-1e300, 1e300)

    leads = lead(sample.x)
    size, middle = np.abs(leads).max() or 1, leads.mean()
    centred = (leads - middle) / size
    explained = centred @ sample.terms / (centred @ centred or 1)
    direction = _principal_direction(sample.terms - np.outer(centred, explained))

    def place(points: Floats) -> Places:
        across = lead(points)
        up = sample.standardised(points) @ direction
        return across, up - (across - middle) / size * (explained @ direction)

    xs, ys = _placed(data, place)
    x = around(unit, min(xs.min(), 0), max(xs.max(), 0))
    y = around("most remaining spread", ys.min(), ys.max())
    return Projection(x, y, (xs, ys), place, _only_for(scorer, lambda xs, ys: np.outer(xs, [0, 1])))


def _discriminants(data: Dataset, sample: _Sample, scorer: Scorer) -> tuple[Projection, float]:
    """Return the view along Fisher's two best directions, and the share of rows that it shows truly."""
    scores = scorer(sample.x)
    size, centre = np.abs(scores).max() or 1, scores.mean(axis=0)
    # Adding the same to every class's score changes nothing, so that direction is taken out.
    levelled = (scores - centre) @ (np.eye(sample.classes) - 1 / sample.classes) / size
    variances, axes = np.linalg.eigh(levelled.T @ levelled / len(levelled))
    varies = variances > max(variances[-1] * 1e-12, 1e-24)
    whitening = axes * varies / np.sqrt(np.where(varies, variances, 1))
    means = sample.class_means(levelled @ whitening)[sample.targets]
    # The small extra puts a direction that varies before one that does not, when neither parts the means.
    best = np.linalg.eigh(means.T @ means + np.diag(varies * 1e-6))[1][:, :-3:-1]
    directions = whitening @ best
    directions *= np.where(directions[np.abs(directions).argmax(axis=0), [0, 1]] < 0, -1, 1)
    back = (levelled @ directions).T @ levelled / len(levelled)

    def place(points: Floats) -> Places:
        xs, ys = ((scorer(points) - centre) / size @ directions).T
        return xs, ys

    def field(xs: Floats, ys: Floats) -> Floats:
        return np.asarray((np.column_stack([xs, ys]) @ back + centre / size).round(12))

    faithful = float(np.mean(field(*place(sample.x)).argmax(axis=1) == scores.argmax(axis=1)))
    xs, ys = _placed(data, place)
    x = around("direction that parts the classes best", xs.min(), xs.max())
    y = around("next best direction", ys.min(), ys.max())
    caveat = "The regions hold all other directions at their means, so rows may lie across them."
    view = Projection(x, y, (xs, ys), place, _only_for(scorer, field))
    return view._replace(caveat=caveat) if varies.sum() > 2 else view, faithful


def _bands(data: Dataset, scorer: Scorer) -> Projection:
    """Give each predicted class a band, which suits any number of them."""
    names = data.schema.answers

    def place(points: Floats) -> Places:
        scores = scorer(points)
        winners: Ints = scores.argmax(axis=1)
        sideways = ((np.arange(len(points)) * _GOLDEN_RATIO + 0.5) % 1 - 0.5) * 0.7
        return winners + sideways, leads(scores)

    def field(xs: Floats, ys: Floats) -> Floats:
        return np.asarray(-np.abs(xs[:, None] - np.arange(len(names))))

    xs, ys = _placed(data, place)
    x, y = listing_axis("predicted class", names), around("lead over the next class", 0, ys.max())
    return Projection(x, y, (xs, ys), place, _only_for(scorer, field), has_borders=False)
