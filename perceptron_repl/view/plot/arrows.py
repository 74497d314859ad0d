"""An update as arrows: the old w, plus rate*y*x, gives the new w."""

import math

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number
from perceptron_repl.view.plot.axes import round_numbers
from perceptron_repl.view.plot.figure import Figure, Stroke
from perceptron_repl.view.plot.palette import OLD_WEIGHTS, UPDATE, WEIGHTS

_WORTH_MAGNIFYING = 3


def with_arrows(figure: Figure, plane: Floats, old_plane: Floats | None) -> Figure:
    """Each plane is w and then b, in the order of the axes."""
    new = plane[:2]
    old = new if old_plane is None else old_plane[:2]
    tips = np.array([old, new])
    if not 1e-150 < np.abs(tips).max() < 1e150:
        return figure
    start, factor = _placement(figure, plane, tips)
    old_tip, new_tip = start + factor * tips
    arrows, key = [(start, new_tip, WEIGHTS, "w")], [(WEIGHTS, "w")]
    if old_plane is not None:
        arrows = [(start, old_tip, OLD_WEIGHTS, ""), (old_tip, new_tip, UPDATE, ""), *arrows]
        key = [(OLD_WEIGHTS, "old w +"), (UPDATE, "update ="), *key]
    if factor != 1:
        key[-1] = WEIGHTS, f"w, at {number(factor)}x"
    strokes = [
        Stroke(np.array([tail[0], head[0]]), np.array([tail[1], head[1]]), pen, label, is_arrow=True)
        for tail, head, pen, label in arrows
        if (tail != head).any()
    ]
    return figure._replace(strokes=strokes, sum_key=key)


def _placement(figure: Figure, plane: Floats, tips: Floats) -> tuple[Floats, float]:
    """Where the arrows start, and a round factor at which they fit and can be seen.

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
