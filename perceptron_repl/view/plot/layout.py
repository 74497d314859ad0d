"""From a scene to its figure: the view, the regions and lines, the key and the notes."""

import math

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.generate import hidden_plane
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.model import Model
from perceptron_repl.view.plot import projection
from perceptron_repl.view.plot.axes import Axis, around
from perceptron_repl.view.plot.figure import Border, Field, Figure, Regions, Rows
from perceptron_repl.view.plot.overlays import MOST_SINGLED_OUT, with_arrows, with_hulls
from perceptron_repl.view.plot.palette import BOUNDARY, EDGE, GREEN, KEPT, OLD_BOUNDARY, RED, TARGET, Pen
from perceptron_repl.view.plot.projection import Projection, Scorer
from perceptron_repl.view.plot.scene import Scene, check_drawable
from perceptron_repl.view.text import vector

_FEW_ROWS = 20
_LIKE_SIZE = 3  # the most that one axis may span beside the other, at equal scale
_DISTANCE = "distance from the boundary"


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
        figure = with_hulls(figure, view.places, data.targets, scene.proof)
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


def _noting(figure: Figure, *notes: str) -> Figure:
    return figure._replace(notes=[*figure.notes, *filter(None, notes)])


def _with_query(figure: Figure, view: Projection, query: Floats) -> Figure:
    (across,), (up,) = view.place(query)
    if (x := _reaching(figure.x, across)) and (y := _reaching(figure.y, up)):
        return figure._replace(x=x, y=y, query=(across, up))
    return _noting(figure, f"The query {vector(query[0])} is far off the plot.")


def _reaching(axis: Axis, value: float) -> Axis | None:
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
        runner_up, best = np.sort(field(xs, ys), axis=1)[:, -2:].T
        return np.column_stack([best - runner_up, np.full(len(xs), margin)])

    return _with_line(figure._replace(band=band), band, EDGE, name)


def _with_corridor(figure: Figure, middle: Field, distances: Floats, half_width: float) -> Figure:
    """Add the widest corridor. `middle` gives a place's distance from its middle, `distances` each row's."""
    touching = np.flatnonzero(np.abs(distances) <= half_width * (1 + 1e-5))[:MOST_SINGLED_OUT].tolist()
    figure = figure._replace(
        regions=Regions(middle, graded=False),
        borders=[Border(middle, BOUNDARY)],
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
        return _noting(figure._replace(regions=regions), note)
    field = _last_wins_ties(field) if model.tie > 0 else field
    figure = figure._replace(regions=Regions(field, graded=view.has_borders))
    if view.has_borders:
        side = names[field(np.array([figure.x.middle]), np.array([figure.y.middle])).argmax()]
        unseen = f"The boundary is off the plot, all of which is on the {side} side."
        key = [] if figure.steady else [(BOUNDARY, "boundary")]
        figure = figure._replace(borders=[Border(field, BOUNDARY, unseen)], key=key)
    margin = 0 if model.calibration else model.settings.margin  # that of `fit` is not the user's own
    if margin and (figure.steady or view.features) and (in_scores := _field_of(view, model)):
        figure = _with_band(figure, in_scores, margin, "margin")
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


def _field_of(view: Projection, model: Model | None) -> Field | None:
    return view.field(model.class_scores) if model and not model.is_blank else None


def _with_step(figure: Figure, view: Projection, scene: Scene, model: Model) -> Figure:
    """Add the picked rows, the line before their update, and the arrows."""
    figure = figure._replace(why_singled_out="picked")
    if 0 < len(scene.picked) <= MOST_SINGLED_OUT:
        are_right = model.judge(scene.data.subset(np.array(scene.picked))).separated
        figure = figure._replace(singled_out=scene.picked, ring=GREEN if are_right else RED)
    old_line = _field_of(view, scene.before)
    figure = _with_line(figure, old_line, OLD_BOUNDARY, "before", "The old line is off the plot.")
    if scene.before and not old_line:
        figure = _noting(figure, "Before, w was 0: no line.")
    old, new = (scene.before or model).planes, (scene.after or model).planes
    if not figure.equal_scale or old is None or new is None or new.shape != (1, 3):
        return figure
    order = [*view.features, 2]
    return with_arrows(figure, old[0, order], new[0, order], shows_update=scene.before is not None)


def _with_other_lines(figure: Figure, view: Projection, scene: Scene) -> Figure:
    """Add the kept model's line and the target that labelled the rows, where there are any."""
    if scene.kept:
        figure = _with_line(figure, _field_of(view, scene.kept), KEPT, scene.kept_name)
    if view.features and scene.data.recipe and (plane := hidden_plane(scene.data.recipe)) is not None:
        figure = _with_line(figure, view.field(_distances_from(scene, plane)), TARGET, "target")
    return figure
