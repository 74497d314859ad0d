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
_GROUPED = {mark: rf"[-+]?[1-9]\d{{0,2}}([{other}'’ ]\d{{3}})+([{mark}]\d*)?" for mark, other in (".,", ",.")}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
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
    has_thousands: bool = False  # only ever on the user's word
    gap_marks: frozenset[str] = GAP_MARKS  # in lower case

    def number(self, word: str) -> float:
        """NaN if it is none, or could be misread.

        >>> Notation(",").number("1.200,5"), Notation(",", has_thousands=True).number("1.200,5")
        (nan, 1200.5)
        """
        if word[:1].isalpha():
            return math.nan
        word = numerals.plain(word)
        if self.has_thousands and re.fullmatch(_GROUPED[self.decimal], word):
            word = re.sub(rf"[^-\d{self.decimal}]", "", word)
        if self.decimal == "," and "." in word:
            return math.nan
        value = numerals.to_number(word.replace(self.decimal, "."))
        return value if value is not None and abs(value) <= MAX_MAGNITUDE else math.nan


@lru_cache(maxsize=1 << 12)  # a file's first lines are looked at many times over
def is_number_like(text: str) -> bool:
    text = numerals.plain(text)
    if text[:1].isalpha():
        return False
    if numerals.to_number(text.replace(",", ".")) is not None:
        return True
    return bool(re.fullmatch(_NUMBER_LIKE, text)) and not is_date(text)


def is_word(text: str) -> bool:
    return text.strip().lower() not in GAP_MARKS and not is_number_like(text)


def is_date(text: str) -> bool:
    """
    >>> [is_date(text) for text in ("2024-03-01 10:30", "1/3/24", "3 March 2024", "10-19", "may")]
    [True, True, True, False, False]
    """
    return any(map(str.isdigit, text)) and bool(re.match(_DATE, text))


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run it, but for any apostrophes before it."""
    text = numerals.plain(text.lstrip("'"))
    return text.startswith(("=", "+", "-", "@")) and numerals.to_number(text) is None


def cleaned(text: str) -> str:
    """Tidy, and without the apostrophe that an export puts before a formula."""
    word = strings.tidy(text)
    return word[1:] if word.startswith("'") and is_formula(word) else word


def all_cleaned(texts: list[str]) -> list[str]:
    """One look at them all mostly shows that there is nothing to clean."""
    joined = "|".join(["", *texts, ""])
    is_clean = (
        joined.isascii()
        and joined.isprintable()
        and not any(each in joined for each in ("  ", "| ", " |", "|'"))
    )
    return texts if is_clean else list(map(cleaned, texts))
