"""Ways of laying data of any number of features out flat."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.model import Model
from perceptron_repl.view.plot.axes import Axis, around
from perceptron_repl.view.text import number
from perceptron_repl.wording import listing

# Given places in the picture, gives numbers with the sign of the score there.
Field: TypeAlias = Callable[[Floats, Floats], Floats]


class Projection(NamedTuple):
    x: Axis
    y: Axis
    places: tuple[Floats, Floats]  # of the data's rows
    place: Callable[[Floats], tuple[Floats, Floats]]  # of other points
    field: Callable[[Model], Field | None]  # None for a model whose boundary it cannot show
    features: tuple[int, ...] = ()  # those on the axes
    true_sides: bool = True  # whether each point is on the side that it is predicted to be on


def project(data: Dataset, model: Model | None, features: tuple[int, int] | None) -> Projection:
    if features or data.x.shape[1] == 2:
        return _two_features(data, *(features or (0, 1)))
    if data.x.shape[1] == 1:
        return _number_line(data)
    return _across_boundary(data, model) if model and model.weights.any() else _widest_spread(data)


def held_fixed(data: Dataset, shown: tuple[int, ...]) -> str:
    means = enumerate(zip(data.schema.features, data.means, strict=True))
    return listing((f"{name} = {number(mean, 4)}" for place, (name, mean) in means if place not in shown), 3)


def _feature_axis(data: Dataset, feature: int) -> Axis:
    return around(data.schema.features[feature], data.extent[0][feature], data.extent[1][feature])


def _slice_through(data: Dataset, model: Model, shown: tuple[int, ...]) -> Field:
    """The model's scores where the features not shown are at their means."""
    base = data.means.copy()
    base[list(shown)] = 0

    def curved(*coordinates: Floats) -> Floats:
        scores = np.empty(len(coordinates[0]))
        for piece in pieces(len(scores), len(base), 1 << 20):
            points = np.tile(base, (len(scores[piece]), 1))
            for feature, values in zip(shown, coordinates, strict=False):
                points[:, feature] = values[piece]
            scores[piece] = model.scores(points)
        return scores

    def straight(*coordinates: Floats) -> Floats:
        size = max(np.abs(model.weights).max(), abs(model.bias)) or 1  # so that nothing overflows
        weights = model.weights / size
        terms = (weights[feature] * values for feature, values in zip(shown, coordinates, strict=False))
        return np.asarray(sum(terms, base @ weights + model.bias / size))

    return curved if model.curve else straight


def _two_features(data: Dataset, across: int, up: int) -> Projection:
    def place(points: Floats) -> tuple[Floats, Floats]:
        return points[:, across], points[:, up]

    axes, shown = (_feature_axis(data, across), _feature_axis(data, up)), (across, up)
    true_sides = data.x.shape[1] == 2
    return Projection(
        *axes, place(data.x), place, lambda model: _slice_through(data, model, shown), shown, true_sides
    )


def _number_line(data: Dataset) -> Projection:
    """Each class has a lane of its own, so that neither hides the other."""
    return Projection(
        _feature_axis(data, 0),
        Axis("", -1.5, 1.5),
        (data.x[:, 0], data.y.astype(float)),
        lambda points: (points[:, 0], np.zeros(len(points))),
        lambda model: _slice_through(data, model, (0,)),
        (0,),
    )


def _direction_of_spread(data: Dataset, beside: Floats | None) -> Floats:
    """The unit direction, at right angles to `beside`, along which a sample of the rows spreads most."""
    sample = data.x[:: min(data.x.size // 200_000, len(data) // 50) + 1] - data.means
    sample /= np.abs(sample).max() or 1
    if beside is not None:
        sample -= np.outer(sample @ beside, beside)
    direction: Floats = sample[np.abs(sample).sum(axis=1).argmax()]
    if np.abs(direction).max() < 1e-12:
        return np.zeros_like(direction)
    for _ in range(30):  # power iteration
        direction = sample @ direction @ sample
        direction /= np.linalg.norm(direction)
    return direction if direction[np.abs(direction).argmax()] > 0 else -direction


def _along(data: Dataset, direction: Floats, points: Floats) -> Floats:
    return points @ direction - data.means @ direction


def _across_boundary(data: Dataset, model: Model) -> Projection:
    length = 1.0 if model.curve else float(np.hypot.reduce(model.weights))
    direction = _direction_of_spread(data, None if model.curve else model.weights / length)

    def place(points: Floats) -> tuple[Floats, Floats]:
        return (model.scores(points) / length).clip(-1e300, 1e300), _along(data, direction, points)

    xs, ys = place(data.x)
    x = around("score" if model.curve else "distance from the boundary", min(xs.min(), 0), max(xs.max(), 0))
    y = around("most remaining spread", ys.min(), ys.max())
    return Projection(x, y, (xs, ys), place, lambda other: (lambda xs, ys: xs) if other is model else None)


def _widest_spread(data: Dataset) -> Projection:
    first = _direction_of_spread(data, None)
    second = _direction_of_spread(data, first)

    def place(points: Floats) -> tuple[Floats, Floats]:
        return _along(data, first, points), _along(data, second, points)

    xs, ys = place(data.x)
    x = around("direction of most spread", xs.min(), xs.max())
    y = around("next most spread", ys.min(), ys.max())
    return Projection(x, y, (xs, ys), place, lambda model: None)
