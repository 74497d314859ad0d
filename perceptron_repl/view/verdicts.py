"""How a run ended, why, and what to try."""

import numpy as np

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS
from perceptron_repl.learn.model import Outcome, Verdict
from perceptron_repl.learn.run import Run
from perceptron_repl.view.text import GREEN, ORANGE, Screen
from perceptron_repl.wording import counted


def standing(screen: Screen, verdict: Verdict) -> str:
    if verdict.separated:
        rows = f"all {verdict.rows:,} rows are" if verdict.rows > 1 else "the one row is"
        return f"{screen.paint('Separated', GREEN, bold=True)}: {rows} right."
    text = (
        f"{verdict.wrong:,} of {counted(verdict.rows, 'row')} {'is' if verdict.wrong == 1 else 'are'} wrong"
    )
    if tied := verdict.mistakes - verdict.wrong:
        on_line = f"{tied:,} {'is' if tied == 1 else 'are'} on the line"
        text = f"{text}, and {on_line}" if verdict.wrong else f"no row is wrong, but {on_line}"
    return f"{screen.paint('Not separated', ORANGE, bold=True)}: {text}."


def verdict(screen: Screen, outcome: Outcome) -> list[str]:
    kept = "" if outcome.settings.keep == "last" else f", {outcome.settings.keep} kept"
    counts = f"{counted(outcome.steps, 'step')}, {counted(outcome.updates, 'update')}"
    sentences = f"{counts}, seed {outcome.settings.seed}{kept}.", standing(screen, outcome.verdict)
    return screen.wrap(*screen.fill(sentences, " ")) if screen.wraps else [" ".join(sentences)]


def _is_badly_scaled(data: Dataset) -> bool:
    least, most = data.extent
    ranges = (most - least)[most > least]
    return bool(len(ranges) and max(np.abs(least).max(), np.abs(most).max(), 1) > 15 * ranges.min())


def flat_name(data: Dataset) -> str:
    return "line" if data.x.shape[1] <= 2 else "hyperplane"


def beyond_lines(data: Dataset) -> str:
    """What to try on data that is not separable."""
    if len(data) > MAX_DUAL_ROWS:
        return "Try `fit`."
    return f"Try `fit`, or a kernel: `train --kernel rbf{' --scale' * _is_badly_scaled(data)}`."


def advice(run: Run, separable: bool | None) -> str:
    """Why a run has not separated the data, and what to try."""
    settings, data = run.settings, run.data
    rescale = _is_badly_scaled(data) and not settings.scale
    if not isinstance(settings.order, str) and run.is_settled(run.state) and settings.keep == "last":
        return "The rows in --order are all right, so no update is left. Add the others to it."
    if run.problem.curved:
        bend = "--degree" if settings.kernel == "poly" else "--gamma"
        return (
            f"`train` goes on; {'--scale or ' if rescale else ''}a larger {bend} lets the curve fit closer."
        )
    flat = flat_name(data)
    if separable is False:
        if settings.keep != "last":
            return f"No {flat} can separate this data, so some rows must be wrong."
        return f"No {flat} can separate this data. {beyond_lines(data)}"
    if settings.keep == "average":
        return "An average trades a few training rows for steadier predictions."
    if separable and rescale:
        return "The data is separable, but badly scaled: `train --scale` gets there sooner."
    if separable:
        return "The data is separable, so keep going: `train` runs until it is separated."
    return f"Try `fit`{' or `train --scale`' if rescale else ''}; `check` tells if any {flat} can do it."
