"""What one cell holds: a number, a word or nothing.

Each cell becomes one float, so that a whole table is one array. A missing value is NaN,
and the k-th distinct word is k * WORD, far above any number that data may hold.
"""

import math
import re

from perceptron_repl.data import spelling
from perceptron_repl.data.limits import MAX_MAGNITUDE

WORD = 2.0**400
MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
# Meant as a number, but not safe to read as one: 1,234  (12)  12-  5%  $3
_NUMBER_LIKE = re.compile(r"[-+(]?[$€£¥]? ?-?\d+([,.' ]\d{3})*([.,]\d+)?([eE][-+]?\d+)? ?[-%$€£)]?")


class Cells(dict[str, float]):
    """Look up a cell's text to get its float."""

    def __init__(self, decimal_comma: bool) -> None:
        self.decimal_comma = decimal_comma
        self.words: list[str] = []

    def __missing__(self, text: str) -> float:
        if not (self.decimal_comma and "." in text):  # there, a point may be a thousands mark
            value = spelling.to_number(text.replace(",", ".") if self.decimal_comma else text)
            if value is not None and abs(value) <= MAX_MAGNITUDE:
                return value
        word = spelling.tidy(text)
        if word != text:
            self[text] = self[word]
        elif word.lower() in MISSING:
            self[text] = math.nan
        else:
            self.words.append(word)
            self[text] = len(self.words) * WORD
        return self[text]

    def text(self, value: float) -> str:
        return self.words[int(value / WORD) - 1] if value >= WORD else spelling.exact(value)


def is_number_like(text: str) -> bool:
    text = spelling.plain(text)
    return spelling.to_number(text.replace(",", ".")) is not None or bool(_NUMBER_LIKE.fullmatch(text))


def is_word(text: str) -> bool:
    return text.strip().lower() not in MISSING and not is_number_like(text)
