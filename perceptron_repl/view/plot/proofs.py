"""The two answers of `check`, drawn: the widest corridor, or the hulls that cross."""

from collections.abc import Sequence

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.view.plot.figure import Border, Field, Figure, Place, Places, Regions, Stroke
from perceptron_repl.view.plot.palette import BOUNDARY, EDGE, PAPER, Pen, class_colour

MOST_SINGLED_OUT = 12  # more brackets than this would bury the rows


def with_corridor(figure: Figure, middle: Field, distances: Floats, half_width: float) -> Figure:
    """`middle` gives each place's distance from the corridor's middle, and `distances` each row's."""

    def sides(xs: Floats, ys: Floats) -> Floats:
        distance = middle(xs, ys)[:, 1]
        return np.column_stack([-distance - half_width, distance - half_width, np.zeros(len(xs))])

    touching = np.flatnonzero(np.abs(distances) <= half_width * (1 + 1e-5))[:MOST_SINGLED_OUT].tolist()
    return figure._replace(
        rows=figure.rows and figure.rows._replace(regions=None),
        regions=Regions(sides, [class_colour(0), class_colour(1), PAPER], graded=False),
        borders=[Border(sides, EDGE), Border(middle, BOUNDARY)],
        singled_out=touching,
        why_singled_out="nearest" * bool(touching),
        key=[(EDGE, "widest corridor")],
    )


def with_hulls(figure: Figure, places: Places, classes: Ints, proof: Sequence[int]) -> Figure:
    strokes, key = [], []
    for order, target in enumerate(sorted({int(classes[row]) for row in proof})):
        corners = _hull([(places[0][row], places[1][row]) for row in proof if classes[row] == target])
        if len(corners) > 1:
            pen = Pen(class_colour(target), "*+"[order % 2])
            xs, ys = np.array([*corners, corners[0]]).T
            strokes.append(Stroke(xs, ys, pen))
            key.append((pen, f"hull of {figure.classes[target]}"))
    rows = list(proof) if len(proof) <= MOST_SINGLED_OUT else []
    return figure._replace(strokes=strokes, key=key, singled_out=rows, why_singled_out="proof" * bool(rows))


def _hull(places: list[Place]) -> list[Place]:
    """The corners of the convex hull, by Andrew's monotone chain.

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
