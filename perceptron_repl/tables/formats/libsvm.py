"""LIBSVM: on each line a label, and then `index:value` for each feature that is not 0."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.features import Feature, SparseNumbers
from perceptron_repl.data.limits import MAX_FEATURES, MAX_TERMS, check_filled_cells, check_size
from perceptron_repl.data.rows import Sparse
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.cells import NEWLINE, SPACE, Cells, as_bytes, squeezed
from perceptron_repl.tables.column import NUMBER, Builder, Column, SparseColumn
from perceptron_repl.tables.kinds import is_better_dense
from perceptron_repl.tables.notation import Notation
from perceptron_repl.tables.options import Request
from perceptron_repl.tables.source import TextStream
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted

_LINE = r"([^\s,;|:]+(\s+|$))?(qid:\d+\s+)?(\d+:[^\s,;:]+(\s+|$))*"


class _Pairs(NamedTuple):
    """Each field has an entry for each `index:value`."""

    rows: Ints
    indexes: Ints
    values: Floats


def recognises(opening: list[str]) -> bool:
    lines = [line for line in (line.partition("#")[0].strip() for line in opening[:50]) if line]
    if not any(":" in line for line in lines):
        return False
    fits = [bool(re.fullmatch(_LINE, line)) for line in lines]
    return fits[0] and 2 * sum(fits) > len(fits)


def read(text: TextStream, request: Request) -> Table:
    """Read the rows. Features past those that a model knows are passed over."""
    notation, options = request.options.notation(), request.options
    labels, blocks, line = Builder(text.most_lines, 1, (), notation), [], 1
    for chunk in text.chunks():
        blocks.append(_read_chunk(chunk, line, labels))
        check_filled_cells(sum(len(block.values) for block in blocks))
        text.report(line := line + chunk.count("\n"))
    rows, indexes, values = map(np.concatenate, zip(*blocks, strict=True))
    lines = labels.lines[: labels.count]
    notes = ["Read as LIBSVM, where a feature that a line leaves out is 0."]
    del blocks

    first, last = int(0 not in indexes), int(indexes.max(initial=0))  # scikit-learn counts from 0
    if request.like:
        known = request.like.encoder.features
        if first < _index_range(known)[0]:
            raise PerceptronError(
                "Its indexes count from 0, but the model's features from 1. Write it from 1."
            )
        first, last = _index_range(known)
        if passed_over := np.count_nonzero(indexes > last):
            notes.append(
                f"Passed over {counted(int(passed_over), 'value')} past index {last}, the model's last."
            )
            rows, indexes, values = (each[indexes <= last] for each in (rows, indexes, values))
        is_dense = not isinstance(known[0], SparseNumbers)
    elif last - first >= MAX_TERMS:
        line = lines[rows[indexes.argmax()]]
        raise PerceptronError(f"Line {line} has an index past the limit of {MAX_TERMS:,}.")
    else:  # only dense features can be chosen one by one, or have gaps
        is_chosen = any((options.features, options.ignore, options.categories, options.text))
        if is_chosen and last - first >= MAX_FEATURES:
            raise PerceptronError(f"Past {MAX_FEATURES:,} features, none can be chosen. Load it whole.")
        is_dense = is_chosen or is_better_dense(len(lines), last + 1 - first, values)

    feature = SparseNumbers.named(last + 1 - first, first)
    matrix = Sparse.of(np.bincount(rows, minlength=len(lines)), indexes - first, values, feature.count)
    if is_dense:
        check_size(len(lines), feature.count)
        columns = [Column.of_numbers(numbers, declared=NUMBER) for numbers in matrix.to_dense().T.copy()]
    elif np.isnan(values).any():
        line = lines[rows[np.isnan(values).argmax()]]
        raise PerceptronError(f"Line {line} has a gap, which sparse rows cannot have.")
    else:
        columns = [SparseColumn.holding(feature, matrix)]
    header = ("label", *(feature.terms if is_dense else [feature.name]))
    columns = [*labels.columns(), *columns]
    return Table(columns, lines, header, notation, (*text.notes, *notes), label=0, is_numbered=True)


def _index_range(features: Sequence[Feature]) -> tuple[int, int]:
    """Return the first and the last index that a model with these features reads."""
    if isinstance(features[0], SparseNumbers):
        return features[0].first, features[0].first + features[0].count - 1
    indexes = [int(each.name[1:]) for each in features if re.fullmatch(r"x\d{1,5}", each.name)]
    last = min(max(indexes), MAX_FEATURES) if len(indexes) == len(features) else len(features)
    return int(0 not in indexes), last


def _read_chunk(chunk: str, first_line: int, labels: Builder) -> _Pairs:
    """Add the chunk's rows to `labels`, and return their pairs."""
    if "#" in chunk or "qid:" in chunk:
        chunk = re.sub(r"#.*|qid:\d+", "", chunk)
    data = as_bytes(squeezed(chunk.encode(errors="replace")))
    ends = np.flatnonzero((data == SPACE) | (data == NEWLINE) | (data == ord(":")))
    parts, endings = Cells.ending_at(data, ends), data.take(ends)
    is_index, ends_line = endings == ord(":"), endings == NEWLINE
    is_value, starts_line = np.roll(is_index, 1), np.roll(ends_line, 1)
    starts_row = starts_line & ~(ends_line & (parts.sizes == 0))
    lines = first_line + np.cumsum(starts_line) - 1

    figures, cells = parts.pick(is_index).numbers(".")[0], parts.pick(is_value)
    is_wrong = ~(is_index | starts_line)
    is_wrong[is_value] = ~(figures >= 0) | (figures % 1 > 0) | is_index[is_value] | (cells.sizes == 0)
    if is_wrong.any():
        raise PerceptronError(
            f"Line {lines[is_wrong][0]} is not LIBSVM's `label index:value ...`. Correct it."
        )
    rows = (np.cumsum(starts_row, dtype=np.int32) - 1 + labels.count)[is_value]
    names = Cells(data, parts.starts, parts.sizes * ~is_index).pick(starts_row)  # a line may lack its label
    labels.add(names.shaped(-1, 1), lines[starts_row])

    indexes = np.minimum(figures, 2**31 - 1).astype(np.int32)
    places = np.sort((rows.astype(np.int64) << 32) + indexes, kind="stable")
    if len(twice := places[1:][np.diff(places) == 0]):
        raise PerceptronError(f"Line {labels.lines[twice[0] >> 32]} gives an index twice. Correct it.")
    return _Pairs(rows, indexes, _values(cells, lines[is_value], indexes, labels.notation))


def _values(cells: Cells, lines: Ints, indexes: Ints, notation: Notation) -> Floats:
    values = cells.numbers(notation.decimal)[0]
    unread = np.flatnonzero(np.isnan(values))
    for at, word in zip(unread, cells.pick(unread).texts(), strict=True):
        values[at] = notation.number(word)
        if np.isnan(values[at]) and word.lower() not in notation.gap_marks:
            raise PerceptronError(f"Line {lines[at]}, column x{indexes[at]}: `{word[:40]}` is not a number.")
    values[np.isin(values, notation.gap_numbers)] = np.nan
    return values
