"""The stated limits on data. The manual lists them."""

from perceptron_repl.errors import PerceptronError

MAX_ROWS = 10_000_000
MAX_FEATURES = 10_000
MAX_CELLS = 100_000_000
MAX_MAGNITUDE = 1e100
MAX_FILE_BYTES = 3_000_000_000
MAX_LINE_BYTES = 1_000_000


def check_size(rows: int, features: int) -> None:
    for amount, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (features, MAX_FEATURES, "features"),
        (rows * features, MAX_CELLS, "cells (rows times features)"),
    ):
        if amount > limit:
            raise PerceptronError(f"That is more than the limit of {limit:,} {what}. Use a part of the data.")
