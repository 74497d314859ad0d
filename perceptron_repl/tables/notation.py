"""What the text of one cell can be: a number, a word, or a mark for a gap."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from perceptron_repl.data import numerals, strings
from perceptron_repl.data.features import GAP_MARKS
from perceptron_repl.data.limits import MAX_MAGNITUDE

# These are compiled when first used, which a small, clean file never does.
# Meant as a number, but not safe to read as one: 1,234  (12)  12-  5%  $3
_NUMBER_LIKE = r"[-+(]?[$€£¥]? ?-?\d+([,.'’ ]\d{2,3})*([.,]\d+)?([eE][-+]?\d+)? ?[-%$€£)]?"
# Among numbers these are gaps too: dots, dashes, a spreadsheet's errors, and a few words.
_GAP_AMONG_NUMBERS = r"(?i)[-–—._*?#]+|#[a-z/0]+[!?]|none|nil|missing|unknown|n\.[ad]\.?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DATES = (
    r"\d{4}[-/.年]\d\d?[-/.月]\d",  # 2024-03-01
    r"\d\d?[-/.]\d\d?[-/.]\d\d",  # 1/3/24
    r"(19|20)\d\d[-/][01]\d$",  # 2024-03
    r"\d{8}T\d",  # 20240301T1030
    rf"\d\d?[-/ ]?{_MONTH}[-/ ,]*\d\d",  # 1 March 2024
    rf"{_MONTH}[-/ ]\d\d?,?[-/ ]?\d",  # March 1, 2024
    r"\d\d?:\d\d(:\d\d.*| ?[ap]m)?$",  # 10:30
)
_DATE = rf"(?i)([a-z]{{3,9}},? )?({'|'.join(_DATES)})"  # perhaps after a weekday


class Notation(NamedTuple):
    """How a file writes numbers and gaps."""

    decimal: str = "."
    has_thousands: bool = False
    gap_marks: frozenset[str] = GAP_MARKS  # in lower case

    def number(self, word: str) -> float:
        """Read a number, or return NaN if it is none or could be misread."""
        value = numerals.to_number(word, self.decimal, self.has_thousands)
        return value if value is not None and abs(value) <= MAX_MAGNITUDE else math.nan

    @property
    def gap_numbers(self) -> list[float]:
        """Return the gap marks that are numbers, such as -999."""
        return [value for value in map(self.number, self.gap_marks) if not math.isnan(value)]

    def is_gap_among_numbers(self, word: str) -> bool:
        """Say whether a word is a gap in a column of numbers. With marks of the user's own, none is."""
        return self.gap_marks == GAP_MARKS and bool(re.fullmatch(_GAP_AMONG_NUMBERS, word))


@lru_cache(maxsize=1 << 12)  # a file's first lines are looked at many times over
def is_number_like(text: str) -> bool:
    """Say whether the text is meant as a number, though it may not be safe to read as one."""
    text = numerals.plain(text)
    if text[:1].isalpha():
        return False
    if numerals.to_number(text.replace(",", ".")) is not None:
        return True
    return bool(re.fullmatch(_NUMBER_LIKE, text)) and not is_date(text)


def is_word(text: str) -> bool:
    return text.strip().lower() not in GAP_MARKS and not is_number_like(text)


def is_date(text: str) -> bool:
    """Say whether the text starts with a date or a time.

    >>> [is_date(text) for text in ("2024-03-01 10:30", "1/3/24", "3 March 2024", "10-19", "may")]
    [True, True, True, False, False]
    """
    return any(map(str.isdigit, text)) and bool(re.match(_DATE, text))


def date_fields(text: str) -> list[int]:
    """Return the first six numbers of a date and time as they are written, with a month's name as its number.

    >>> date_fields("3 March 2024 10:30")
    [3, 3, 2024, 10, 30, 0]
    """
    parts = re.finditer(rf"\d{{1,9}}|{_MONTH}", text.lower())
    return [*(_MONTHS.index(part[1]) + 1 if part[1] else int(part[0]) for part in parts), *[0] * 6][:6]


def is_formula(text: str) -> bool:
    """Say whether a spreadsheet would run the text, but for any apostrophes before it."""
    text = numerals.plain(text.lstrip("'"))
    return text.startswith(("=", "+", "-", "@")) and numerals.to_number(text) is None


def cleaned(text: str) -> str:
    """Return the text tidied, and without the apostrophe that an export puts before a formula."""
    # A long text is split into words later, so there the spaces do not matter.
    is_clean = text.isprintable() and (len(text) > 60 or (text.isascii() and "  " not in text))
    word = text.strip() if is_clean else strings.tidy(text)
    return word[1:] if word.startswith("'") and is_formula(word) else word
