"""Telling a score that is 0 on paper from one that is merely small.

With rate 0.1, a score of exactly 0 often comes out as 2.8e-17, and the run would then part ways
with a student's. But numbers with few decimal places give scores that lie on a grid, so a computed
score nearer to 0 than half the grid's spacing is 0.
"""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces

MOST_PLACES = 15
ROUNDING = 1e-10  # for numbers near 1 that are on no grid, yet can tie


def places_of(value: float) -> int | None:
    """How many decimal places it has, or None if it uses a float's full precision."""
    return next((places for places in range(MOST_PLACES + 1) if round(value, places) == value), None)


def decimal_places(values: Floats) -> int | None:
    """The most that any of `values` has."""
    flat = values.reshape(-1)
    places = places_of(float(flat[0]))
    for piece in pieces(len(flat), 1) if places is not None else ():
        while places is not None and (off := flat[piece].round(places) != flat[piece]).any():
            needed = places_of(float(flat[piece][off.argmax()]))
            places = needed if needed and needed > places else None
    return places


def spacing(places: int | None) -> float:
    return 0.0 if places is None else 10.0**-places


class Ties(NamedTuple):
    """How near to 0 a model's score must be to count as 0."""

    grid: float = 0.0  # the spacing of the scores of whole-numbered points
    power: int = 1  # how many places a score gains for each place in a point
    rounding: float = 0.0

    def tolerance(self, places: int | None) -> float:
        return max(self.rounding, self.grid * spacing(places) ** self.power / 2)

    def snap(self, scores: Floats, points: Floats) -> Floats:
        """Set the scores that are 0 on paper to 0. Each point is judged by its own decimal places."""
        near = (np.abs(scores) <= self.tolerance(0)).nonzero()[0]
        for places in range(MOST_PLACES + 1):
            if not len(near := near[scores[near] != 0]):
                break
            on_grid = (points[near].round(places) == points[near]).all(axis=1)
            scores[near[on_grid | (np.abs(scores[near]) <= self.rounding)]] = 0.0
            near = near[np.abs(scores[near]) <= self.tolerance(places + 1)]
        return scores
