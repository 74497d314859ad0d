"""Numbers and names as people type them."""

import re
import unicodedata

from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError

_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑、", "----,")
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


def number(text: str) -> float:
    value = to_number(text)
    if value is None:
        raise PerceptronError(f"`{text}` is not a number." if text else "A number is missing.")
    if abs(value) > MAX_MAGNITUDE:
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
