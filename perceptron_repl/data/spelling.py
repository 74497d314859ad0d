"""Numbers and names as people type them."""

import re
import unicodedata
from decimal import Decimal

from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError

_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑、", "----,")
_LARGEST_DENOMINATOR = 100_000
_STEERS_TERMINAL = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def plain(text: str) -> str:
    """Turn full-width and typographic signs into those of a keyboard."""
    return text.strip() if text.isascii() else text.translate(_PLAIN).strip()


def to_number(text: str) -> float | None:
    """Stricter than `float`, which takes `nan`, `inf` and `1_0`."""
    text = text if text.isascii() else plain(text)
    try:
        value = float(text)
    except ValueError:
        return None
    return None if "_" in text or "n" in text or "N" in text else value


class Ratio(float):
    """A number that was typed as a fraction, so that what comes of it is shown as fractions too."""


def _fraction(text: str) -> Ratio | None:
    top, _, bottom = plain(text).partition("/")
    over, under = to_number(top), to_number(bottom)
    if over is None or under is None:
        return None
    if not under:
        raise PerceptronError(f"`{text}` divides by 0.")
    (a, b), (c, d) = (ratio(part) or (part, 1) for part in (over, under))
    return Ratio(a * d / (b * c))  # rounded once, so that 0.1/0.3 is 1/3


def ratio(value: float) -> tuple[int, int] | None:
    """The short decimal or the simple fraction that a float stands for, if there is one.

    >>> ratio(0.25), ratio(-5 / 9), ratio(0.3333333333), ratio(2**0.5)
    ((1, 4), (-5, 9), (3333333333, 10000000000), None)
    """
    if not abs(value) <= MAX_MAGNITUDE:
        return None
    if value % 1 == 0 or float(f"{value:.14g}") == value:
        return Decimal(repr(float(value))).as_integer_ratio()
    # Euclid's algorithm gives ever better fractions.
    (rest, divisor), (top, last_top), (bottom, last_bottom) = value.as_integer_ratio(), (1, 0), (0, 1)
    while divisor and bottom <= _LARGEST_DENOMINATOR:
        whole, (rest, divisor) = rest // divisor, (divisor, rest % divisor)
        top, last_top, bottom, last_bottom = whole * top + last_top, top, whole * bottom + last_bottom, bottom
        if top / bottom == value and bottom <= _LARGEST_DENOMINATOR:
            return top, bottom
    return None


def number(text: str) -> float:
    """As typed, so it may be a fraction."""
    value = _fraction(text) if "/" in plain(text) else to_number(text)
    if value is None:
        raise PerceptronError(f"`{text}` is not a number." if text else "A number is missing.")
    if not abs(value) <= MAX_MAGNITUDE:
        raise PerceptronError(f"`{text}` is past the limit of {MAX_MAGNITUDE:g}.")
    return value


def whole_number(text: str) -> int:
    value = number(text)
    if value < 0 or not value.is_integer():
        raise PerceptronError(f"`{text}` is not a whole number from 0 up.")
    # Digits are read exactly: a long seed has more of them than a float holds.
    return int(text) if text.isdecimal() and len(text) <= 100 else int(value)


def numbers(text: str) -> tuple[float, ...]:
    """
    >>> numbers("(2, 5)"), numbers("2 5"), numbers("1,5; 2,5")
    ((2.0, 5.0), (2.0, 5.0), (1.5, 2.5))
    """
    text = plain(text)
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1]
    if ";" in text:
        parts = text.rstrip("; ").replace(",", ".").split(";")
    else:
        parts = text.split("," if "," in text else None)
    return tuple(number(part.strip()) for part in parts)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def as_fraction(value: float) -> str | None:
    """
    >>> as_fraction(-5 / 9), as_fraction(0.5), as_fraction(2.0), as_fraction(0.1234567)
    ('-5/9', '1/2', None, None)
    """
    top, bottom = ratio(float(value)) or (0, 1)
    return f"{top}/{bottom}" if 1 < bottom <= _LARGEST_DENOMINATOR else None


def as_typed(value: float) -> str:
    return (isinstance(value, Ratio) and as_fraction(value)) or exact(value)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    if text.isprintable():
        return text
    return re.sub(_STEERS_TERMINAL, lambda found: ascii(found[0])[1:-1], text)


def tidy(text: str) -> str:
    """A name on one line, without stray spaces, safe to print."""
    return printable(unicodedata.normalize("NFC", " ".join(text.strip("\0\ufeff\u200b").split())))


def key(name: str) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def quoted(word: str) -> str:
    """`word` as it must be typed on a command line."""
    if word and not re.search(r"""[\s"']""", word):
        return word
    return f"'{word}'" if '"' in word else f'"{word}"'
