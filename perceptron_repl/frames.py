"""From what Python hands over (lists, arrays, sparse matrices, data frames) to an encoder and its values.

Cells that are not plain numbers become a table's columns, which are then typed as those of a file are.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time
from itertools import count
from numbers import Number as AnyNumber
from typing import Any

import numpy as np

from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.encoder import Encoder, Values, of_numbers
from perceptron_repl.data.features import GAP_MARKS, Flag, Number, SparseNumbers
from perceptron_repl.data.limits import MAX_MAGNITUDE, check_filled_cells, check_size, check_terms
from perceptron_repl.data.rows import Sparse
from perceptron_repl.data.text import Documents, Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import kinds, roles
from perceptron_repl.tables.column import CATEGORY, DATE, Column, Vocabulary
from perceptron_repl.tables.kinds import Typed
from perceptron_repl.tables.notation import Notation
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import listing


class WrongType(PerceptronError, TypeError):
    """A cell is neither a number nor text."""


def column_names(X: Any) -> tuple[str, ...] | None:
    """Return a data frame's names, unless they are just pandas' 0, 1, 2."""
    names = tuple(map(str, getattr(X, "columns", ())))
    return None if names == tuple(map(str, range(len(names)))) else names


def learn_from(X: Any) -> tuple[Encoder, Values]:
    """Return an unfitted encoder and the values of X. An array of clean numbers passes without a copy."""
    if texts := _texts(X):
        return Encoder((Text("text"),)), texts
    if hasattr(X, "tocsr"):
        matrix = _sparse(X)
        if not kinds.is_better_dense(X.shape[0], matrix.width, matrix.values):
            return Encoder((SparseNumbers.named(matrix.width),)), _sparse_values(matrix)
        X = X.toarray()
    cells, names = _cells(X), column_names(X)
    if not names and (clean := _clean_numbers(cells)):
        return of_numbers(cells.shape[1]), clean
    if names and len(set(names)) < len(names):
        raise PerceptronError("X has two columns of one name. Rename one.")
    table = _table(cells, names or of_numbers(cells.shape[1]).names)
    # Without names, columns can only be matched by position, so all of them stay.
    every = range(table.width)
    found = roles.find_features(table, every, () if names else every, {}, None)[0]
    numbers = [place for place in every if not table[place].words and table[place].declared != DATE]
    if not (found := found or roles.find_features(table, numbers, numbers, {}, None)[0]):
        raise PerceptronError("X holds only names, codes or dates, and nothing to learn from.")
    typed = kinds.for_training(_checked(list(found.values())), None)[0]
    encoder = Encoder(tuple(each.feature for each in typed))
    return encoder, kinds.values_of(typed, encoder)


def recurring_ids(X: Any) -> Ints | None:
    """Return each row's id, if a data frame has a column that gives several rows the same one."""
    heads = [head for head in getattr(X, "columns", ()) if roles.is_id_head(str(head))]
    return (
        roles.recurring_ids(_table(_cells(X[heads]), list(map(str, heads))), range(len(heads)))
        if heads
        else None
    )


def is_dated(X: Any) -> bool:
    """Say whether a data frame has a column of dates or time stamps that is in order."""
    names = column_names(X)
    return names is not None and roles.is_in_time_order(_table(_cells(X[:: len(X) // 500 + 1]), names))


def read_like(X: Any, encoder: Encoder, named: bool) -> Values:
    """Read X for a fitted encoder. If its features were `named`, a frame's columns are matched by name."""
    first, names = encoder.features[0], column_names(X)
    if isinstance(first, Text) and len(encoder.features) == 1 and (texts := _texts(X)):
        return texts
    if isinstance(first, SparseNumbers):
        matrix = _sparse(X)
        _check_width(matrix.width, first.count, encoder)
        return _sparse_values(matrix)
    if hasattr(X, "tocsr"):
        check_size(X.shape[0], X.shape[-1])
        X = X.toarray()
    if names and named and names != encoder.names:
        X = _selected(X, names, encoder.names)
    elif names and sorted(names) == sorted(positions := list(map(str, range(len(names))))):
        X = _selected(X, names, positions)
    cells = _cells(X)
    _check_width(cells.shape[1], len(encoder.features), encoder)
    is_plain = set(map(type, encoder.features)) == {Number}
    if is_plain and (clean := _clean_numbers(cells)):
        return clean
    # A model may have been told that NA is a value.
    known = {value.lower() for values in encoder.categories.values() for value in values}
    columns = _table(cells, encoder.names, Notation(gap_marks=GAP_MARKS - known)).columns
    typed = [kinds.read_as(*pair, Notation()) for pair in zip(encoder.features, columns, strict=True)]
    values = kinds.values_of(_checked(typed), encoder)
    if (lacking := kinds.lacking_rows(values, encoder)).any():
        raise PerceptronError(f"Row {lacking.argmax()} of X has NaN, and this model fills no gaps.")
    return values


def _selected(frame: Any, names: Sequence[str], wanted: Sequence[str]) -> Any:
    """Return the frame's columns of these names, which as in a file may differ in letter case."""
    own = dict(zip(map(strings.key, names), frame.columns, strict=True))
    own.update(zip(names, frame.columns, strict=True))  # an exact name wins
    found = [own.get(name, own.get(strings.key(name))) for name in wanted]
    if missing := [name for name, column in zip(wanted, found, strict=True) if column is None]:
        raise PerceptronError(f"X has no column {listing(missing)}.")
    return frame[found]


def _check_width(width: int, expected: int, encoder: Encoder) -> None:
    if width != expected:
        raise PerceptronError(
            f"X has {width} features, but Perceptron is expecting {expected} features "
            f"as input: {listing(encoder.names)}."
        )


def _check_shape(shape: tuple[int, ...]) -> None:
    """Refuse all but rows and columns, in the words that scikit-learn's checks look for."""
    if len(shape) != 2:
        raise PerceptronError(
            f"X must have rows and columns, like [[2, 5]], but its shape is {shape}. "
            "Reshape your data: X.reshape(1, -1) is one row, and X.reshape(-1, 1) one feature."
        )
    if 0 in shape:
        what = "feature(s)" if shape[0] else "sample(s)"
        raise PerceptronError(f"X has 0 {what} (shape={shape}) while a minimum of 1 is required.")


def _texts(X: Any) -> Values | None:
    """Read a list of strings as one column of text. None and NaN among them are empty."""
    if not (isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1) or hasattr(X, "tocsr"):
        return None
    if not all(isinstance(cell, str) or _is_gap(cell) for cell in X) or all(map(_is_gap, X)):
        return None
    texts = [str(cell) if isinstance(cell, str) else "" for cell in X]
    return Values(np.empty((len(texts), 0)), (Documents.of(texts),))


def _is_gap(cell: Any) -> bool:
    is_nan = isinstance(cell, float) and cell != cell
    return cell is None or is_nan or type(cell).__name__ in ("NAType", "NaTType")


def _sparse(X: Any) -> Sparse:
    """Read a SciPy matrix, or an array of numbers, without importing SciPy."""
    if not hasattr(X, "tocsr"):
        dense = np.asarray(_cells(X), float)
        rows, columns = dense.nonzero()
        return Sparse.of(np.count_nonzero(dense, axis=1), columns, dense[rows, columns], dense.shape[1])
    _check_shape(X.shape)
    check_terms(X.shape[1])
    check_filled_cells(X.nnz)
    if X.dtype.kind == "c":
        raise PerceptronError("Complex data not supported: X must hold real numbers.")
    matrix = X.tocsr(copy=True)  # the caller may change theirs
    matrix.sum_duplicates()
    return Sparse.of(np.diff(matrix.indptr), matrix.indices, matrix.data, X.shape[1])


def _sparse_values(matrix: Sparse) -> Values:
    if not np.abs(matrix.values).max(initial=0) <= MAX_MAGNITUDE:
        raise PerceptronError(f"Sparse X cannot hold NaN, inf or a number past {MAX_MAGNITUDE:g}.")
    return Values(np.empty((len(matrix.sizes), 0)), (matrix,))


def _cells(X: Any) -> Any:
    """Return an array with rows and columns, or a pandas frame whose columns are not all plain numbers."""
    if hasattr(X, "iloc") and X.ndim == 2 and not all(_is_plain(kind, "fiu") for kind in X.dtypes):
        cells = X
    else:
        try:
            cells = X if hasattr(X, "mask") and isinstance(X, np.ndarray) else np.asarray(X)
        except ValueError as error:
            raise PerceptronError("X must be a table whose rows are all of one length.") from error
        if cells.dtype.kind in "US":  # NumPy would spell the numbers beside the words
            cells = cells.astype(str).astype(object) if isinstance(X, np.ndarray) else np.array(X, object)
    _check_shape(cells.shape)
    return cells


def _is_plain(kind: Any, letters: str) -> bool:
    return isinstance(kind, np.dtype) and kind.kind in letters


def _clean_numbers(cells: Any) -> Values | None:
    """Return an array's values if all are finite and within the limit, which their sum of squares shows."""
    if type(cells) is not np.ndarray or cells.dtype.kind not in "fiub":
        return None
    values = Values(cells.astype(float, order="C", copy=False))
    return values if values.length_bound <= MAX_MAGNITUDE else None


def _table(cells: Any, names: Sequence[str], notation: Notation = Notation()) -> Table:  # noqa: B008
    check_size(*cells.shape)
    columns = []
    for place, name in enumerate(names):
        if isinstance(cells, np.ndarray):
            values, gaps = np.asarray(cells[:, place]), getattr(cells[:, place], "mask", np.False_)
        else:
            series = cells.iloc[:, place]
            kind = None if _is_plain(series.dtype, "fiubcmM") else object
            values = series.to_numpy("datetime64[s]" if series.dtype.kind == "M" else kind)
            gaps = series.isna().to_numpy()
        column = _column(values, gaps, name, notation)
        if (is_huge := np.abs(column.numbers) > MAX_MAGNITUDE).any():
            row = is_huge.argmax()
            raise PerceptronError(
                f"X[{row}, {place}] is {column.numbers[row]}. Give numbers up to {MAX_MAGNITUDE:g} in size."
            )
        is_declared = not isinstance(cells, np.ndarray) and series.dtype.name == "category"
        columns.append(replace(column, declared=CATEGORY) if is_declared else column)
    return Table(columns, np.arange(len(cells)), tuple(names), notation, ())


def _column(values: Any, gaps: Any, name: str, notation: Notation) -> Column:
    if values.dtype.kind in "fiumM":
        numbers = np.where(gaps, np.nan, values.astype(float, copy=False))
        return Column.of_numbers(numbers, declared=DATE if values.dtype.kind in "mM" else None)
    cells = (np.where(gaps, np.array(None), values) if gaps.any() else values).tolist()
    try:
        places = dict(zip(dict.fromkeys(cells), count()))
    except TypeError:
        places = {}
    read = [_cell(cell, name) for cell in places or cells]  # a cell that cannot be hashed is refused here
    codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
    vocabulary = Vocabulary([cell if isinstance(cell, str) else "" for cell in read], notation)
    if all(isinstance(cell, str) for cell in read):
        return vocabulary.column(codes)
    numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in read]).take(codes)
    return vocabulary.column(codes, numbers, np.zeros(len(codes), np.uint8))


def _cell(cell: Any, name: str) -> float | str:
    """Return a number, or else the text that a file would hold."""
    if _is_gap(cell):
        return ""
    if isinstance(cell, str | bool | np.bool_ | date | time):
        return str(cell)
    if isinstance(cell, complex | np.complexfloating):
        raise PerceptronError(f"Complex data not supported: column {name} of X holds {cell}.")
    if isinstance(cell, AnyNumber):
        return float(cell) if cell != cell or abs(cell) < 1e308 else np.inf  # type: ignore[arg-type]
    raise WrongType(
        f"Column {name} of X holds a {type(cell).__name__}: each argument must be a string or a real number."
    )


def _checked(typed: list[Typed]) -> list[Typed]:
    for each in typed:
        name = each.feature.name
        if each.column.declared == DATE:
            raise WrongType(f"Column {name} of X holds dates or times. Turn them into numbers, or drop it.")
        if each.has_bad_cells:
            what = "True and False" if isinstance(each.feature, Flag) else "numbers"
            raise PerceptronError(
                f"Column {name} of X holds {what}, but also {each.column.words[0]!r}. "
                "Put None for a gap, or make the column categorical."
            )
    return typed
