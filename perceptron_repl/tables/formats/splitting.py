"""Parting many lines into cells at once. Lines that are at all irregular are left to each format's reader."""

import numpy as np

from perceptron_repl.data.arrays import Ints, Mask
from perceptron_repl.tables.cells import NEWLINE, SPACE, Bytes, Cells, as_bytes


def squeezed(text: bytes) -> bytes:
    r"""With one space between words, and none at the ends of a line.

    >>> squeezed(b" 1 \t 2\n  3   4 \n")
    b'1 2\n3 4\n'
    """
    data = np.frombuffer(b"\n" + text.replace(b"\t", b" "), np.uint8)
    data = data[1:][(data[1:] != SPACE) | (data[:-1] > SPACE)]
    is_trailing = (data[:-1] == SPACE) & (data[1:] == NEWLINE)
    return bytes(data[:-1][~is_trailing]) + b"\n"


def regular_rows(text: bytes, delimiter: str, width: int, quote: str = '"') -> Cells | None:
    """None unless each line is one row of `width` cells, with quotes only around whole cells."""
    if not delimiter.isascii():
        return None
    data = as_bytes(squeezed(text) if delimiter == " " else text)
    is_line_end = data == NEWLINE
    is_end = is_line_end | (data == ord(delimiter))
    bare = (
        _without_quotes(data, is_end, ord(quote))
        if quote.encode() in text
        else (data, np.flatnonzero(is_end))
    )
    if bare is None:
        return None
    data, ends = bare
    rows = np.count_nonzero(is_line_end)
    if len(ends) != rows * width or (data.take(ends[width - 1 :: width]) != NEWLINE).any():
        return None
    cells = Cells.ending_at(data, ends)
    return (cells.stripped() if b" " in text and delimiter != " " else cells).shaped(-1, width)


def _without_quotes(data: Bytes, is_end: Mask, quote: int) -> tuple[Bytes, Ints] | None:
    """The bytes, and the ends of cells, once the quotes have done their work. A doubled one stays as one."""
    is_kept = data != quote
    is_mark = is_end | ~is_kept
    marks = np.flatnonzero(is_mark)
    is_quote = data.take(marks) == quote
    quotes = marks[is_quote]
    opening, closing = quotes[::2], quotes[1::2]
    if len(quotes) % 2 or not (
        is_mark.take(opening[opening > 0] - 1).all() and is_mark.take(closing + 1).all()
    ):
        return None
    is_kept[opening[data.take(opening - 1) == quote]] = True
    is_outside = ~is_quote & (np.cumsum(is_quote) & 1 == 0)
    return data[is_kept], (marks - np.cumsum(~is_kept.take(marks)))[is_outside]
