"""A run's log as CSV."""

from collections.abc import Iterator

import numpy as np

from perceptron_repl import progress
from perceptron_repl.learn.run import Run
from perceptron_repl.view import csv_cells
from perceptron_repl.view.log import weight_columns


def log_sheet(run: Run) -> Iterator[str]:
    """A row for each step. The weights are filled in where they changed."""
    data, sides, last = run.data, run.data.schema.sides, run.state.step
    for place, steps in enumerate(run.replay(0, last)):
        weights = weight_columns(run, steps, most=20)
        if place == 0:
            yield csv_cells.header(
                "step", "row", *data.schema.features, "label", "score", "predicted", "updated", *weights
            )
        filled = np.full((len(weights), len(steps.step)), np.nan)
        filled[:, steps.updated] = list(weights.values())
        yield csv_cells.lines(
            *map(csv_cells.numbers, (steps.step + 0.0, steps.row + 1.0, *data.x[steps.row].T)),
            csv_cells.names(sides, (data.y[steps.row] > 0).tolist()),
            csv_cells.computed(steps.score),
            csv_cells.names(sides, (steps.predicted > 0).tolist()),
            *map(csv_cells.numbers, (steps.updated + 0.0, *filled)),
        )
        progress.report(f"Writing: {steps.step[-1] / last:.0%}")
