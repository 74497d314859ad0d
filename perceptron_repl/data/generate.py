"""Made-up datasets. Each kind sets up a target and gives back a way to draw points from it."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Mask, pieces
from perceptron_repl.data.dataset import Dataset, Recipe, Schema, dataset_of
from perceptron_repl.data.encoder import Values, of_numbers
from perceptron_repl.data.limits import check_size
from perceptron_repl.data.randomness import POINTS, Rng
from perceptron_repl.errors import PerceptronError

PLACES = 4  # few enough to check a logged step by hand
MAX_SPREAD = 1e6
_MOST_DIMS_SOLVED = 1000
_OVERLAP = 0.5  # of the moons, upwards, as a share of their radius
_RADIUS, _WIDTH_SHARE = 10.0, 0.6  # of half rings, as in Haykin's textbook
_MOST_KEPT_FOR_LAST = 10_000  # rows; beside more, `load last` brings back only those that were typed

# Given row numbers, draws their points and says which are positive.
Draw: TypeAlias = Callable[[range], tuple[Floats, Mask]]


def _alternate(rows: range) -> Mask:
    odd: Mask = np.arange(rows.start, rows.stop) % 2 == 1
    return odd


def _blobs(rng: Rng, dims: int, spread: float) -> Draw:
    def draw(rows: range) -> tuple[Floats, Mask]:
        positive = _alternate(rows)
        sign = np.where(positive, 1.0, -1.0)[:, None]
        x = np.empty((len(rows), dims))
        astray = np.arange(len(rows))
        # Points too near the plane halfway between the centres are drawn again, so a gap stays.
        while len(astray):
            x[astray] = 4 + 2 * sign[astray] + spread * rng.normal(len(astray), dims)
            astray = astray[(sign[astray] * (x[astray] - 4)).mean(axis=1) < 0.25]
        return x, positive

    return draw


def _random_plane(rng: Rng, dims: int) -> Floats:
    """Return w and b of a hyperplane through random points of the box, facing either way."""
    if dims > _MOST_DIMS_SOLVED:  # solving takes too long, so it is a random direction near the centre
        return rng.normal(dims + 1)
    normal = np.linalg.solve(2 * rng.uniform(dims, dims) - 1, np.ones(dims))
    plane = np.append(normal, -1.0)
    return plane if rng.uniform(1)[0] < 0.5 else -plane


def hidden_plane(recipe: Recipe) -> Floats | None:
    """Return w and b of the target that labels the rows of `generate line`. Other kinds have none."""
    return _random_plane(Rng(recipe.seed, POINTS), recipe.dims) if recipe.kind == "line" else None


def _line(rng: Rng, dims: int, spread: float) -> Draw:
    plane = _random_plane(rng, dims)

    def draw(rows: range) -> tuple[Floats, Mask]:
        x = (2 * rng.uniform(len(rows), dims) - 1).round(PLACES)  # before labelling, to stay separable
        return x, x @ plane[:-1] + plane[-1] > 0

    return draw


def _flat(shape: Callable[[Floats, Mask], tuple[Floats, Floats]]) -> Callable[[Rng, int, float], Draw]:
    """Make a kind of a two-feature shape, blurred by the spread. Further features are blur alone."""

    def target(rng: Rng, dims: int, spread: float) -> Draw:
        if dims < 2:
            raise PerceptronError("This kind needs --dims 2 or more.")

        def draw(rows: range) -> tuple[Floats, Mask]:
            positive = _alternate(rows)
            x = spread * rng.normal(len(rows), dims)
            x[:, :2] += np.column_stack(shape(rng.uniform(len(rows)), positive))
            return x, positive

        return draw

    return target


@_flat
def _xor(chance: Floats, positive: Mask) -> tuple[Floats, Floats]:
    across = np.where(chance < 0.5, -1.0, 1.0)
    return across, np.where(positive, -across, across)


@_flat
def _circles(chance: Floats, positive: Mask) -> tuple[Floats, Floats]:
    radius, angle = np.where(positive, 0.5, 1.0), 2 * np.pi * chance
    return radius * np.cos(angle), radius * np.sin(angle)


@_flat
def _moons(chance: Floats, positive: Mask) -> tuple[Floats, Floats]:
    across, up = np.cos(np.pi * chance), np.sin(np.pi * chance)
    return np.where(positive, 1 - across, across), np.where(positive, _OVERLAP - up, up)


def _parted(moons: Draw, gap: float) -> Draw:
    """Put the lower moon's top `gap` below the upper one's foot, and fold back any blur past those edges."""
    edge = math.ceil(gap / 2 * 10**PLACES) / 10**PLACES

    def draw(rows: range) -> tuple[Floats, Mask]:
        x, positive = moons(rows)
        depth = np.abs(x[:, 1] - _OVERLAP * positive) + edge
        x[:, 1] = np.where(positive, -depth, depth)
        return x, positive

    return draw


def _half_rings(rng: Rng, recipe: Recipe) -> Draw:
    """Fill two half rings evenly: the upper around the origin, and the lower around (radius, -gap)."""
    radius = _RADIUS if recipe.radius is None else recipe.radius
    width = _WIDTH_SHARE * radius if recipe.width is None else recipe.width
    if recipe.kind != "moons" or recipe.dims != 2 or recipe.spread is not None:
        raise PerceptronError(
            "--radius and --width go only with `generate moons`, without --dims or --spread."
        )
    if not (0.01 <= radius <= MAX_SPREAD and 0 <= width <= 2 * radius):
        raise PerceptronError(
            f"--radius must be from 0.01 to {MAX_SPREAD:,.0f}, and --width at most twice that."
        )
    gap = (
        -_OVERLAP * radius
        if recipe.gap is None
        else math.ceil(round(recipe.gap * 10**PLACES, 6)) / 10**PLACES
    )
    inner, outer = radius - width / 2, radius + width / 2

    def draw(rows: range) -> tuple[Floats, Mask]:
        positive, (area, turn) = _alternate(rows), rng.uniform(2, len(rows))
        distance, angle = np.sqrt(inner**2 + area * (outer**2 - inner**2)), np.pi * turn
        x = distance[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
        return np.where(positive[:, None], [radius, -gap] - x, x), positive

    return draw


class Kind(NamedTuple):
    target: Callable[[Rng, int, float], Draw]
    spread: float | None  # the default, if it has one


KINDS = {
    "blobs": Kind(_blobs, 0.8),
    "line": Kind(_line, None),
    "xor": Kind(_xor, 0.25),
    "circles": Kind(_circles, 0.05),
    "moons": Kind(_moons, 0.08),
}


def _check(recipe: Recipe) -> None:
    check_size(recipe.points, recipe.dims)
    if recipe.points < 1 or recipe.dims < 1:
        raise PerceptronError("--points and --dims must be at least 1.")
    if not 0 <= recipe.noise <= 1:
        raise PerceptronError("--noise is the share of labels flipped, from 0 to 1. For 5%, type 0.05.")
    if recipe.spread is not None and KINDS[recipe.kind].spread is None:
        raise PerceptronError(f"`{recipe.kind}` fills its box evenly, so it takes no --spread.")
    if recipe.gap is not None and recipe.kind != "moons":
        raise PerceptronError("--gap goes only with `generate moons`.")
    if abs(recipe.gap or 0) > MAX_SPREAD:
        raise PerceptronError(f"--gap must be from -{MAX_SPREAD:,.0f} to {MAX_SPREAD:,.0f}.")
    if not 0 <= (recipe.spread or 0) <= MAX_SPREAD:
        raise PerceptronError(f"--spread must be from 0 to {MAX_SPREAD:,.0f}.")


def samples(recipe: Recipe, *more_sizes: int) -> Iterator[Dataset]:
    """Yield the recipe's dataset, and then further ones from the same target."""
    _check(recipe)
    rng, kind = Rng(recipe.seed, POINTS), KINDS[recipe.kind]
    if recipe.radius is None and recipe.width is None:
        draw = kind.target(rng, recipe.dims, (kind.spread or 0) if recipe.spread is None else recipe.spread)
        draw = draw if recipe.gap is None else _parted(draw, recipe.gap)
    else:
        draw = _half_rings(rng, recipe)
    schema = Schema(of_numbers(recipe.dims), "label", ("+1", "-1"), positive=0)
    for size in (recipe.points, *more_sizes):
        x, positive = np.empty((size, recipe.dims)), np.empty(size, bool)
        for piece in progress.each("Generating", pieces(size, recipe.dims)):
            x[piece], positive[piece] = draw(range(size)[piece])
        if flips := round(recipe.noise * size):
            positive[np.argpartition(rng.uniform(size), flips - 1)[:flips]] ^= True
        yield dataset_of(
            recipe.kind,
            schema,
            Values(x.round(PLACES, out=x)),
            (~positive).view(np.int8),
            recipe=recipe,
            private=size * (size > _MOST_KEPT_FOR_LAST),
        )


def generate(recipe: Recipe) -> Dataset:
    return next(samples(recipe))
