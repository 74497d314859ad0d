"""`plot`, and writing a plot to a file."""

from perceptron_repl import files
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.command import FEATURES, Parameter, Result, command
from perceptron_repl.shell.commands.predicting import check_ending
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import verdicts
from perceptron_repl.view.closing import plot_above
from perceptron_repl.view.plot import curves
from perceptron_repl.view.plot.scene import Scene, check_drawable
from perceptron_repl.view.text import Screen

_CURVES = {"errors": curves.errors, "weights": curves.weights}


def _chosen_features(workspace: Workspace, names: list[str]) -> tuple[int, int]:
    from perceptron_repl.tables.table import find_column

    if len(names) != 2:
        raise PerceptronError("`plot` takes two features, as in `plot 1 2`, or `errors`, or `weights`.")
    across, up = (find_column(name.strip(), workspace.data.schema.features) for name in names)
    if across == up:
        raise PerceptronError("`plot` needs two different features. `data` shows them.")
    return across, up


def _scene(workspace: Workspace, first: str | None = None, second: str | None = None) -> Scene:
    scene = Scene(workspace.data)
    if first in _CURVES and second is None:
        return scene._replace(curves=_CURVES[first](workspace.run))
    check_drawable(scene.data)
    if first is not None:
        names = first.split(",") if second is None else [first, second]
        scene = scene._replace(features=_chosen_features(workspace, names))
    if workspace.has_model:
        scene = scene._replace(model=workspace.outcome.model, query=workspace.now.query_point)
    return scene


def _lines(screen: Screen, workspace: Workspace, scene: Scene) -> list[str]:
    return plot_above(screen, scene, verdicts.verdict(screen, workspace.outcome) if scene.model else [])


def _plain_lines(workspace: Workspace, scene: Scene) -> list[str]:
    screen = workspace.console.screen._replace(colour=False, wraps=False, encoding="utf-8")
    return _lines(screen, workspace, scene)


@command(
    "plot",
    "data, errors or weights",
    Parameter(
        "first",
        "A",
        "the feature to draw across; or errors, or weights",
        offers=tuple(_CURVES),
        also_offers=FEATURES,
    ),
    Parameter("second", "B", "the feature to draw upwards", also_offers=FEATURES),
    examples=("plot", "plot x2 x1", "plot errors", "plot weights"),
)
def plot(workspace: Workspace, **names: str) -> Result:
    """Draw the data and the boundary, or the run's curves."""
    scene = _scene(workspace, **names)
    workspace.show(scene)
    return Result(
        lambda: {"plot": "\n".join(_plain_lines(workspace, scene))},
        lambda screen: ["\n".join(_lines(screen, workspace, scene))],
    )


def export_plot(workspace: Workspace, file: str, force: bool) -> None:
    """The last plot shown as a vector figure or, by any other name, the model's plot as text."""
    if file.lower().endswith(".svg"):
        from perceptron_repl.view.plot.svg import document

        files.write(file, [document(workspace.now.shown or _scene(workspace))], force)
    else:
        check_ending(file, ".svg or .txt")
        files.write(file, (line + "\n" for line in _plain_lines(workspace, _scene(workspace))), force)
