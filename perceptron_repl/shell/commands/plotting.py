"""`plot`, and writing a plot to a file."""

import math

import numpy as np

from perceptron_repl import files
from perceptron_repl.data.features import Cell
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.given import rows_for
from perceptron_repl.learn.model import Model
from perceptron_repl.shell.command import FEATURES, Parameter, Result, command
from perceptron_repl.shell.commands.predicting import check_ending
from perceptron_repl.shell.workspace import Shown, Workspace
from perceptron_repl.view import verdicts
from perceptron_repl.view.plot import curves
from perceptron_repl.view.plot.figure import Rows
from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.page import plot_above
from perceptron_repl.view.plot.scene import Scene, check_drawable
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import listing

_CURVES = {"errors": curves.errors, "updates": curves.updates, "weights": curves.weights, "norm": curves.norm}


def _chosen_features(workspace: Workspace, names: list[str]) -> tuple[int, int]:
    from perceptron_repl.tables.table import find_column

    if len(names) != 2:
        raise PerceptronError(f"`plot` takes two features, as in `plot 1 2`, or one of {listing(_CURVES)}.")
    across, up = (find_column(name.strip(), workspace.data.schema.features) for name in names)
    if across == up:
        raise PerceptronError("`plot` needs two different features. `data` shows them.")
    return across, up


def _scene(workspace: Workspace, first: str | None = None, second: str | None = None) -> Scene:
    work = workspace.now
    if work.saved and not work.is_from_file and first is None:
        return scene_without_rows(work.saved.model, work.query)
    scene = Scene(workspace.data)
    if first in _CURVES and second is None:
        return scene._replace(curves=(_CURVES[first](workspace.run),))
    check_drawable(scene.data)
    if first is not None:
        names = first.split(",") if second is None else [first, second]
        scene = scene._replace(features=_chosen_features(workspace, names))
    if workspace.has_model:
        scene = scene._replace(model=workspace.outcome.model, query=work.query_point)
    return scene


def scene_without_rows(model: Model, query: tuple[Cell, ...] | None = None) -> Scene:
    """Return the regions of given weights, around the origin, the boundaries and the query."""
    planes = np.asarray(model.planes)
    if planes.shape[1] > 3:
        raise PerceptronError("Without rows, only one or two features can be drawn. `add` some rows.")
    borders = planes if len(planes) == 1 else planes - np.roll(planes, 1, axis=0)
    distances = [abs(bias) / length for *w, bias in borders.tolist() if (length := math.hypot(*w))]
    reach = min(max(1, 2 * max(distances, default=0), *(1.2 * abs(each) for each in query or ())), 1e99)
    corners = rows_for(model.schema, np.outer([-reach, reach], np.ones(planes.shape[1] - 1)))
    figure = lay_out(Scene(corners, model, query))
    rows = None
    if query and figure.query:  # a query is drawn among the rows, so one of its class stands under it
        across, up = np.array([figure.query]).T
        rows = Rows((across, up), model.predict(np.array([query], float)), np.zeros(1, bool), None)
    return Scene(corners, curves=(figure._replace(rows=rows),))


def _lines(screen: Screen, workspace: Workspace, scene: Scene) -> list[str]:
    return plot_above(screen, scene, verdicts.verdict(screen, workspace.outcome) if scene.model else [])


def _plain_screen(workspace: Workspace) -> Screen:
    return workspace.console.screen._replace(colour=False, wraps=False, encoding="utf-8")


@command(
    "plot",
    "data, or the run's curves",
    Parameter(
        "first",
        "A",
        "the feature to draw across; or a curve: errors (training and test), updates (in each epoch), "
        "weights, or norm (the length of w)",
        offers=tuple(_CURVES),
        also_offers=FEATURES,
    ),
    Parameter("second", "B", "the feature to draw upwards", also_offers=FEATURES),
    examples=("plot", "plot x2 x1", "plot errors", "plot updates"),
)
def plot(workspace: Workspace, **names: str) -> Result:
    """Draw the data and the boundary, or the run's curves."""
    scene = _scene(workspace, **names)
    workspace.show(scene)
    return Result(
        lambda: {"plot": "\n".join(_lines(_plain_screen(workspace), workspace, scene))},
        lambda screen: ["\n".join(_lines(screen, workspace, scene))],
    )


def export_plot(workspace: Workspace, file: str, force: bool) -> None:
    """Write the last figure shown, as SVG or, by any other name, as text."""
    scene, as_text = workspace.now.shown or Shown(_scene(workspace), None)
    if not scene.curves:
        check_drawable(scene.data)
    if file.lower().endswith(".svg"):
        from perceptron_repl.view.plot.svg import document

        files.write(file, [document(scene)], force)
    else:
        check_ending(file, ".svg or .txt")
        screen = _plain_screen(workspace)
        lines = as_text(screen) if as_text else _lines(screen, workspace, scene)
        files.write(file, (line + "\n" for line in lines), force)
