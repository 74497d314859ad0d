"""From a scene to its figure: the view, the regions and lines, arrows and hulls, the key and the notes."""

import math
from collections.abc import Sequence

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.generate import hidden_plane
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.model import Model
from perceptron_repl.view.plot import palette, projection
from perceptron_repl.view.plot.axes import Axis, around, round_numbers
from perceptron_repl.view.plot.figure import (
    Border,
    Field,
    Figure,
    Place,
    Places,
    Regions,
    Rows,
    Stroke,
    leads,
)
from perceptron_repl.view.plot.palette import Pen
from perceptron_repl.view.plot.projection import Projection, Scorer
from perceptron_repl.view.plot.scene import Scene, check_drawable
from perceptron_repl.view.text import vector

_FEW_ROWS = 20
_LIKE_SIZE = 3  # the most that one axis may span beside the other, at equal scale
_DISTANCE = "distance from the boundary"
_MOST_SINGLED_OUT = 12  # more brackets than this would hide the rows
_WORTH_MAGNIFYING = 3


def lay_out(scene: Scene) -> Figure:
    data, model = scene.data, scene.model
    check_drawable(data)
    scorer, unit = _scorer(scene)
    view = _projection(scene, scorer, unit)
    # With few rows, a run's first lines pass near the origin, far from them all.
    room = 0.1 if scene.steady and len(data) <= _FEW_ROWS else 0
    x, y = scene.frame or (view.x.widened(room), view.y.widened(room))
    is_plane = len(view.features) == 2 and not (x.values or y.values)
    predicted = model.predict(model.rows_of(data)) if model else data.targets
    figure = Figure(
        x,
        y,
        equal_scale=scene.steady and is_plane and 1 / _LIKE_SIZE <= x.span / y.span <= _LIKE_SIZE,
        steady=scene.steady,
        shows_origin=bool(view.features),
        classes=data.schema.answers,
        rows=Rows(view.places, data.targets, predicted != data.targets, None if view.caveat else predicted),
        support=scene.support,
    )
    if scene.query is not None:
        figure = _with_query(figure, view, np.array([scene.query], float))
    if len(scene.proof):
        figure = _with_hulls(figure, view.places, data.targets, scene.proof)
    field = view.field(scorer) if scorer else None
    if scorer and field and scene.corridor:
        return _with_corridor(figure, field, scorer(data.x)[:, 1], scene.corridor.half_width)
    if model:
        figure = _with_model(figure, view, model, field)
    if model and scene.steady:
        figure = _with_other_lines(_with_step(figure, view, scene, model), view, scene)
    return figure


def _scorer(scene: Scene) -> tuple[Scorer | None, str]:
    """Return what gives the regions, and the name of what its scores measure."""
    model = scene.model
    if scene.corridor:
        return _distances_from(scene, np.asarray(scene.corridor.plane, float)), _DISTANCE
    if model is None or model.is_blank:
        return None, ""
    if model.planes is None or len(model.planes) > 1:
        return model.class_scores, "score"
    length = math.hypot(*model.planes[0, :-1])
    if abs(float(model.planes[0, -1])) >= 1e200 * length:  # distances would overflow
        return model.class_scores, "score"
    return lambda x: model.class_scores(x) / length, _DISTANCE


def _distances_from(scene: Scene, plane: Floats) -> Scorer:
    plane, encoder = plane / math.hypot(*plane[:-1]), scene.data.schema.encoder
    return lambda x: np.outer(encoder.encode(x) @ plane[:-1] + plane[-1], [0, 1])


def _projection(scene: Scene, scorer: Scorer | None, unit: str) -> Projection:
    data = scene.data
    if scene.features:
        return projection.two_features(data, *scene.features)
    if data.x.shape[1] == 1:
        return projection.number_line(data)
    if data.x.shape[1] == 2 and not data.schema.encoder.categories:
        return projection.two_features(data, 0, 1)
    if scorer and not scene.steady:
        return projection.by_scores(data, scorer, unit)
    return projection.by_class_means(data, is_curved=bool(scene.model and scene.model.planes is None))


def _with_notes(figure: Figure, *notes: str) -> Figure:
    return figure._replace(notes=[*figure.notes, *filter(None, notes)])


def _with_query(figure: Figure, view: Projection, query: Floats) -> Figure:
    (across,), (up,) = view.place(query)
    if (x := _stretched_to(figure.x, across)) and (y := _stretched_to(figure.y, up)):
        return figure._replace(x=x, y=y, query=(across, up))
    return _with_notes(figure, f"The query {vector(query[0])} is far off the plot.")


def _stretched_to(axis: Axis, value: float) -> Axis | None:
    """Stretch the axis to take in `value`, or return None if that would crush the data."""
    if axis.low <= value <= axis.high:
        return axis
    if axis.values or not axis.low - axis.span <= value <= axis.high + axis.span:
        return None
    return around(axis.name, min(axis.low, value), max(axis.high, value))


def _with_line(figure: Figure, field: Field | None, pen: Pen, name: str, if_unseen: str = "") -> Figure:
    """Add a line under those that are there. It is in the key even while it has no field."""
    borders = [Border(field, pen, if_unseen)] if field else []
    return figure._replace(borders=[*borders, *figure.borders], key=[*figure.key, (pen, name)])


def _with_band(figure: Figure, field: Field, margin: float, name: str) -> Figure:
    """Add the band in which no class leads by more than `margin`."""

    def band(xs: Floats, ys: Floats) -> Floats:
        return np.column_stack([leads(field(xs, ys)), np.full(len(xs), margin)])

    return _with_line(figure._replace(band=band), band, palette.EDGE, name)


def _with_corridor(figure: Figure, middle: Field, distances: Floats, half_width: float) -> Figure:
    """Add the widest corridor. `middle` gives a place's distance from its middle, `distances` each row's."""
    touching = np.flatnonzero(np.abs(distances) <= half_width * (1 + 1e-5))[:_MOST_SINGLED_OUT].tolist()
    figure = figure._replace(
        regions=Regions(middle, graded=False),
        borders=[Border(middle, palette.BOUNDARY)],
        singled_out=touching,
        why_singled_out="nearest" * bool(touching),
    )
    return _with_band(figure, middle, half_width, "widest corridor")


def _with_model(figure: Figure, view: Projection, model: Model, field: Field | None) -> Figure:
    names = figure.classes
    if field is None:
        winner = model.predict(np.zeros((1, len(model.schema.features))))[0]
        scores = np.arange(len(names)) == winner
        regions = Regions(lambda xs, ys: np.outer(np.ones(len(xs)), scores), graded=False)
        note = f"No line: the weights are 0, so every point is predicted {names[winner]}."
        return _with_notes(figure._replace(regions=regions), note)
    field = _last_wins_ties(field) if model.tie > 0 else field
    figure = figure._replace(regions=Regions(field, graded=view.has_borders))
    if view.has_borders:
        side = names[field(np.array([figure.x.middle]), np.array([figure.y.middle])).argmax()]
        unseen = f"The boundary is off the plot, all of which is on the {side} side."
        key = [] if figure.steady else [(palette.BOUNDARY, "boundary")]
        figure = figure._replace(borders=[Border(field, palette.BOUNDARY, unseen)], key=key)
    margin = 0 if model.calibration else model.settings.margin  # that of `fit` is not the user's own
    if margin and (figure.steady or view.features) and (in_scores := _field_of(view, model)):
        figure = _with_band(figure, in_scores, margin, "margin")
    return _with_notes(figure, view.caveat or _axis_parallel_note(view, model))


def _last_wins_ties(field: Field) -> Field:
    def nudged(xs: Floats, ys: Floats) -> Floats:
        scores = field(xs, ys)
        return np.asarray(scores + np.abs(scores).max() * 1e-15 * np.arange(scores.shape[1]))

    return nudged


def _axis_parallel_note(view: Projection, model: Model) -> str:
    shown, planes = view.features, model.planes
    if planes is None or planes.shape != (1, len(shown) + 1) or np.count_nonzero(planes[0, :-1]) != 1:
        return ""
    (feature,) = np.flatnonzero(planes[0, :-1])
    place = f"{model.schema.features[feature]} = {number(-float(planes[0, -1]) / float(planes[0, feature]))}"
    if len(shown) == 1:
        return f"The boundary is at {place}."
    return f"The line is {'vertical' if feature == shown[0] else 'horizontal'}, at {place}."


def _field_of(view: Projection, model: Model | None) -> Field | None:
    return view.field(model.class_scores) if model and not model.is_blank else None


def _with_step(figure: Figure, view: Projection, scene: Scene, model: Model) -> Figure:
    """Add the picked rows, the line before their update, and the arrows."""
    figure = figure._replace(why_singled_out="picked")
    if 0 < len(scene.picked) <= _MOST_SINGLED_OUT:
        are_right = model.judge(scene.data.subset(np.array(scene.picked))).separated
        figure = figure._replace(singled_out=scene.picked, ring=palette.GREEN if are_right else palette.RED)
    old_line = _field_of(view, scene.before)
    figure = _with_line(figure, old_line, palette.OLD_BOUNDARY, "before", "The old line is off the plot.")
    if scene.before and not old_line:
        figure = _with_notes(figure, "Before, w was 0: no line.")
    old, new = (scene.before or model).planes, (scene.after or model).planes
    if not figure.equal_scale or old is None or new is None or new.shape != (1, 3):
        return figure
    order = [*view.features, 2]
    return _with_arrows(figure, old[0, order], new[0, order], shows_update=scene.before is not None)


def _with_other_lines(figure: Figure, view: Projection, scene: Scene) -> Figure:
    """Add the kept model's line and the target that labelled the rows, where there are any."""
    if scene.kept:
        figure = _with_line(figure, _field_of(view, scene.kept), palette.KEPT, scene.kept_name)
    if view.features and scene.data.recipe and (plane := hidden_plane(scene.data.recipe)) is not None:
        figure = _with_line(figure, view.field(_distances_from(scene, plane)), palette.TARGET, "target")
    return figure


def _with_arrows(figure: Figure, old: Floats, new: Floats, shows_update: bool) -> Figure:
    """Add the old w or, with `shows_update`, the sum that gives the new one. Both are placed alike.

    Each plane is w and then b, in the order of the axes.
    """
    tips = np.array([old[:2], new[:2]])
    if not 1e-150 < np.abs(tips).max() < 1e150:
        return figure
    start, factor = _placement(figure, new, tips)
    old_tip, new_tip = start + factor * tips
    arrows = [(start, new_tip if shows_update else old_tip, palette.WEIGHTS, "w")]
    key = [(palette.WEIGHTS, "w" if factor == 1 else f"w, at {number(factor)}x")]
    if shows_update:
        arrows[:0] = [(start, old_tip, palette.OLD_WEIGHTS, ""), (old_tip, new_tip, palette.UPDATE, "")]
        key = [(palette.OLD_WEIGHTS, "old w +"), (palette.UPDATE, "update ="), *key]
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


def _with_hulls(figure: Figure, places: Places, classes: Ints, proof: Sequence[int]) -> Figure:
    """Add the convex hull of each class's rows in a proof that no line separates them."""
    strokes, key = [], []
    for order, target in enumerate(sorted({int(classes[row]) for row in proof})):
        corners = _hull([(places[0][row], places[1][row]) for row in proof if classes[row] == target])
        if len(corners) > 1:
            pen = Pen(palette.class_colour(target), "*+"[order % 2], solid=True)
            xs, ys = np.array([*corners, corners[0]]).T
            strokes.append(Stroke(xs, ys, pen))
            key.append((pen, f"hull of {figure.classes[target]}"))
    rows = list(proof) if len(proof) <= _MOST_SINGLED_OUT else []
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
