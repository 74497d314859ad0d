"""A plot with the text that goes with it, sized so that all of it and the prompt fit one screen."""

from collections.abc import Iterable
from itertools import zip_longest

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.run import Run
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.log import last_updates
from perceptron_repl.view.plot.page import plot_lines
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import PROMPT_LINES, Screen, pad, width

WIDE = 110  # columns, from which text stands beside the plot
_QUERY_LINES = 2  # a query and its answer
_LEAST_PREVIEW_LINES = 9


def _room(screen: Screen, text: list[str]) -> int:
    return screen.height - PROMPT_LINES - screen.height_of(text)


def side_by_side(left: list[str], left_width: int, right: list[str]) -> list[str]:
    pairs = zip_longest(left, right, fillvalue="")
    return [(pad(first, left_width, left=True) + second).rstrip() for first, second in pairs]


def plot_above(screen: Screen, scene: Scene, below: list[str], above: Iterable[str] = ()) -> list[str]:
    """With the arithmetic of a step `above` it, the plot is steady."""
    above = list(above)
    scene = scene._replace(steady=scene.steady or bool(above))
    return [*above, *plot_lines(screen, scene, _room(screen, above + below)), *below]


def closing_screen(screen: Screen, scene: Scene, run: Run, below: list[str]) -> list[str]:
    """How training ends. It leaves room for a query and its answer."""
    below = [*weights_line(screen, scene.model or run.model), *below]
    height = _room(screen, below) - _QUERY_LINES
    if screen.width < WIDE or not run.state.updates or height < 6:
        return [*plot_lines(screen, scene, height), *below]
    table = last_updates(screen._replace(width=screen.width * 2 // 5), run, height - 3)
    beside = ["", screen.paint("The last updates", bold=True), *table]
    plot_width = screen.width - max(map(width, beside)) - 2
    plot = plot_lines(screen._replace(width=plot_width, wraps=True), scene, height)
    return [*side_by_side(plot, plot_width + 1, beside), *below]


def preview(screen: Screen, data: Dataset, above: list[str]) -> list[str]:
    """The points of a set of two features under its summary, if there is room."""
    height = _room(screen, above) - 1
    if len(data.schema.features) != 2 or height < _LEAST_PREVIEW_LINES:
        return above
    return [*above, *plot_lines(screen, Scene(data), height)]
