"""Strokes drawn over a plot: an update as arrows, and the hulls that cross in a proof."""

import math
from collections.abc import Sequence

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.numerals import number
from perceptron_repl.view.plot.axes import round_numbers
from perceptron_repl.view.plot.figure import Figure, Place, Places, Stroke
from perceptron_repl.view.plot.palette import OLD_WEIGHTS, UPDATE, WEIGHTS, Pen, class_colour

MOST_SINGLED_OUT = 12  # more brackets than this would bury the rows
_WORTH_MAGNIFYING = 3


def with_arrows(figure: Figure, old: Floats, new: Floats, shows_update: bool) -> Figure:
    """Add the old w or, with `shows_update`, the sum that gives the new one. Both are placed alike.

    Each plane is w and then b, in the order of the axes.
    """
    tips = np.array([old[:2], new[:2]])
    if not 1e-150 < np.abs(tips).max() < 1e150:
        return figure
    start, factor = _placement(figure, new, tips)
    old_tip, new_tip = start + factor * tips
    arrows = [(start, old_tip, WEIGHTS, "w")]
    key = [(WEIGHTS, "w" if factor == 1 else f"w, at {number(factor)}x")]
    if shows_update:
        arrows = [
            (start, old_tip, OLD_WEIGHTS, ""),
            (old_tip, new_tip, UPDATE, ""),
            (start, new_tip, WEIGHTS, "w"),
        ]
        key = [(OLD_WEIGHTS, "old w +"), (UPDATE, "update ="), *key]
    strokes = [
        Stroke(np.array([tail[0], head[0]]), np.array([tail[1], head[1]]), pen, label, is_arrow=True)
        for tail, head, pen, label in arrows
        if (tail != head).any()
    ]
    return figure._replace(strokes=strokes, sum_key=key)


def _placement(figure: Figure, plane: Floats, tips: Floats) -> tuple[Floats, float]:
    """Return where the arrows start, and a round factor at which they fit and can be seen.

    They start from the origin if there is room, else from the boundary, else from the middle.
    """
    low, high = np.array([[figure.x.low, figure.y.low], [figure.x.high, figure.y.high]])
    middle = (low + high) / 2

    def room(start: Floats) -> float:
        if (start < low).any() or (start > high).any():
            return 0
        ahead = np.where(tips > 0, high - start, start - low)
        return 1 / float((np.abs(tips) / np.maximum(ahead, (high - low) * 1e-9)).max())

    length = math.hypot(*plane[:2]) or math.inf
    on_boundary = middle - plane[:2] / length * (middle @ plane[:2] + plane[2]) / length
    enough = room(middle) / 2
    start = next(each for each in (np.zeros(2), on_boundary, middle) if room(each) >= enough)
    most = min(room(start), 1.5 * room(middle))
    if room(start) >= 1 and most < _WORTH_MAGNIFYING:
        return start, 1
    return start, next(round_numbers(most / 2.5))


def with_hulls(figure: Figure, places: Places, classes: Ints, proof: Sequence[int]) -> Figure:
    """Add the convex hull of each class's rows in a proof that no line separates them."""
    strokes, key = [], []
    for order, target in enumerate(sorted({int(classes[row]) for row in proof})):
        corners = _hull([(places[0][row], places[1][row]) for row in proof if classes[row] == target])
        if len(corners) > 1:
            pen = Pen(class_colour(target), "*+"[order % 2], solid=True)
            xs, ys = np.array([*corners, corners[0]]).T
            strokes.append(Stroke(xs, ys, pen))
            key.append((pen, f"hull of {figure.classes[target]}"))
    rows = list(proof) if len(proof) <= MOST_SINGLED_OUT else []
    return figure._replace(strokes=strokes, key=key, singled_out=rows, why_singled_out="proof" * bool(rows))


def _hull(places: list[Place]) -> list[Place]:
    """Return the corners of the convex hull, by Andrew's monotone chain.

    >>> _hull([(0, 0), (2, 0), (1, 1), (1, 3)])
    [(0, 0), (2, 0), (1, 3)]
    """
    corners: list[Place] = []
    for ordered in (sorted(set(places)), sorted(set(places), reverse=True)):
        chain: list[Place] = []
        for place in ordered:
            while len(chain) > 1 and not _turns_left(chain[-2], chain[-1], place):
                chain.pop()
            chain.append(place)
        corners += chain[:-1]
    return corners


def _turns_left(first: Place, second: Place, third: Place) -> bool:
    return (second[0] - first[0]) * (third[1] - first[1]) > (second[1] - first[1]) * (third[0] - first[0])
