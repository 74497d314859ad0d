"""How a run ended, why, and what to try."""

import numpy as np

from perceptron_repl.data.arrays import extent
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.history import cycle_length
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS
from perceptron_repl.learn.model import Model, Outcome, Verdict
from perceptron_repl.learn.order import ORDERS
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import KERNEL_OF
from perceptron_repl.view.text import GREEN, ORANGE, Screen, percent
from perceptron_repl.wording import counted


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def standing(screen: Screen, verdict: Verdict, model: Model) -> str:
    """Say whether the model separates the rows, and how many it does not."""
    if verdict.separated:
        rows = f"all {verdict.rows:,} rows are" if verdict.rows > 1 else "the one row is"
        return f"{screen.paint('Separated', GREEN, bold=True)}: {rows} right."
    text = f"{verdict.wrong:,} of {counted(verdict.rows, 'row')} {_are(verdict.wrong)} wrong"
    if model.is_blank:
        text = f"there is no line, and {text}"
    elif close := verdict.mistakes - verdict.wrong:
        where = "within the margin" if model.settings.margin else "on the line"
        near = f"{close:,} {_are(close)} {'not clear of every line' if is_one_vs_rest(model) else where}"
        text = f"{text}, and {near}" if verdict.wrong else f"no row is wrong, but {near}"
    return f"{screen.paint('Not separated', ORANGE, bold=True)}: {text}."


def is_one_vs_rest(model: Model) -> bool:
    """Say whether each class is a perceptron of its own. Two classes always share one."""
    return model.settings.multiclass == "one-vs-rest" and model.schema.vectors > 1


def verdict(screen: Screen, outcome: Outcome, is_brief: bool = False) -> list[str]:
    """Say how far the run has come, and how its kept model does. A brief one fits under a step's plot."""
    if not outcome.verdict.rows:
        return screen.wrap("There are no rows, so these are the weights as given.")
    settings = outcome.settings
    parts = [
        counted(outcome.steps, "step"),
        counted(outcome.updates, "update") + _epochs_taken(outcome, is_brief),
    ]
    parts += [f"seed {settings.seed}"] * settings.is_random
    parts += [f"{settings.keep} kept"] * (settings.keep != "last")
    sentences = ", ".join(parts) + ".", standing(screen, outcome.verdict, outcome.model)
    lines = screen.wrap(*screen.fill(sentences, " ")) if screen.wraps else [" ".join(sentences)]
    return lines + screen.wrap(*error_rates(outcome))


def _epochs_taken(outcome: Outcome, is_brief: bool) -> str:
    """Name the epoch of the last update and, as most courses count that, the first pass with none."""
    if not outcome.epoch:
        return ""
    settings = outcome.settings
    is_in_passes = isinstance(settings.order, str) and ORDERS[settings.order].by_epoch
    is_over = outcome.verdict.separated and settings.keep != "average" and not settings.clip
    clean = f"; epoch {outcome.epoch + 1:,} is the first clean one" * (
        is_in_passes and is_over and not is_brief
    )
    return f" ({'last ' * (outcome.updates > 1)}in epoch {outcome.epoch:,}{clean})"


def error_rates(outcome: Outcome) -> list[str]:
    """Give the test error beside the training error, if there are test rows."""
    if outcome.test_wrong is None:
        return []
    training, test = outcome.verdict.wrong / outcome.verdict.rows, outcome.test_wrong / outcome.test_rows
    counts = f"{outcome.test_wrong:,} of {counted(outcome.test_rows, 'test row')}"
    return [f"Training error {percent(training)}, test error {percent(test)} ({counts})."]


def _is_badly_scaled(data: Dataset) -> bool:
    least, most = extent(data.rows.dense)
    ranges = (most - least)[most > least]
    return bool(len(ranges) and max(np.abs(least).max(), np.abs(most).max(), 1) > 15 * ranges.min())


def flat_name(data: Dataset, through_origin: bool = False) -> str:
    """Name the straight boundary that this data would have."""
    name = "line" if data.schema.encoder.width <= 2 else "hyperplane"
    return (name if data.schema.vectors == 1 else f"set of {name}s") + " through the origin" * through_origin


def beyond_lines(data: Dataset) -> str:
    """Say what to try on data that is not separable."""
    if len(data) > MAX_DUAL_ROWS or not data.schema.encoder.is_drawable:
        return "Try `fit`."
    return f"Try `fit`, or a kernel: `train --kernel rbf{' --scale' * _is_badly_scaled(data)}`."


def advice(run: Run, separable: bool | None) -> str:
    """Say why a run has not separated the data, and what to try."""
    settings = run.settings
    if not isinstance(settings.order, str) and run.is_settled(run.state) and settings.keep != "average":
        return "The rows in --order are all right, so no update is left. Add the others to it."
    if settings.clip and settings.keep == "last" and run.is_settled(run.state):
        return "With their outliers pulled in, all rows are right, so no update is left. Try without --clip."
    cycle = repeats(run)
    return " ".join(
        [*cycle, _for_curves(run) if settings.is_curved else _for_lines(run, separable, bool(cycle))]
    )


def repeats(run: Run) -> list[str]:
    """Say so if the run goes round in circles."""
    cycle = cycle_length(run)
    return [f"The run repeats every {counted(cycle, 'update').removeprefix('1 ')}."] if cycle else []


def _for_curves(run: Run) -> str:
    settings = run.settings
    bend = next(f"--{name}" for name, kernel in KERNEL_OF.items() if kernel == settings.kernel)
    rescale = "--scale or " * (_is_badly_scaled(run.data) and not settings.scale)
    return f"`train` goes on; {rescale}a larger {bend} lets the curve fit closer."


def _for_lines(run: Run, separable: bool | None, is_cycling: bool) -> str:
    settings, data = run.settings, run.data
    rescale = _is_badly_scaled(data) and not settings.scale
    through_origin = settings.bias == "fixed" and not run.outcome.model.biases.any()
    flat = flat_name(data, through_origin)
    if separable is False:
        if through_origin:
            return f"No {flat} can separate this data. `train --bias learn` frees it."
        if settings.keep != "last":
            return f"No {flat} can separate this data, so some rows must be wrong."
        return f"No {flat} can separate this data. {beyond_lines(data)}"
    if settings.keep == "average":
        return "An average trades a few training rows for steadier predictions."
    if is_one_vs_rest(run.outcome.model):  # being separable does not promise this
        return "Each class needs a line that parts it from all others. `train --multiclass best` does not."
    if settings.bias == "fixed" and not through_origin:
        return f"The fixed bias {'is' if is_cycling else 'may be'} in the way: `train --bias learn` frees it."
    if separable and rescale:
        return "The data is separable, but badly scaled: `train --scale` gets there sooner."
    if separable:
        return "The data is separable, so keep going: `train` runs until it is separated."
    return f"Try `fit`{' or `train --scale`' if rescale else ''}; `check` tells if any {flat} can do it."
