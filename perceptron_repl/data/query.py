"""A row as it is typed: `2,5`, `male,22,7.25` or `age=22, sex=male`."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perceptron_repl.data import numerals, strings
from perceptron_repl.data.encoder import FLAG_WORDS, GAP_MARKS, MISSING, UNSEEN, Encoder
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import counted, listing, suggestion

_COMMAS, _SEMICOLONS, _EQUALS = ",，、", ";；", "=＝"
_QUOTED = r""""[^"]*"|(?<![^\s,;=(\[])'[^']*'"""  # an apostrophe inside a word opens nothing
_MOST_IN_EXAMPLE = 6


class Query(NamedTuple):
    point: tuple[float, ...]  # as a row of `Dataset.x`
    notes: tuple[str, ...] = ()  # on what was filled in, or not seen in training


def read(text: str, encoder: Encoder) -> Query:
    """
    >>> encoder = Encoder(("age", "sex"), {1: ("female", "male")})
    >>> read("22, Male", encoder).point, read("sex=female, age=1.5", encoder).point
    ((22.0, 1.0), (1.5, 0.0))
    """
    parts = _parts(text, encoder)
    given = _by_name(parts, encoder) if _is_named(parts[0], encoder) else _by_position(parts, encoder)
    point, gaps, notes = [], [], []
    for feature in range(len(encoder.features)):
        word = given.get(feature, "")
        if _is_gap(word, feature, encoder):
            gaps.append(feature)
            point.append(encoder.filling(feature) if feature in given else encoder.assumed(feature))
        else:
            point.append(_value(word, feature, encoder))
            if feature in encoder.categories and point[-1] == UNSEEN:
                notes.append(_unseen(word, feature, encoder))
    return Query(tuple(point), (*notes, *_filled(gaps, point, encoder)))


def is_query(text: str, encoder: Encoder) -> bool:
    """Whether a line that starts with a word is meant as a query, and not as a command."""
    if re.search(r"\s--\w", text):
        return False
    parts = _parts(text, encoder)
    first = _unquoted(parts[0])
    if _is_named(parts[0], encoder) or (0 in encoder.flags and first.lower() in FLAG_WORDS):
        return True
    if _is_value(first, encoder):
        return True
    is_list = len(_split(text, _COMMAS + _SEMICOLONS)) > 1
    return is_list and (" " not in first or (0 in encoder.categories and len(parts) == len(encoder.features)))


def show(point: Sequence[float], encoder: Encoder) -> list[str]:
    """Each feature's value as it would be typed."""
    return [_shown(value, feature, encoder) for feature, value in enumerate(point)]


def word_for(value: float, feature: int, encoder: Encoder) -> str:
    """One feature's value, without the quotes that typing it may need."""
    if feature in encoder.categories:
        return "?" if value == UNSEEN else encoder.categories[feature][int(value)]
    return str(bool(value)) if feature in encoder.flags and value in (0, 1) else _number(value)


def example(encoder: Encoder) -> str:
    """A query that this encoder reads: all of a few features, or else the first two by name."""
    numbers = (2, 5, 1, 3, 4, 6)
    words = [
        _shown(0 if feature in encoder.categories or feature in encoder.flags else number, feature, encoder)
        for feature, number in zip(range(len(encoder.features)), numbers, strict=False)
    ]
    if len(encoder.features) <= _MOST_IN_EXAMPLE:
        return ",".join(words)
    if math.isnan(encoder.filling(0)):
        return ",".join(words) + ",..."
    return ", ".join(
        f"{_typed(name)}={word}" for name, word in zip(encoder.features, words[:2], strict=False)
    )


def offers(text: str, encoder: Encoder) -> Iterator[tuple[str, int]]:
    """What Tab can put at the end of `text`, each with the number of characters that it replaces."""
    *before, last = (part.lstrip() for part in _split(text, _COMMAS))
    name, *value = _split(last, _EQUALS, most=1)
    named = {_feature(_split(part, _EQUALS, most=1)[0], encoder) for part in before}
    is_named = bool(before) and _is_named(before[0], encoder)
    if value:
        last, choices = value[0].lstrip(), _choices(_feature(name, encoder), encoder)
    else:
        choices = [] if is_named else _choices(len(before), encoder)
        if is_named or not before:
            choices += [f"{_typed(name)}=" for at, name in enumerate(encoder.features) if at not in named]
    start = last.lstrip("\"'").casefold()
    return ((choice, len(last)) for choice in choices if choice.lstrip("\"'").casefold().startswith(start))


def _split(text: str, marks: str, most: int | None = None) -> list[str]:
    """At each of these marks that stands outside quotes."""
    cuts = [found.start() for found in re.finditer(rf"{_QUOTED}|([{marks}])", text) if found[1]][:most]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _parts(text: str, encoder: Encoder) -> list[str]:
    """Parted by semicolons, which leaves commas free to be decimal marks; else by commas; else by spaces."""
    text = text.strip()
    if numerals.plain(text[:1] + text[-1:]) in ("()", "[]") and not _is_value(text, encoder):
        text = text[1:-1].strip()
    if len(parts := _split(text, _SEMICOLONS)) > 1:
        return [part.strip() for part in (parts if parts[-1] else parts[:-1])]
    if len(parts := _split(text, _COMMAS)) > 1 or _is_named(text, encoder) or _is_value(text, encoder):
        return [part.strip() for part in parts]
    return [part for part in _split(text, r"\s") if part] or [""]


def _is_value(text: str, encoder: Encoder) -> bool:
    return 0 in encoder.categories and encoder.place_of(0, text) != UNSEEN


def _unquoted(word: str) -> str:
    word = word.strip()
    return strings.tidy(word[1:-1] if re.fullmatch(_QUOTED, word) else word)


def _typed(word: str) -> str:
    needs_quotes = re.search(rf"""[{_COMMAS}{_SEMICOLONS}{_EQUALS}"#]|^['(\[]""", word)
    return word if not needs_quotes else f"'{word}'" if '"' in word else f'"{word}"'


def _feature(name: str, encoder: Encoder) -> int | None:
    name = _unquoted(name)
    if name in encoder.features:
        return encoder.features.index(name)
    keys = map(strings.key, encoder.features)
    return next((feature for feature, key in enumerate(keys) if key == strings.key(name)), None)


def _is_named(part: str, encoder: Encoder) -> bool:
    """A value such as `>=3` holds the sign too."""
    name, *value = _split(part, _EQUALS, most=1)
    return bool(value) and any(map(str.isalnum, name)) and not _is_value(part, encoder)


def _by_name(parts: list[str], encoder: Encoder) -> dict[int, str]:
    given: dict[int, str] = {}
    for pair in [each for part in parts if part for each in _pairs(part, encoder)]:
        name, *value = _split(pair, _EQUALS, most=1)
        if not value:
            raise PerceptronError(f'`{pair}` has no name. Name every value, and "quote" one with a comma.')
        if (feature := _feature(name, encoder)) is None:
            name = _unquoted(name)
            raise PerceptronError(f"There is no feature `{name}`. {suggestion(name, encoder.features)}")
        if feature in given:
            raise PerceptronError(f"{encoder.features[feature]} is given twice. Give it once.")
        given[feature] = _unquoted(value[0])
    return given


def _pairs(part: str, encoder: Encoder) -> list[str]:
    """`age=22 sex=male` is two pairs, though names and values may hold spaces."""
    name, *later = _split(part, _EQUALS)
    pairs = [name]
    for place, between in enumerate(later, 1):
        spaces = re.finditer(r"\s+", between.rstrip()) if place < len(later) else ()
        cut = next((gap.end() for gap in spaces if _feature(between[gap.end() :], encoder) is not None), None)
        pairs[-1] += "=" + between[:cut]
        pairs += [] if cut is None else [between[cut:]]
    return pairs


def _by_position(parts: list[str], encoder: Encoder) -> dict[int, str]:
    words = list(map(_unquoted, parts))
    takes_words = bool(encoder.categories or encoder.flags)
    if not (takes_words and any(word.lower() != "nan" and re.search(r"[^\W\deE]", word) for word in words)):
        for word in words:  # among numbers alone, these are more likely slips than gaps
            if word.lower() in ("", "nan"):
                numerals.parse_number(word)
    if len(words) != len(encoder.features):
        expected = counted(len(encoder.features), "value")
        raise PerceptronError(f"Expected {expected} ({listing(encoder.features)}) but got {len(words)}.")
    return dict(enumerate(words))


def _is_gap(word: str, feature: int, encoder: Encoder) -> bool:
    is_value = feature in encoder.categories and encoder.place_of(feature, word) != UNSEEN
    return word.lower() in GAP_MARKS and not is_value


def _value(word: str, feature: int, encoder: Encoder) -> float:
    if feature in encoder.categories:
        return float(encoder.place_of(feature, word))
    if feature in encoder.flags:
        value = FLAG_WORDS.get(word.lower(), numerals.to_number(word))
        if value is None or value not in (0, 1):
            raise PerceptronError(f"{encoder.features[feature]} is True or False, not `{word}`.")
        return value
    try:
        return numerals.parse_number(numerals.plain(word).replace(",", "."))
    except PerceptronError as error:
        raise PerceptronError(f"{encoder.features[feature]}: {error}") from error


def _unseen(word: str, feature: int, encoder: Encoder) -> str:
    values = encoder.categories[feature]
    hint = suggestion(word, values, suggestion(word.lower(), values, f"It saw {listing(values)}."))
    return f"Training did not see {encoder.features[feature]}={word}, so that adds nothing. {hint}"


def _filled(gaps: list[int], point: list[float], encoder: Encoder) -> list[str]:
    if lacking := [encoder.features[feature] for feature in gaps if math.isnan(point[feature])]:
        raise PerceptronError(f"This model fills no gaps, so it needs {listing(lacking)}.")
    unseen = {at for at in encoder.categories if point[at] == UNSEEN}
    pairs = (
        f"{encoder.features[at]}={MISSING if at in unseen else _shown(point[at], at, encoder)}" for at in gaps
    )
    return [f"Filled in: {listing(pairs)}."] if gaps else []


def _shown(value: float, feature: int, encoder: Encoder) -> str:
    return _typed(word_for(value, feature, encoder))


def _number(value: float) -> str:
    return numerals.as_typed(value) if isinstance(value, numerals.Ratio) else f"{value + 0.0:.10g}"


def _choices(feature: int | None, encoder: Encoder) -> list[str]:
    if feature in encoder.flags:
        return ["True", "False"]
    return [] if feature is None else list(map(_typed, encoder.categories.get(feature, ())))
