"""Tables as CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import spelling
from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.run import Run
from perceptron_repl.tables.catalog import Unlabelled
from perceptron_repl.view.log import weight_columns


def _text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if not cell.isalnum():
        cell = spelling.tidy(cell)
        if spelling.plain(cell).startswith(("=", "+", "-", "@")) and spelling.to_number(cell) is None:
            cell = "'" + cell
        if any(mark in cell for mark in ',;"'):
            cell = '"' + cell.replace('"', '""') + '"'
    return cell


def _numbers(values: Floats) -> list[str]:
    """Exact, with an empty cell for what is missing."""
    text = "\n".join(map(repr, (values + 0.0).tolist())) + "\n"
    return text.replace(".0\n", "\n").replace("nan", "").split("\n")[:-1]


def _computed(values: Floats) -> list[str]:
    """Without the noise in the last digits."""
    return [f"{value:.12g}".replace("nan", "") for value in (values + 0.0).tolist()]


def _names(names: Sequence[str], picks: Iterable[int]) -> list[str]:
    return list(map(list(map(_text, names)).__getitem__, picks))


def _lines(*columns: list[str]) -> str:
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _header(*names: str) -> str:
    return ",".join(map(_text, names)) + "\n"


def data_sheet(data: Dataset) -> Iterator[str]:
    schema = data.schema
    yield _header(*schema.features, schema.label if not schema.origin or schema.origin.named else "label")
    for piece in progress.each("Writing", pieces(*data.x.shape)):
        yield _lines(*map(_numbers, data.x[piece].T), _names(schema.classes, data.codes[piece].tolist()))


def prediction_sheet(
    features: Sequence[str], points: Unlabelled, labels: list[str | None], scores: Floats
) -> Iterator[str]:
    """The file's other columns come along, so that a row can be told by its id."""
    yield _header("row", *(name for name, _ in points.others), *features, "predicted", "score")
    cells = {label: _text(label or "") for label in set(labels)}
    for piece in progress.each("Writing", pieces(*points.x.shape)):
        yield _lines(
            list(map(str, range(1, len(labels) + 1)[piece])),
            *(list(map(_text, column[piece])) for _, column in points.others),
            *map(_numbers, points.x[piece].T),
            [cells[label] for label in labels[piece]],
            _computed(scores[piece]),
        )


def log_sheet(run: Run) -> Iterator[str]:
    """A row for each step. The weights are filled in where they changed."""
    data, sides, last = run.data, run.data.schema.sides, run.state.step
    for place, steps in enumerate(run.replay(0, last)):
        weights = weight_columns(run, steps, most=20)
        if place == 0:
            yield _header(
                "step", "row", *data.schema.features, "label", "score", "predicted", "updated", *weights
            )
        filled = np.full((len(weights), len(steps.step)), np.nan)
        filled[:, steps.updated] = list(weights.values())
        yield _lines(
            *map(_numbers, (steps.step + 0.0, steps.row + 1.0, *data.x[steps.row].T)),
            _names(sides, (data.y[steps.row] > 0).tolist()),
            _computed(steps.score),
            _names(sides, (steps.predicted > 0).tolist()),
            *map(_numbers, (steps.updated + 0.0, *filled)),
        )
        progress.report(f"Writing: {steps.step[-1] / last:.0%}")
