"""A plot with the text that goes with it, sized so that all of it and the prompt fit one screen."""

from collections.abc import Iterable

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.run import Run
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.plot.page import plot_lines
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import PROMPT_LINES, Screen

_QUERY_LINES = 2  # a query and its answer
_LEAST_PREVIEW_LINES = 9


def _room(screen: Screen, text: list[str]) -> int:
    return screen.height - PROMPT_LINES - screen.height_of(text)


def plot_above(screen: Screen, scene: Scene, below: list[str], above: Iterable[str] = ()) -> list[str]:
    """Return the plot between two texts, in the height that they leave."""
    above = list(above)
    return [*above, *plot_lines(screen, scene, _room(screen, above + below)), *below]


def closing_screen(screen: Screen, scene: Scene, run: Run, below: list[str]) -> list[str]:
    """Return the plot and the weights that end a training, with room left for a query and its answer."""
    below = [*weights_line(screen, scene.model or run.model), *below]
    return [*plot_lines(screen, scene, _room(screen, below) - _QUERY_LINES), *below]


def preview(screen: Screen, data: Dataset, above: list[str]) -> list[str]:
    """Return a summary, followed by a plot of the rows if they have two features and there is room."""
    height = _room(screen, above) - 1
    if len(data.schema.features) != 2 or height < _LEAST_PREVIEW_LINES:
        return above
    return [*above, *plot_lines(screen, Scene(data), height)]
