"""The screen's size and abilities, and the basics of text on it: numbers, colour, tables."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from perceptron_repl.data.numerals import number

Rgb: TypeAlias = tuple[int, int, int]

# Of the 256 colours, these read on dark and light backgrounds alike.
BLUE, ORANGE, GREEN, RED = 33, 166, 34, 196
FULL_DIGITS = 10  # enough to compare with an answer sheet
PROMPT_LINES = 2  # the prompt and the status bar
_MAY_BE_WIDE = r"[^ -~\xb0-\u02ff\u2190-\u22ff\u2500-\u25fc\u2800-\u28ff]"  # all but letters and plot marks
_COLOUR_CODE = r"\x1b\[[\d;]*m"


class Screen(NamedTuple):
    width: int = 80
    height: int = 24
    colour: bool = False
    ascii: bool = False
    wraps: bool = False  # a terminal would break long lines in mid-word; a file should keep them whole
    encoding: str = "utf-8"
    true_colour: bool = False
    eight_colours: bool = False  # as on the Linux console

    def paint(
        self,
        text: str,
        colour: int | Rgb | None = None,
        bold: bool = False,
        inverse: bool = False,
        paper: int | Rgb | None = None,
    ) -> str:
        """Return the text between escape codes. A colour is one of the 256, or red, green and blue."""
        codes = ["1"] * bold + ["7"] * inverse
        codes += [
            layer + self._code(each) for layer, each in (("3", colour), ("4", paper)) if each is not None
        ]
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if self.colour and codes else text

    def _code(self, colour: int | Rgb) -> str:
        if isinstance(colour, tuple):
            return "8;2;{};{};{}".format(*colour)
        return str(_nearest_of_eight(colour)) if self.eight_colours else f"8;5;{colour}"

    def spell(self, text: str) -> str:
        """Return the text with an escape for each character that the encoding lacks."""
        return text.encode(self.encoding, "backslashreplace").decode(self.encoding)

    def shorten(self, text: str, most: int, ending: str = "~") -> str:
        """Cut the text to so many columns, of which a Chinese character takes two."""
        text = self.spell(text)
        if width(text) <= most:
            return text
        text = text[:most]
        while text and width(text) > most - len(ending):
            text = text[:-1]
        return text + ending

    def wrap(self, *paragraphs: str) -> list[str]:
        if not self.wraps:
            return list(paragraphs)
        # A command in backticks stays on one line, to be copied.
        words = (re.findall(r"^ +\S+|(?:`[^`]*`|\S)+", self.spell(paragraph)) for paragraph in paragraphs)
        return [line for paragraph in words for line in self.fill(paragraph, " ")]

    def fill(self, items: Iterable[str], gap: str) -> list[str]:
        """Join the items into as few lines as the width allows."""
        lines = [""]
        for item in items:
            if lines[-1] and width(lines[-1] + gap + item) > self.width:
                lines.append("")
            lines[-1] += (gap if lines[-1] else "") + item
        return lines

    def height_of(self, lines: Iterable[str]) -> int:
        return sum(max(width(line) - 1, 0) // self.width + 1 for line in lines)

    def table(self, rows: Sequence[Sequence[str]], left: int = 0, keep_last: int = 0) -> list[str]:
        """Align the columns, the first `left` of them to the left. Those that do not fit become dots."""
        columns = [[self.spell(cell) for cell in column] for column in zip(*rows, strict=True)]
        sizes = [max(map(width, column)) for column in columns]
        if keep_last and sum(sizes) + 2 * len(sizes) - 2 > self.width:
            room, shown = self.width - sum(sizes[-keep_last:]) - 2 * keep_last - 3, 0
            while (room := room - sizes[shown] - 2) >= 0:
                shown += 1
            if shown:
                columns[shown:-keep_last], sizes[shown:-keep_last] = [["..."] * len(rows)], [3]
        lines = [
            "  ".join(pad(cell, sizes[place], place < left) for place, cell in enumerate(row)).rstrip()
            for row in zip(*columns, strict=True)
        ]
        return [self.paint(lines[0], bold=True), *lines[1:]]


def _nearest_of_eight(colour: int) -> int:
    if colour >= 232:  # the greys
        return 7 if colour >= 250 else 0
    red, green, blue = ((colour - 16) // place % 6 >= 2 for place in (36, 6, 1))
    return red + 2 * green + 4 * blue


def width(text: str) -> int:
    """Count the terminal cells that the text takes. A Chinese character takes two, an accent none."""
    if "\x1b" in text:
        text = re.sub(_COLOUR_CODE, "", text)
    if text.isascii() or not re.search(_MAY_BE_WIDE, text):  # wcwidth is slow to import
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def pad(text: str, size: int, left: bool = False) -> str:
    spaces = " " * (size - width(text))
    return text + spaces if left else spaces + text


def to_height(lines: list[str], height: int) -> list[str]:
    """Return exactly so many lines, by dropping the last or adding empty ones."""
    return [*lines, *[""] * height][: max(height, 0)]


def vector(values: Iterable[float], most: int = 4, digits: int = 6, fractions: bool = False) -> str:
    values = list(values)
    parts = [number(value, digits, fractions) for value in values[:most]] + ["..."] * (len(values) > most)
    return f"({', '.join(parts)})"


def total(terms: Iterable[tuple[float, str]], digits: int = 6, fractions: bool = False) -> str:
    """Write out a sum of terms, each a number and what follows it.

    >>> total([(-2, "*x1"), (-0.5, "*x2"), (3, "")])
    '-2*x1 - 0.5*x2 + 3'
    """
    text = ""
    for size, name in terms:
        text += f" {'-' if size < 0 else '+'} {number(abs(size), digits, fractions)}{name}"
    return text[3:] if text[1] == "+" else "-" + text[3:]


def percent(share: float) -> str:
    """Write a share as a percentage, which is never rounded up to 100%."""
    return f"{min(share, 0.999) if share < 1 else 1:.1%}"
