"""The outlines of a field's regions, by marching squares."""

from collections.abc import Iterator

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.view.plot.figure import present_regions

_Node = tuple[int, int]  # of the grid: row, column
_STRAIGHT_ENOUGH = 0.02  # of a square's side


def outlines(scores: Floats) -> dict[int, list[Floats]]:
    """Return closed loops of (column, row) around each region that is present.

    `scores` is indexed [row, column, region]. A region that reaches the grid's edge is closed along it.
    """
    present, scores = present_regions(scores)
    scores = np.dstack([scores, np.full(scores.shape[:2], -9)])  # a rival for a region that is alone
    runner_up, best = np.moveaxis(np.partition(scores, -2, axis=2)[:, :, -2:], 2, 0)
    found = {}
    for place, region in enumerate(present.tolist()):
        own = scores[:, :, place]
        lead = np.pad(own - np.where(own == best, runner_up, best), 1, constant_values=-1e-300)
        found[region] = [_simplified(loop)[:, ::-1] - 1 for loop in _loops(lead)]
    return found


def _loops(lead: Floats) -> Iterator[Floats]:
    """Yield the loops around the places where `lead` is above 0, as (row, column)."""
    inside = lead > 0
    corners_inside = inside[:-1, :-1].astype(int) + inside[:-1, 1:] + inside[1:, 1:] + inside[1:, :-1]
    # A crossing is named by the nodes on either side of it, the inside one first.
    following: dict[tuple[_Node, _Node], tuple[_Node, _Node]] = {}
    for row, column in np.argwhere(corners_inside % 4).tolist():
        ring = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        for place, node in enumerate(ring):
            if inside[node] and not inside[ring[place - 1]]:
                last = place
                while inside[ring[(last + 1) % 4]]:
                    last += 1
                following[node, ring[place - 1]] = ring[last % 4], ring[(last + 1) % 4]
    while following:
        crossings = [next(iter(following))]
        while crossings[-1] in following:
            crossings.append(following.pop(crossings[-1]))
        within, beyond = np.moveaxis(np.array(crossings), 1, 0)
        above, below = lead[tuple(within.T)], lead[tuple(beyond.T)]
        yield within + (beyond - within) * (above / (above - below))[:, None]


def _simplified(path: Floats) -> Floats:
    """Drop the corners that hardly bend a path, by Douglas and Peucker's method."""
    points, kept = path @ np.array([1, 1j]), {0, len(path) - 1}
    waiting = [(0, len(path) - 1)]
    while waiting:
        first, last = waiting.pop()
        offsets, chord = points[first:last] - points[first], points[last] - points[first]
        distances = np.abs((offsets / chord).imag * chord) if abs(chord) > 1e-9 else np.abs(offsets)
        if distances.max() > _STRAIGHT_ENOUGH:
            farthest = first + int(distances.argmax())
            kept.add(farthest)
            waiting += [(first, farthest), (farthest, last)]
    return path[sorted(kept)]
