"""Names and words from users: tidied, compared, and made safe to print."""

import re
import unicodedata

_CONTROL_CHARACTER = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL_CHARACTER, lambda found: ascii(found[0])[1:-1], text)


def tidy(text: str) -> str:
    """Return the text on one line, without stray spaces, and safe to print."""
    return printable(unicodedata.normalize("NFC", " ".join(text.strip("\0\ufeff\u200b").split())))


def key(name: str) -> str:
    """Return what two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def quoted(word: str) -> str:
    """Return the word as it must be typed on a command line."""
    if word and not re.search(r"""[\s"']""", word):
        return word
    return f"'{word}'" if '"' in word else f'"{word}"'
