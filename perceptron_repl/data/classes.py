"""The names of classes and of a category's values: which spellings are alike, and which class is positive."""

import re
from collections.abc import Sequence
from functools import lru_cache

from perceptron_repl.data import numerals, strings
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import listing


def identity(name: str) -> float | str:
    """Return what all spellings that may mean one value share, such as `0117` and `117`, or `K` and `k`."""
    value = numerals.to_number(name)
    return strings.key(name).rstrip(".") if value is None else value


def is_code(name: str) -> bool:
    """Say whether case or a zero may be all that tells this name from another."""
    return (len(name) <= 2 and name.lower() != "no") or any(map(str.isdigit, name))


def without_zero_fraction(name: str) -> str:
    return name.partition(".")[0] if re.fullmatch(r"[-+]?\d+\.0*", name) else name


def standard_spelling(name: str) -> str:
    """Return what the spellings that surely mean one value share.

    >>> [standard_spelling(name) for name in ("Cat.", "+1.0", "K", "0117", "3.10")]
    ['cat', '1', 'K', '0117', '3.10']
    """
    name = without_zero_fraction(name.rstrip(".") or name)
    if name.startswith("+") and numerals.to_number(name) is not None:
        return name[1:]
    return name if is_code(name) else strings.key(name)


class Finder:
    """Finds a name's place among some names: by its own spelling, or else by the nearest other.

    >>> list(map(Finder(["01", "1", "male"]).find, ["01", "1.0", "MALE", "other"]))
    [0, 1, 2, None]
    """

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.places: dict[object, dict[object, int]] = {}  # for each way to compare, made when first needed

    def find(self, name: str) -> int | None:
        for key in (str, standard_spelling, identity):
            if key not in self.places:
                self.places[key] = {key(each): place for place, each in reversed(list(enumerate(self.names)))}
            if (place := self.places[key].get(key(name))) is not None:
                return place
        return None


def find(name: str, classes: Sequence[str]) -> int | None:
    return Finder(classes).find(name)


def require(name: str, classes: Sequence[str]) -> int:
    code = find(name, classes)
    if code is None:
        raise PerceptronError(f"There is no class `{name}`. The classes are {listing(classes, 12)}.")
    return code


@lru_cache(maxsize=4)
def in_order(classes: tuple[str, ...]) -> tuple[str, ...]:
    """Sort numbers by value, and then words in any letter case.

    >>> in_order(("b", "10", "A", "9"))
    ('9', '10', 'A', 'b')
    """
    return tuple(sorted(classes, key=lambda name: (isinstance(key := identity(name), str), key, name)))


def sides_around(name: str) -> tuple[str, str] | None:
    """Return the negative and the positive class, if the name of a lone class says which of them it is."""
    sides: dict[float | str, tuple[str, str]] = {1: ("-1", name), 0: (name, "1"), -1: (name, "+1")}
    return sides.get(identity(name))


def default_positive(classes: Sequence[str]) -> int | None:
    """Of two classes, pick the larger number or the text that sorts last. Of more, none is positive."""
    if len(classes) != 2:
        return 0 if len(classes) == 1 else None
    if set(classes) == {"+", "-"}:
        return classes.index("+")
    first, second = map(identity, classes)
    if isinstance(first, float) and isinstance(second, float):
        return int((second, classes[1]) > (first, classes[0]))
    return int((str(second), classes[1]) > (str(first), classes[0]))
