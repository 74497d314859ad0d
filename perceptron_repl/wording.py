"""Counts, lists and hints, as messages word them."""

from collections.abc import Iterable


def listing(items: Iterable[object], most: int = 8) -> str:
    """
    >>> listing(range(1, 6), most=3)
    '1, 2, 3 and 2 more'
    """
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that the word may be a typo for."""
    import difflib

    return next(iter(difflib.get_close_matches(word, list(choices), n=1, cutoff=0.73)), None)


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Return a "did you mean" for a typo; failing that, `otherwise` or the choices."""
    choices = list(choices)
    if close := nearest(word, choices):
        return f"Did you mean `{close}`?"
    return otherwise or f"Choose from {listing(choices, 12)}."
