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


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A "did you mean" for a typo; failing that, `otherwise` or the choices."""
    import difflib

    choices = list(choices)
    if close := difflib.get_close_matches(word, choices, n=1, cutoff=0.73):
        return f"Did you mean `{close[0]}`?"
    return otherwise or f"Choose from {listing(choices, 12)}."
