"""From a scene to its figure: the view, the regions and lines, the key and the notes."""

import math

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.model import Model
from perceptron_repl.view.plot import palette
from perceptron_repl.view.plot.arrows import with_arrows
from perceptron_repl.view.plot.axes import Axis, around
from perceptron_repl.view.plot.figure import Border, Field, Figure, Regions, Rows
from perceptron_repl.view.plot.palette import BOUNDARY, OLD_BOUNDARY
from perceptron_repl.view.plot.projection import Projection, Scorer, number_line, two_features
from perceptron_repl.view.plot.proofs import MOST_SINGLED_OUT, with_corridor, with_hulls
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import vector

_FEW_ROWS = 20
_LIKE_SIZE = 3  # the most that one axis may span beside the other, at equal scale


def lay_out(scene: Scene) -> Figure:
    data, model = scene.data, scene.model
    scorer, unit = _scorer(scene)
    view = _projection(scene, scorer, unit)
    steady = scene.steady or bool(scene.before or len(scene.picked))
    x, y = scene.frame or (steady_axes(view, len(data)) if steady else (view.x, view.y))
    is_plane = len(view.features) == 2 and not (x.values or y.values)
    predicted = model.predict(data.x) if model else data.targets
    figure = Figure(
        x,
        y,
        equal_scale=steady and is_plane and 1 / _LIKE_SIZE <= x.span / y.span <= _LIKE_SIZE,
        steady=steady,
        classes=data.schema.answers,
        rows=Rows(view.places, data.targets, predicted != data.targets, None if view.caveat else predicted),
        singled_out=scene.picked if len(scene.picked) <= MOST_SINGLED_OUT else (),
        why_singled_out="picked" * steady,
        key=[(OLD_BOUNDARY, "before")] if steady and view.features else [],
    )
    if scene.query is not None:
        figure = _with_query(figure, view, np.array([scene.query], float))
    if len(scene.proof):
        figure = with_hulls(figure, view.places, data.targets, scene.proof)
    field = view.field(scorer) if scorer else None
    if scorer and field and scene.corridor:
        return with_corridor(figure, field, scorer(data.x)[:, 1], scene.corridor.half_width)
    if model:
        figure = _with_model(figure, view, model, field)
    if scene.before:
        figure = _with_old_boundary(figure, view, scene.before)
    if figure.equal_scale and model and model.planes is not None and model.planes.shape == (1, 3):
        order = [*view.features, 2]
        old = scene.before.planes if scene.before else None
        figure = with_arrows(figure, model.planes[0, order], None if old is None else old[0, order])
    return figure


def steady_axes(view: Projection, rows: int) -> tuple[Axis, Axis]:
    """With few rows, a run's first lines pass near the origin, far from them all."""
    share = 0.15 if rows <= _FEW_ROWS else 0
    return view.x.widened(share), view.y.widened(share)


def _scorer(scene: Scene) -> tuple[Scorer | None, str]:
    """What gives the regions, and what its scores measure."""
    model, expand = scene.model, scene.data.schema.encoder.encode
    if scene.corridor:
        plane = np.asarray(scene.corridor.plane, float)
        plane = plane / math.hypot(*plane[:-1])
        return lambda x: np.outer(expand(x) @ plane[:-1] + plane[-1], [0, 1]), "distance from the boundary"
    if model is None or model.is_blank:
        return None, ""
    if model.planes is None or len(model.planes) > 1:
        return model.class_scores, "score"
    length = math.hypot(*model.planes[0, :-1])
    if abs(float(model.planes[0, -1])) >= 1e200 * length:  # distances would overflow
        return model.class_scores, "score"
    return lambda x: model.class_scores(x) / length, "distance from the boundary"


def _projection(scene: Scene, scorer: Scorer | None, unit: str) -> Projection:
    data = scene.data
    if scene.features:
        return two_features(data, *scene.features)
    if data.x.shape[1] == 1:
        return number_line(data)
    if data.x.shape[1] == 2 and not data.schema.encoder.categories:
        return two_features(data, 0, 1)
    from perceptron_repl.view.plot.separation import apart

    return apart(data, scorer, unit)


def _noting(figure: Figure, *notes: str) -> Figure:
    return figure._replace(notes=[*figure.notes, *filter(None, notes)])


def _with_query(figure: Figure, view: Projection, query: Floats) -> Figure:
    (across,), (up,) = view.place(query)
    if (x := _reaching(figure.x, across)) and (y := _reaching(figure.y, up)):
        return figure._replace(x=x, y=y, query=(across, up))
    return _noting(figure, f"The query {vector(query[0])} is far off the plot.")


def _reaching(axis: Axis, value: float) -> Axis | None:
    """The axis stretched to take in `value`, unless that would crush the data."""
    if axis.low <= value <= axis.high:
        return axis
    if axis.values or not axis.low - axis.span <= value <= axis.high + axis.span:
        return None
    return around(axis.name, min(axis.low, value), max(axis.high, value))


def _with_model(figure: Figure, view: Projection, model: Model, field: Field | None) -> Figure:
    names = figure.classes
    colours = [palette.class_colour(place) for place in range(len(names))]
    if field is None:
        winner = model.predict(np.zeros((1, len(model.schema.features))))[0]
        scores = np.arange(len(names)) == winner
        regions = Regions(lambda xs, ys: np.outer(np.ones(len(xs)), scores), colours, graded=False)
        note = f"No line: the weights are 0, so every point is predicted {names[winner]}."
        return _noting(figure._replace(regions=regions), note)
    field = _last_wins_ties(field) if model.tie > 0 else field
    figure = figure._replace(regions=Regions(field, colours, graded=view.has_borders))
    if view.has_borders:
        side = names[field(np.array([figure.x.middle]), np.array([figure.y.middle])).argmax()]
        unseen = f"The boundary is off the plot, all of which is on the {side} side."
        key = figure.key if figure.steady else [(BOUNDARY, "boundary")]
        figure = figure._replace(borders=[Border(field, BOUNDARY, unseen)], key=key)
    return _noting(figure, view.caveat or _about_upright_line(view, model))


def _last_wins_ties(field: Field) -> Field:
    def nudged(xs: Floats, ys: Floats) -> Floats:
        scores = field(xs, ys)
        return np.asarray(scores + np.abs(scores).max() * 1e-15 * np.arange(scores.shape[1]))

    return nudged


def _about_upright_line(view: Projection, model: Model) -> str:
    shown, planes = view.features, model.planes
    if planes is None or planes.shape != (1, len(shown) + 1) or np.count_nonzero(planes[0, :-1]) != 1:
        return ""
    (feature,) = np.flatnonzero(planes[0, :-1])
    place = f"{model.schema.features[feature]} = {number(-float(planes[0, -1]) / float(planes[0, feature]))}"
    if len(shown) == 1:
        return f"The boundary is at {place}."
    return f"The line is {'vertical' if feature == shown[0] else 'horizontal'}, at {place}."


def _with_old_boundary(figure: Figure, view: Projection, before: Model) -> Figure:
    if before.is_blank:
        return _noting(figure, "Before, w was 0: no line.")
    if not (field := view.field(before.class_scores)):
        return figure
    old = Border(field, OLD_BOUNDARY, "The old line is off the plot.")
    return figure._replace(borders=[old, *figure.borders])
