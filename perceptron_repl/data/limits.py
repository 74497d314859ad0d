"""The stated limits on data. The manual lists them."""

from perceptron_repl.errors import PerceptronError

MAX_ROWS = 10_000_000
MAX_FEATURES = 10_000
MAX_CELLS = 100_000_000
MAX_TERMS = 5_000_000
MOST_TERMS_LISTED = 10_000  # in JSON; past this, weights are left out or packed
MAX_WEIGHTS = 100_000_000  # terms times classes
MAX_WORDS, MAX_PAIRS = 2_000_000, 1_000_000  # distinct ones, in one column of text
MAX_TEXT_LENGTH = 100_000
MAX_CLASSES = 100
MAX_MAGNITUDE = 1e100
MAX_FILE_BYTES = 3_000_000_000
MAX_LINE_BYTES = 1_000_000
# Past this size, a .gz may grow only so many times. Tables grow far less; endless repeats, far more.
FREELY_UNPACKED_BYTES, MAX_GROWTH = 250_000_000, 100


def _check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise PerceptronError(f"That is more than the limit of {limit:,} {what}. Use a part of the data.")


def check_size(rows: int, features: int) -> None:
    """Refuse a table that is too large with every cell filled."""
    _check(rows, MAX_ROWS, "rows")
    _check(features, MAX_FEATURES, "features")
    _check(rows * features, MAX_CELLS, "cells (rows times features)")


def check_filled_cells(cells: int) -> None:
    _check(cells, MAX_CELLS, "filled cells")


def check_terms(terms: int, vectors: int = 1) -> None:
    _check(terms, MAX_TERMS, "terms")
    _check(terms * vectors, MAX_WEIGHTS, "weights (terms times classes)")


def check_vocabulary(words: int) -> None:
    _check(words, MAX_WORDS, "distinct words")


def check_classes(count: int) -> None:
    if count > MAX_CLASSES:
        raise PerceptronError(
            f"That is {count:,} classes, past the limit of {MAX_CLASSES}. Merge or drop some."
        )


def check_bytes(size: int, packed: int) -> None:
    if size > MAX_FILE_BYTES:
        raise PerceptronError(f"It is over the limit of {MAX_FILE_BYTES:,} bytes. Use a part of it.")
    if size > max(FREELY_UNPACKED_BYTES, MAX_GROWTH * packed):
        raise PerceptronError(
            f"It unpacks past the limit of {MAX_GROWTH} times its size. If it is a table, unpack it first."
        )
