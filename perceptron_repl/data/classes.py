"""Class names: which spellings mean the same class, and which class is the positive one."""

from collections.abc import Sequence
from functools import lru_cache

from perceptron_repl.data import numerals, strings
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import listing


def identity(name: str) -> float | str:
    """`1`, `1.0` and `+1` are one class, and so are `Cat`, `cat` and `cat.`"""
    value = numerals.to_number(name)
    return strings.key(name).rstrip(".") if value is None else value


def find(name: str, classes: Sequence[str]) -> int | None:
    if name in classes:
        return classes.index(name)
    wanted = identity(name)
    return next((code for code, known in enumerate(classes) if identity(known) == wanted), None)


def require(name: str, classes: Sequence[str]) -> int:
    code = find(name, classes)
    if code is None:
        raise PerceptronError(f"There is no class `{name}`. The classes are {listing(classes, 12)}.")
    return code


@lru_cache(maxsize=4)
def in_order(classes: tuple[str, ...]) -> tuple[str, ...]:
    """Numbers by value, and then words.

    >>> in_order(("b", "10", "A", "9"))
    ('9', '10', 'A', 'b')
    """
    return tuple(sorted(classes, key=lambda name: (isinstance(identity(name), str), identity(name), name)))


def sides_around(name: str) -> tuple[str, str] | None:
    """The negative and the positive class, if the name of a lone class says which of them it is."""
    sides: dict[float | str, tuple[str, str]] = {1: ("-1", name), 0: (name, "1"), -1: (name, "+1")}
    return sides.get(identity(name))


def default_positive(classes: Sequence[str]) -> int | None:
    """Of two, the larger number or the text that sorts last. Of more, none: each is learned."""
    if len(classes) != 2:
        return 0 if len(classes) == 1 else None
    if set(classes) == {"+", "-"}:
        return classes.index("+")
    first, second = map(identity, classes)
    if isinstance(first, float) and isinstance(second, float):
        return int(second > first)
    return int((str(second), classes[1]) > (str(first), classes[0]))
