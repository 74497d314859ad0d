"""A run's log as CSV."""

from collections.abc import Iterator

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.limits import MOST_TERMS_LISTED
from perceptron_repl.learn.run import Run
from perceptron_repl.view import csv_cells
from perceptron_repl.view.log import logs_every_weight, weight_columns


def log_sheet(run: Run) -> Iterator[str]:
    """Write a row for each step, with the weights filled in where they changed."""
    data, schema, last = run.data, run.data.schema, run.state.step
    for place, steps in enumerate(run.replay(0, last, logs_every_weight(run, MOST_TERMS_LISTED))):
        columns = [
            ("step", csv_cells.numbers(steps.step + 0.0)),
            ("row", csv_cells.numbers(steps.row + 1.0)),
            *((name, _feature(run, feature, steps.row)) for feature, name in enumerate(schema.features)),
            ("label", csv_cells.names(schema.answers, data.targets[steps.row].tolist())),
            ("score", csv_cells.computed(steps.score)),
            ("predicted", csv_cells.names(schema.answers, steps.predicted.tolist())),
            ("updated", csv_cells.numbers(steps.updated + 0.0)),
        ]
        for name, values in weight_columns(run, steps, most_rows=20).items():
            filled = np.full(len(steps.step), np.nan)
            filled[steps.updated] = values
            columns.append((name, csv_cells.numbers(filled)))
        columns.append(("epoch", csv_cells.numbers(np.ceil(steps.step / len(data)))))
        if schema.vectors > 1:
            columns.append(("rival", csv_cells.names(schema.answers, steps.rival.tolist())))
            columns.append(("lead", csv_cells.computed(steps.lead)))
        if run.settings.decay:
            columns.append(("rate", csv_cells.computed(steps.rate)))
        if run.settings.batch:
            columns.append(("mistake", csv_cells.numbers(steps.mistake + 0.0)))
        if place == 0:
            heads = [name for name, _ in columns]
            own = {*heads[:2], *heads[2 + len(schema.features) :]}
            heads[2 : 2 + len(schema.features)] = csv_cells.distinct(schema.features, own)
            yield csv_cells.header(*csv_cells.distinct(heads, ()))
        yield csv_cells.lines(*(cells for _, cells in columns))
        progress.report(f"Writing: {steps.step[-1] / last:.0%}")


def _feature(run: Run, feature: int, rows: Ints) -> list[str]:
    encoder = run.data.schema.encoder
    if feature in encoder.dense:
        return csv_cells.numbers(run.form.data.rows.dense[rows, encoder.dense[feature]])
    kind = encoder.features[feature]
    return [
        csv_cells.text(kind.show(cell))
        for cell in kind.cells(encoder.column(run.data.values, feature).take(rows))
    ]
