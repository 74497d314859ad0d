"""A row as it is typed: `2,5`, `male,22,7.25`, `age=22, sex=male` or `"a sentence"`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perceptron_repl.data import numerals, strings
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.features import FLAG_WORDS, UNSEEN, Category, Cell, Feature, Flag
from perceptron_repl.data.text import Text, split_words
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import counted, listing, suggestion

_COMMAS, _SEMICOLONS, _EQUALS = ",，、", ";；", "=＝"
_QUOTED = r""""[^"]*"|“[^”]*”|(?<![^\s,;=(\[])'[^']*'"""  # an apostrophe inside a word opens nothing
_MOST_IN_EXAMPLE = 6


class Usual(float):
    """A number that was not given, and stands in for the one that is missing."""


class Query(NamedTuple):
    point: tuple[Cell, ...]  # a cell for each feature
    notes: tuple[str, ...] = ()  # on what was filled in, or not seen in training


def read(text: str, encoder: Encoder) -> Query:
    """Read the values, in order or by name, and fill in those that are not given.

    >>> from perceptron_repl.data.features import Number
    >>> encoder = Encoder((Number("age"), Category("sex", ("female", "male"))))
    >>> read("22, Male", encoder).point, read("sex=female, age=1.5", encoder).point
    ((22.0, 'male'), (1.5, 'female'))
    """
    given = _given(text.strip(), encoder)
    point, filled, notes = [], [], []
    for at, feature in enumerate(encoder.features):
        cell = feature.parse(given.get(at, ""))
        if feature.gaps(feature.column_of([cell])).any():
            filled.append(at)
            cell = _filling(at, at in given, encoder)
        elif at in given:
            notes += _unseen(cell, feature)
        point.append(cell)
    if filled and not (encoder.fills_gaps and encoder.typical):
        lacking = listing(encoder.names[at] for at in filled)
        raise PerceptronError(f"This model fills no gaps, so it needs {lacking}.")
    shown = {
        encoder.names[at]: encoder.features[at].show(point[at]) for at in filled if point[at] is not None
    }
    if shown:
        notes.append(f"Filled in: {listing(f'{name}={_typed(value)}' for name, value in shown.items())}.")
    if averaged := [encoder.names[at] for at in filled if point[at] is None]:
        notes.append(f"Taken as average: {listing(averaged, 4)}.")
    return Query(tuple(point), tuple(notes))


def _filling(at: int, is_given: bool, encoder: Encoder) -> Cell:
    """Return what stands in for a value: a gap is filled as in training, and one left out is average."""
    if at not in encoder.dense or not encoder.typical:
        return "" if is_given else None
    is_share = isinstance(encoder.features[at], Flag) and not is_given
    return Usual((encoder.typical.means if is_share else encoder.typical.medians)[encoder.dense[at]])


def _unseen(cell: Cell, feature: Feature) -> list[str]:
    if isinstance(feature, Category) and feature.place_of(cell) == UNSEEN:
        values = feature.values
        hint = suggestion(cell, values, suggestion(cell.lower(), values, f"It saw {listing(values)}."))
        return [f"Training did not see {feature.name}={cell}, so that adds nothing. {hint}"]
    if isinstance(feature, Text) and set(split_words([cell])[0]).isdisjoint(feature.words):
        return [f"Training saw none of the words in {feature.name}, so they add nothing."]
    return []


def is_query(text: str, encoder: Encoder) -> bool:
    """Say whether a line that starts with no number, and no command's name, is meant as a query."""
    if texts(encoder) and _is_quoted(_parts(text, encoder)[0]):
        return True
    if re.search(r"\s--\w", text):
        return False
    parts, leading = _parts(text, encoder), encoder.features[0]
    first = _unquoted(parts[0])
    is_flag = isinstance(leading, Flag) and first.lower() in FLAG_WORDS
    if _takes_whole_line(encoder) or _is_named(parts[0], encoder) or is_flag or _is_value(first, encoder):
        return True
    is_list = len(_split(text, _COMMAS + _SEMICOLONS)) > 1
    return is_list and (" " not in first or (0 in encoder.sparse and len(parts) == len(encoder.features)))


def texts(encoder: Encoder) -> list[int]:
    """Return the places of the features that are free text."""
    return [at for at, feature in encoder.sparse.items() if isinstance(feature, Text)]


def is_all_text(encoder: Encoder) -> bool:
    """Say whether one text is the only feature, so that any line can be a query."""
    return texts(encoder) == [0] and len(encoder.features) == 1


def show(point: Sequence[Cell], encoder: Encoder) -> list[str]:
    """Write each feature's value as it would be typed."""
    return [_typed(feature.show(cell)) for feature, cell in zip(encoder.features, point, strict=True)]


def example(encoder: Encoder) -> str:
    """Write a query that this encoder reads: all of a few features, or else the first two by name."""
    if encoder.is_open_ended:
        return '"your own words"' if texts(encoder) else "x1=2, x7=5"
    choices = zip(encoder.features, (2, 5, 1, 3, 4, 6), strict=False)
    words = [_typed(min(feature.choices, default=str(number))) for feature, number in choices]
    if len(encoder.features) <= _MOST_IN_EXAMPLE:
        return ",".join(words)
    if not (encoder.fills_gaps and encoder.typical):
        return ",".join(words) + ",..."
    return ", ".join(f"{_typed(name)}={word}" for name, word in zip(encoder.names, words[:2], strict=False))


def offers(text: str, encoder: Encoder) -> Iterator[tuple[str, int]]:
    """Yield what Tab can put at the end of `text`, each with the number of characters that it replaces."""
    *before, last = (part.lstrip() for part in _split(text, _COMMAS))
    name, *value = _split(last, _EQUALS, maxsplit=1)
    named = {_find(_split(part, _EQUALS, maxsplit=1)[0], encoder) for part in before}
    is_named = bool(before) and _is_named(before[0], encoder)
    if value:
        last, choices = value[0].lstrip(), _choices(_find(name, encoder), encoder)
    else:
        choices = [] if is_named else _choices(len(before), encoder)
        if (is_named or not before) and not _takes_whole_line(encoder):
            choices += [f"{_typed(name)}=" for at, name in enumerate(encoder.names) if at not in named]
    start = last.lstrip("\"'").casefold()
    return ((choice, len(last)) for choice in choices if choice.lstrip("\"'").casefold().startswith(start))


def _choices(at: int | None, encoder: Encoder) -> list[str]:
    is_feature = at is not None and at < len(encoder.features)
    return list(map(_typed, encoder.features[at or 0].choices)) if is_feature else []


def _given(text: str, encoder: Encoder) -> dict[int, str]:
    """Return the text of each value on the line, by the place of its feature."""
    if _takes_whole_line(encoder):
        name, *value = _split(text, _EQUALS, maxsplit=1)
        text = value[0].strip() if value and _find(name, encoder) == 0 else text
        return {0: strings.tidy(text[1:-1] if _is_quoted(text) else text)}
    parts = _parts(text, encoder)
    if texts(encoder) and _is_quoted(parts[0]) and all(_is_named(part, encoder) for part in parts[1:]):
        richest = max(texts(encoder), key=lambda at: encoder.features[at].width)
        return {richest: _unquoted(parts[0])} | _by_name(parts[1:], encoder)
    return _by_name(parts, encoder) if _is_named(parts[0], encoder) else _by_position(parts, encoder)


def _takes_whole_line(encoder: Encoder) -> bool:
    return len(encoder.features) == 1 and encoder.features[0].is_open_ended


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”")


def _split(text: str, marks: str, maxsplit: int | None = None) -> list[str]:
    """Split the text at each of these marks that stands outside quotes."""
    cuts = [found.start() for found in re.finditer(rf"{_QUOTED}|([{marks}])", text) if found[1]][:maxsplit]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _parts(text: str, encoder: Encoder) -> list[str]:
    """Split a line at semicolons, which leave commas free to be decimal marks; else at commas or spaces."""
    text = text.strip()
    if numerals.plain(text[:1] + text[-1:]) in ("()", "[]") and not _is_value(text, encoder):
        text = text[1:-1].strip()
    if len(parts := _split(text, _SEMICOLONS)) > 1:
        return [part.strip() for part in (parts if parts[-1] else parts[:-1])]
    if len(parts := _split(text, _COMMAS)) > 1 or _is_named(text, encoder) or _is_value(text, encoder):
        return [part.strip() for part in parts]
    return [part for part in _split(text, r"\s") if part] or [""]


def _is_value(text: str, encoder: Encoder) -> bool:
    """Say whether the text is one of the first feature's values, if that is a category."""
    leading = encoder.features[0]
    return isinstance(leading, Category) and leading.place_of(text) != UNSEEN


def _unquoted(word: str) -> str:
    word = word.strip()
    return strings.tidy(word[1:-1] if re.fullmatch(_QUOTED, word) else word)


def _typed(word: str) -> str:
    needs_quotes = re.search(rf"""[{_COMMAS}{_SEMICOLONS}{_EQUALS}"#]|^['(\[]""", word)
    return word if not needs_quotes else f"'{word}'" if '"' in word else f'"{word}"'


def _find(name: str, encoder: Encoder) -> int | None:
    """Return the place of the feature with this name, in any letter case."""
    name = _unquoted(name)
    if name in encoder.names:
        return encoder.names.index(name)
    keys = map(strings.key, encoder.names)
    return next((at for at, key in enumerate(keys) if key == strings.key(name)), None)


def _is_named(part: str, encoder: Encoder) -> bool:
    """Say whether a part is `name=value`, and not a value such as `>=3` that holds the sign itself."""
    name, *value = _split(part, _EQUALS, maxsplit=1)
    return bool(value) and any(map(str.isalnum, name)) and not _is_value(part, encoder)


def _by_name(parts: list[str], encoder: Encoder) -> dict[int, str]:
    given: dict[int, str] = {}
    for pair in [each for part in parts if part for each in _pairs(part, encoder)]:
        name, *value = _split(pair, _EQUALS, maxsplit=1)
        if not value:
            raise PerceptronError(f'`{pair}` has no name. Name every value, and "quote" one with a comma.')
        if (at := _find(name, encoder)) is None:
            name = _unquoted(name)
            raise PerceptronError(f"There is no feature `{name}`. {suggestion(name, encoder.names)}")
        if at in given:
            raise PerceptronError(f"{encoder.names[at]} is given twice. Give it once.")
        given[at] = _unquoted(value[0])
    return given


def _pairs(part: str, encoder: Encoder) -> list[str]:
    """Split `age=22 sex=male` into its pairs, though names and values may hold spaces."""
    name, *later = _split(part, _EQUALS)
    pairs = [name]
    for place, between in enumerate(later, 1):
        spaces = re.finditer(r"\s+", between.rstrip()) if place < len(later) else ()
        cut = next((gap.end() for gap in spaces if _find(between[gap.end() :], encoder) is not None), None)
        pairs[-1] += "=" + between[:cut]
        pairs += [] if cut is None else [between[cut:]]
    return pairs


def _by_position(parts: list[str], encoder: Encoder) -> dict[int, str]:
    words = list(map(_unquoted, parts))
    takes_words = encoder.sparse or any(feature.choices for feature in encoder.features)
    has_letters = any(word.lower() != "nan" and re.search(r"[^\W\deE]", word) for word in words)  # not 1e5
    # Among numbers alone, an empty value or nan is more likely a slip than a gap.
    if not (takes_words and has_letters) and (
        slips := [word for word in words if word.lower() in ("", "nan")]
    ):
        raise PerceptronError(f"`{slips[0]}` is not a number." if slips[0] else "A number is missing.")
    if len(words) != len(encoder.features):
        expected = counted(len(encoder.features), "value")
        raise PerceptronError(f"Expected {expected} ({listing(encoder.names)}) but got {len(words)}.")
    return dict(enumerate(words))
