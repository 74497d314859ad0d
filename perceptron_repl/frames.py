"""From what Python hands over (lists, arrays, data frames) to an encoder and its rows."""

import math
from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any

import numpy as np

from perceptron_repl.data import numerals, strings
from perceptron_repl.data.encoder import Encoder, Values, of_numbers
from perceptron_repl.data.features import GAP_MARKS
from perceptron_repl.data.features import Number as NumberFeature
from perceptron_repl.data.limits import MAX_MAGNITUDE, check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import encoding
from perceptron_repl.tables.column import CATEGORY, DATE, NO_WORD, Column
from perceptron_repl.tables.features import FEW_ROWS, why_not_feature
from perceptron_repl.tables.table import Table
from perceptron_repl.tables.words import Notation
from perceptron_repl.wording import listing


class WrongType(PerceptronError, TypeError):
    """A cell is neither a number nor text."""


def column_names(X: Any) -> tuple[str, ...] | None:
    """A data frame's, if they are all text."""
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def learn_from(X: Any) -> tuple[Encoder, Values]:
    """Return an unfitted encoder and the values of X. Clean numbers pass through without a copy."""
    table = _table(X)
    numbered = of_numbers(table.shape[1])
    names = column_names(X) or numbered.names
    if hasattr(X, "columns") and len(set(names)) < len(names):
        raise PerceptronError("X has two columns of one name. Rename one.")
    if clean := _clean(table):
        return Encoder(tuple(map(NumberFeature, names))) if column_names(X) else numbered, clean
    columns = list(_columns(table, names))
    if column_names(X):
        names, columns = _features_among(names, columns)
    kinds = list(map(encoding.kind_of, columns))
    _check_words(columns, kinds, names)
    check_size(len(table), len(columns))
    encoder = encoding.encoder_for(names, kinds, fills=True)
    return encoder, encoding.values_of(columns, encoder)


def _features_among(names: tuple[str, ...], columns: list[Column]) -> tuple[tuple[str, ...], list[Column]]:
    """As `load` does, it leaves out names, codes and dates. Every column of numbers stays."""
    table = Table(columns, np.arange(len(columns[0])), names, Notation(), ())
    may_go = [column.declared == DATE or (column.words and len(table) >= FEW_ROWS) for column in columns]
    kept = [place for place in range(table.width) if not (may_go[place] and why_not_feature(table, place))]
    if not kept:
        raise PerceptronError("X holds only names, codes or dates, and nothing to learn from.")
    return tuple(names[place] for place in kept), [columns[place] for place in kept]


def read_like(X: Any, encoder: Encoder, named: bool) -> Values:
    """`named` says whether the training data had names, by which a data frame's columns are then matched."""
    features = encoder.names
    if named and (names := column_names(X)) and names != features:
        if missing := sorted(set(features) - set(names), key=features.index):
            raise PerceptronError(f"X has no column {listing(missing)}.")
        X = X[list(features)]
    table = _table(X)
    if table.shape[1] != len(features):
        raise PerceptronError(
            f"X has {table.shape[1]} features, but Perceptron is expecting {len(features)} features "
            f"as input: {listing(features)}."
        )
    if not encoder.sparse and (clean := _clean(table)):
        return clean
    columns = list(_columns(table, features))
    _check_words(columns, encoding.kinds_in(encoder), features)
    values = encoding.values_of(columns, encoder)
    if (lacking := encoding.lacking_rows(values, encoder)).any():
        raise PerceptronError(f"Row {lacking.argmax()} of X has NaN, and this model fills no gaps.")
    return values


def _table(X: Any) -> Any:
    """An array with rows and columns, or a pandas frame whose columns are not all plain numbers."""
    if hasattr(X, "toarray"):
        raise PerceptronError("X is sparse, which is not supported. Pass X.toarray().")
    if hasattr(X, "iloc") and X.ndim == 2 and not all(_is_plain(kind, "fiu") for kind in X.dtypes):
        table = X
    else:
        try:
            table = X if hasattr(X, "mask") and isinstance(X, np.ndarray) else np.asarray(X)
        except ValueError as error:
            raise PerceptronError("X must be a table whose rows are all of one length.") from error
        if table.dtype.kind in "US":  # NumPy would spell the numbers beside the words
            table = table.astype(str).astype(object) if isinstance(X, np.ndarray) else np.array(X, object)
    if table.ndim != 2:
        raise PerceptronError(
            f"X must have rows and columns, like [[2, 5]], but its shape is {table.shape}. "
            "Reshape your data: X.reshape(1, -1) is one row, and X.reshape(-1, 1) one feature."
        )
    if 0 in table.shape:
        what = "feature(s)" if len(table) else "sample(s)"
        raise PerceptronError(f"X has 0 {what} (shape={table.shape}) while a minimum of 1 is required.")
    return table


def _is_plain(kind: Any, letters: str) -> bool:
    return isinstance(kind, np.dtype) and kind.kind in letters


def _clean(table: Any) -> Values | None:
    """One fast pass clears nearly all data: the sum of squares is small only if every value is."""
    if type(table) is not np.ndarray or table.dtype.kind not in "fiub":
        return None
    values = Values(table.astype(float, order="C", copy=False))
    return values if values.length_bound <= MAX_MAGNITUDE else None


def _columns(table: Any, names: Sequence[str]) -> Iterator[Column]:
    for place, name in enumerate(names):
        if isinstance(table, np.ndarray):
            cells, declared = table[:, place], None
            values, gaps = np.asarray(cells), np.broadcast_to(getattr(cells, "mask", False), len(cells))
        else:
            cells = table.iloc[:, place]
            declared = CATEGORY if cells.dtype.name == "category" else None
            kind = None if _is_plain(cells.dtype, "fiubcmM") else object
            values = cells.to_numpy("datetime64[s]" if cells.dtype.kind == "M" else kind)
            gaps = cells.isna().to_numpy()
        column = _column(values, gaps, declared, name)
        if (is_huge := np.abs(column.numbers) > MAX_MAGNITUDE).any():
            row = is_huge.argmax()
            raise PerceptronError(
                f"X[{row}, {place}] is {column.numbers[row]}. Give numbers up to {MAX_MAGNITUDE:g} in size."
            )
        yield column


def _column(values: Any, gaps: Any, declared: str | None, name: str) -> Column:
    if values.dtype.kind in "fiu":
        return Column.of(np.where(gaps, np.nan, values.astype(float)), None)
    if values.dtype.kind in "mM":
        return Column.of(np.zeros(len(values)), None, declared=DATE)
    cells = np.where(gaps, np.array(None), values).tolist()
    try:
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    except TypeError:
        places = {}
    read = [_cell(cell, name) for cell in places or cells]  # a cell that cannot be hashed is refused here
    words = list(dict.fromkeys(cell for cell in read if isinstance(cell, str)))
    marks = {word for word in words if word.lower() in GAP_MARKS}
    words = [] if marks.issuperset(words) and declared is None else words  # among numbers, `?` is a gap
    code_of = {word: code for code, word in enumerate(words)}
    rows = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
    numbers = np.array([math.nan if isinstance(cell, str) else cell for cell in read]).take(rows)
    codes = np.array(
        [code_of.get(cell, NO_WORD) if isinstance(cell, str) else NO_WORD for cell in read]
    ).take(rows)
    return Column.of(numbers, codes, words, declared=declared)


def _cell(cell: Any, name: str) -> float | str:
    """A number, a word, or NaN for a gap."""
    if isinstance(cell, bool | np.bool_):
        return str(cell)
    if isinstance(cell, str):
        word = strings.tidy(cell)
        number = numerals.to_number(word) if word else math.nan
        return word if number is None else number
    if isinstance(cell, complex | np.complexfloating):
        raise PerceptronError(f"Complex data not supported: column {name} of X holds {cell}.")
    if isinstance(cell, Number):
        return float(cell) if cell != cell or abs(cell) < 1e308 else math.inf  # type: ignore[arg-type]
    if cell is None or repr(cell) in ("<NA>", "NaT"):
        return math.nan
    raise WrongType(
        f"Column {name} of X holds a {type(cell).__name__}: each argument must be a string or a real number."
    )


def _check_words(columns: list[Column], kinds: list[str], names: Sequence[str]) -> None:
    for column, kind, name in zip(columns, kinds, names, strict=True):
        if column.declared == DATE:
            raise WrongType(f"Column {name} of X holds dates or times. Turn them into numbers, or drop it.")
        if words := encoding.strays(column, kind):
            raise PerceptronError(
                f"Column {name} of X holds numbers, but also {words[0]!r}. "
                "Put None for a gap, or make the column categorical."
            )
