"""Many cells at once, as spans of bytes, so that NumPy does the work that a loop over cells would."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from perceptron_repl.data import numerals
from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.data.limits import MAX_MAGNITUDE

Bytes: TypeAlias = NDArray[np.uint8]

NEWLINE, SPACE = b"\n "
_SHORT = 16  # a float holds the digits of so short a number exactly
_LONG = 64  # longer cells are looked at one by one
_BYTE_MASKS = np.array([256**count - 1 for count in range(9)], "<u8")
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_SHORT)])
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits well spread


def as_bytes(text: bytes) -> Bytes:
    """Return the bytes with room after their end, so that a read of a fixed size never runs out."""
    return np.frombuffer(text + bytes(_LONG), np.uint8)


class Cells(NamedTuple):
    """Each cell is a span of `data`. `starts` and `sizes` hold a list of cells, or rows of them."""

    data: Bytes  # UTF-8, from `as_bytes`
    starts: Ints
    sizes: Ints

    @classmethod
    def ending_at(cls, data: Bytes, ends: Ints) -> "Cells":
        """Make the cells that end at these places, where one byte parts each from the next."""
        starts = np.concatenate([[0], ends + 1])[:-1]
        return cls(data, starts, ends - starts)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        texts = [*texts, ""]
        if (lines := "\n".join(texts)).count("\n") >= len(texts):
            lines = "\n".join(text.replace("\n", " ") for text in texts)
        data = as_bytes(lines.encode(errors="replace"))
        return cls.ending_at(data, np.flatnonzero(data == NEWLINE))

    def pick(self, which: Any) -> "Cells":
        return Cells(self.data, self.starts[which], self.sizes[which])

    def shaped(self, *shape: int) -> "Cells":
        return Cells(self.data, self.starts.reshape(shape), self.sizes.reshape(shape))

    def compact(self) -> "Cells":
        """Return the same cells in less memory, to be kept."""
        sizes = self.sizes.astype(np.min_scalar_type(self.sizes.max(initial=0)))
        return Cells(self.data, self.starts.astype(np.int32), sizes)

    def stripped(self) -> "Cells":
        """Return the cells without the spaces that line them up."""
        starts, sizes = self.starts, self.sizes
        for _ in range(_LONG):
            leads = (self.data.take(starts) == SPACE) & (sizes > 0)
            trails = (self.data.take(starts + sizes - 1) == SPACE) & (sizes > leads)
            if not (leads.any() or trails.any()):
                break
            starts, sizes = starts + leads, sizes - leads - trails
        return Cells(self.data, starts, sizes)

    def texts(self) -> list[str]:
        """Return a string for each cell of a list or, of rows, for each row with commas between its cells."""
        sizes = self.sizes.ravel().astype(np.intp) + 1
        ends = np.cumsum(sizes)
        places = np.repeat(self.starts.ravel() - (ends - sizes), sizes)
        places += np.arange(len(places))
        lines = self.data.take(places)
        cells_in_line = self.sizes.shape[1] if self.sizes.ndim > 1 else 1
        lines[ends - 1] = ord(",")
        lines[ends[cells_in_line - 1 :: cells_in_line] - 1] = NEWLINE
        return lines.tobytes().decode().split("\n")[:-1]

    def _packed(self, count: int) -> NDArray[np.uint64]:
        """Return a column for each cell: its bytes in `count` 64-bit integers, with zeros past its end."""
        from_each_byte: Any = np.ndarray(len(self.data) - 7, "<u8", self.data.data, strides=(1,))
        offsets = 8 * np.arange(count)[:, None]
        packed: NDArray[np.uint64] = from_each_byte[self.starts + offsets]
        packed &= _BYTE_MASKS.take(self.sizes - offsets, mode="clip")
        return packed

    def _packed_size(self, most_bytes: int) -> int:
        return (min(int(self.sizes.max(initial=1)), most_bytes) + 7) // 8

    def numbers(self, decimal: str) -> tuple[Floats, Bytes]:
        """Return each cell's value, or NaN if it is no plainly written number, and its form for `spell`."""
        if (is_short := self.sizes <= _SHORT).all():
            values, forms = self._short_numbers(ord(decimal))
        else:
            values, forms = np.full(len(is_short), np.nan), np.zeros(len(is_short), np.uint8)
            values[is_short], forms[is_short] = self.pick(is_short)._short_numbers(ord(decimal))
        rest = np.flatnonzero(np.isnan(values) & (self.sizes > 2) & (self.sizes <= _LONG))
        if len(rest):
            values[rest] = self.pick(rest)._long_numbers(decimal)
        return values, forms

    def _short_numbers(self, mark: int) -> tuple[Floats, Bytes]:
        """Read the likes of -12.75 as a whole number over a power of ten, both of which are exact."""
        count = self._packed_size(_SHORT)
        by_cell = self._packed(count).view(np.uint8).reshape(count, -1, 8)
        letters = by_cell.transpose(0, 2, 1).copy().reshape(8 * count, -1)  # a row for each position
        digits = letters - ord("0")
        is_digit, is_mark = (digits < 10).view(np.uint8), (letters == mark).view(np.uint8)
        is_negative, has_plus = letters[0] == ord("-"), letters[0] == ord("+")
        digit_count, mark_count = is_digit.sum(0, np.uint8), is_mark.sum(0, np.uint8)
        known = digit_count + mark_count + (is_negative | has_plus)
        is_number = (known == self.sizes) & (digit_count > 0) & (mark_count < 2)

        past_mark = (is_mark * np.arange(1, len(letters) + 1, dtype=np.uint8)[:, None]).sum(0, np.uint8)
        decimals = (known - past_mark) * mark_count
        whole = _joined_digits(digits * is_digit, 1 + 9 * is_digit)
        values: Floats = whole / _POWERS_OF_TEN.take(decimals, mode="clip")
        values *= 1 - 2 * is_negative.view(np.int8)
        values[~is_number] = np.nan
        width = digit_count - decimals
        prefix = width * ((letters[0] == ord("0")) & (width > 1)) + has_plus
        return values, (prefix * np.uint8(16) + decimals) * is_number

    def _long_numbers(self, decimal: str) -> Floats:
        """Read the numbers with many digits or an exponent."""
        letters = self._packed(self._packed_size(_LONG)).T.copy().view(np.uint8)
        plain = np.full(256, ord("x"), np.uint8)  # no number holds an x
        plain[list(f"\0-+eE0123456789{decimal}".encode())] = list(b" -+eE0123456789.")
        texts = np.frombuffer(letters.tobytes().translate(plain.tobytes()), f"S{letters.shape[1]}")
        values, may_be_number = np.full(len(texts), np.nan), np.strings.find(texts, b"x") < 0
        with suppress(ValueError), np.errstate(all="ignore"):  # a date, say: then all are read one by one
            values[may_be_number] = texts[may_be_number].astype(float)
        return np.where(np.abs(values) <= MAX_MAGNITUDE, values, np.nan)

    def duplicates(self) -> Ints:
        """Give each cell the place of one with the same text. Nearly always, equal cells get the same."""
        packed, places = self._packed(self._packed_size(_LONG)), np.arange(len(self.starts))
        hashes = np.zeros(len(places), np.uint64)
        for part in packed:
            hashes = (hashes ^ (hashes >> 29) ^ part) * _HASH_MULTIPLIER
        slots = (hashes >> 48).view(np.int64)
        last_in_slot = np.empty(1 << 16, np.intp)
        last_in_slot[slots] = places
        duplicates = last_in_slot.take(slots)
        is_same = (packed == packed.take(duplicates, 1)).all(0) & (self.sizes == self.sizes.take(duplicates))
        return np.where(is_same & (self.sizes <= _LONG), duplicates, places)


def spell(value: float, form: int) -> str:
    """Write a number as its cell did.

    A form's low four bits count the decimals. The high four are 1 for a plus, or a width that zeros pad to.

    >>> [spell(*each) for each in zip(*Cells.of(["007", "3.10", "+1", "1e2"]).numbers("."))]
    ['007', '3.10', '+1', '100']
    """
    prefix, decimals = divmod(int(form), 16)
    if not form:
        return numerals.exact(value)
    whole, point, fraction = f"{value + 0.0:.{decimals}f}".partition(".")
    return ("+" + whole if prefix == 1 else whole.zfill(prefix)) + point + fraction


def _joined_digits(digits: Any, scales: Any) -> Any:
    """Join neighbouring rows of digits until one is left. A place that holds no digit has a scale of 1."""
    for kind in (np.uint8, np.uint16, np.uint32, np.uint64):  # the narrower, the faster
        if len(digits) > 1:
            later_scales = scales[1::2].astype(kind)
            digits, scales = digits[::2] * later_scales + digits[1::2], scales[::2] * later_scales
    return digits[0]


def squeezed(text: bytes) -> bytes:
    r"""Return the text with one space between words, and none at the ends of a line.

    >>> squeezed(b" 1 \t 2\n  3   4 \n")
    b'1 2\n3 4\n'
    """
    data = np.frombuffer(b"\n" + text.replace(b"\t", b" "), np.uint8)
    data = data[1:][(data[1:] != SPACE) | (data[:-1] > SPACE)]
    is_trailing = (data[:-1] == SPACE) & (data[1:] == NEWLINE)
    return bytes(data[:-1][~is_trailing]) + b"\n"


def regular_rows(text: bytes, delimiter: str, width: int, quote: str = '"') -> Cells | None:
    """Split all lines at once, if each is a row of `width` cells with quotes only around whole cells."""
    if not delimiter.isascii():
        return None
    data = as_bytes(squeezed(text) if delimiter == " " else text)
    is_line_end = data == NEWLINE
    is_end = is_line_end | (data == ord(delimiter))
    if quote.encode() not in text:
        ends: Ints = np.flatnonzero(is_end)
    elif unquoted := _without_quotes(data, is_end, ord(quote)):
        data, ends = unquoted
    else:
        return None
    rows = np.count_nonzero(is_line_end)
    if len(ends) != rows * width or (data.take(ends[width - 1 :: width]) != NEWLINE).any():
        return None
    cells = Cells.ending_at(data, ends)
    return (cells.stripped() if b" " in text and delimiter != " " else cells).shaped(-1, width)


def _without_quotes(data: Bytes, is_end: Mask, quote: int) -> tuple[Bytes, Ints] | None:
    """Return the bytes without their quotes, and the ends of the cells. A doubled quote stays as one."""
    is_kept = data != quote
    is_mark = is_end | ~is_kept
    marks = np.flatnonzero(is_mark)
    is_quote = data.take(marks) == quote
    quotes = marks[is_quote]
    opening, closing = quotes[::2], quotes[1::2]
    open_cells = is_mark.take(opening[opening > 0] - 1).all()
    close_cells = is_mark.take(closing + 1).all()
    if len(quotes) % 2 or not (open_cells and close_cells):
        return None
    is_kept[opening[data.take(opening - 1) == quote]] = True
    is_outside = ~is_quote & (np.cumsum(is_quote) & 1 == 0)
    return data[is_kept], (marks - np.cumsum(~is_kept.take(marks)))[is_outside]
