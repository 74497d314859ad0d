"""LIBSVM: on each line a label, and then `index:value` for each feature that is not 0."""

import re
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.limits import MAX_FEATURES, check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.builder import Builder
from perceptron_repl.tables.cells import NEWLINE, SPACE, Cells, as_bytes
from perceptron_repl.tables.column import NUMBER
from perceptron_repl.tables.formats.splitting import squeezed
from perceptron_repl.tables.options import Request
from perceptron_repl.tables.source import Text
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import counted

_LINE = r"([^\s,;|:]+(\s+|$))?(qid:\d+\s+)?(\d+:[^\s,;:]+(\s+|$))*"
_LABEL = -1  # the index that stands for the label


class _Block(NamedTuple):
    values: Cells
    rows: Ints
    indexes: Ints
    lines: Ints


def recognises(opening: list[str]) -> bool:
    lines = [line for line in (line.partition("#")[0].strip() for line in opening[:50]) if line]
    if not any(":" in line for line in lines):
        return False
    fits = [bool(re.fullmatch(_LINE, line)) for line in lines]
    return fits[0] and 2 * sum(fits) > len(fits)


def read(text: Text, request: Request) -> Table:
    """Features past those that a model knows are passed over; else the greatest index sets the width."""
    most = _last_index(request.like.features) if request.like else None
    blocks, line, rows, greatest, passed_over = [], 1, 0, most or 0, 0
    for chunk in text.chunks():
        block = _block(chunk, line)
        if most is not None:
            is_known = block.indexes <= most
            passed_over += int(np.count_nonzero(~is_known))
            block = _Block(
                block.values.pick(is_known), block.rows[is_known], block.indexes[is_known], block.lines
            )
        line, rows = line + chunk.count("\n"), rows + len(block.lines)
        greatest = max(greatest, int(block.indexes.max(initial=0)))
        if greatest > MAX_FEATURES:
            widest = block.lines[block.rows[block.indexes.argmax()]]
            raise PerceptronError(f"Line {widest} has an index past the limit of {MAX_FEATURES:,} features.")
        check_size(rows, greatest)
        blocks.append(block._replace(values=block.values.compact(), indexes=block.indexes.astype(np.int16)))
        text.report(line)

    first = 0 if any((block.indexes == 0).any() for block in blocks) else 1  # scikit-learn counts from 0
    if request.like and "x0" in request.like.features:
        first = 0
    elif request.like and first == 0:
        raise PerceptronError("Its indexes count from 0, but the model's features from 1. Write it from 1.")
    header = ("label", *(f"x{index}" for index in range(first, greatest + 1)))
    builder = Builder(rows, len(header), (), request.options.notation())
    builder.numbers[0] = np.nan  # a line may lack its label
    while blocks:
        values, places, indexes, lines = blocks.pop(0)
        builder.add_sparse(values, places, np.where(indexes == _LABEL, 0, indexes + 1 - first), lines)
        text.report(int(lines[-1]) if len(lines) else line)
    notes = [*text.notes, "Read as LIBSVM, where a feature that a line leaves out is 0."]
    if passed_over:
        notes.append(f"Passed over {counted(passed_over, 'value')} past index {most}, the model's last.")
    columns = builder.columns([None, *[NUMBER] * (len(header) - 1)])
    return Table(columns, builder.lines, header, builder.notation, tuple(notes), label=0, is_numbered=True)


def _last_index(features: tuple[str, ...]) -> int:
    """That a model with these features reads."""
    indexes = [int(name[1:]) for name in features if re.fullmatch(r"x\d{1,5}", name)]
    return min(max(indexes), MAX_FEATURES) if len(indexes) == len(features) else len(features)


def _block(chunk: str, first_line: int) -> _Block:
    if "#" in chunk or "qid:" in chunk:
        chunk = re.sub(r"#.*|qid:\d+", "", chunk)
    data = as_bytes(squeezed(chunk.encode(errors="replace")))
    ends = np.flatnonzero((data == SPACE) | (data == NEWLINE) | (data == ord(":")))
    parts, endings = Cells.ending_at(data, ends), data.take(ends)
    is_index, ends_line = endings == ord(":"), endings == NEWLINE
    is_value, starts_line = np.roll(is_index, 1), np.roll(ends_line, 1)
    is_blank = starts_line & ends_line & (parts.sizes == 0)
    is_label = starts_line & ~is_index & ~is_blank
    lines = first_line + np.cumsum(starts_line) - 1

    indexes = np.full(len(ends), float(_LABEL))
    indexes[is_value] = parts.pick(is_index).numbers(".")
    is_sound = (indexes >= 0) & (indexes == np.floor(indexes)) & ~is_index & (parts.sizes > 0)
    if (is_wrong := np.where(is_value, ~is_sound, ~(is_index | is_label | is_blank))).any():
        raise PerceptronError(
            f"Line {lines[is_wrong][0]} is not LIBSVM's `label index:value ...`. Correct it."
        )
    starts_row, kept = starts_line & ~is_blank, is_value | is_label
    rows = (np.cumsum(starts_row, dtype=np.int32) - 1)[kept]
    block = _Block(parts.pick(kept), rows, np.minimum(indexes[kept], 2**31).astype(int), lines[starts_row])
    places = np.sort((rows.astype(int) << 32) + block.indexes + 1, kind="stable")
    if len(twice := places[1:][np.diff(places) == 0]):
        raise PerceptronError(f"Line {block.lines[twice[0] >> 32]} gives an index twice. Correct it.")
    return block
