"""Data and predictions as CSV."""

from collections.abc import Iterator, Sequence

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.tables.catalog import Unlabelled
from perceptron_repl.view import csv_cells


def data_sheet(data: Dataset) -> Iterator[str]:
    schema = data.schema
    yield csv_cells.header(
        *schema.features, schema.label if not schema.origin or schema.origin.named else "label"
    )
    for piece in progress.each("Writing", pieces(*data.x.shape)):
        yield csv_cells.lines(
            *map(csv_cells.numbers, data.x[piece].T),
            csv_cells.names(schema.classes, data.codes[piece].tolist()),
        )


def prediction_sheet(
    features: Sequence[str], points: Unlabelled, labels: list[str | None], scores: Floats
) -> Iterator[str]:
    """The file's other columns come along, so that a row can be told by its id."""
    yield csv_cells.header("row", *(name for name, _ in points.others), *features, "predicted", "score")
    cells = {label: csv_cells.text(label or "") for label in set(labels)}
    for piece in progress.each("Writing", pieces(*points.x.shape)):
        yield csv_cells.lines(
            list(map(str, range(1, len(labels) + 1)[piece])),
            *(list(map(csv_cells.text, column[piece])) for _, column in points.others),
            *map(csv_cells.numbers, points.x[piece].T),
            [cells[label] for label in labels[piece]],
            csv_cells.computed(scores[piece]),
        )
