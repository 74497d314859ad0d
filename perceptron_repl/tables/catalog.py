"""The bundled datasets, and reading whatever a user names."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Protocol, TypeVar

from perceptron_repl import files
from perceptron_repl.data import strings
from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.errors import PerceptronError, Question
from perceptron_repl.tables.formats import read_table
from perceptron_repl.tables.loading import to_dataset
from perceptron_repl.tables.options import AmbiguousInput, Options, Request
from perceptron_repl.tables.source import STANDARD_INPUT
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import suggestion


class Taker(Protocol):
    def add(self, part: Table, /) -> None: ...


T = TypeVar("T")
TakerT = TypeVar("TakerT", bound=Taker)
_QUICK_BYTES = 1_000_000  # a file that is read in a moment

BUNDLED = {
    "eight-points": "8 points that a line separates; the default",
    "li-hang": "the 3 points of Li Hang's textbook example",
    "and": "the AND gate",
    "or": "the OR gate",
    "xor": "the XOR gate, which no line separates",
    "iris": "150 flowers of 3 species, 4 features",
    "penguins": "342 penguins of 3 species, 4 features on unlike scales",
    "breast-cancer": "569 tumours, benign or malignant, 30 features",
}


def locate(source: str, hint: str | None = None) -> Path:
    if source in BUNDLED:
        # Inside the package once installed; beside it in a checkout.
        package = Path(__file__).parent.parent
        folder = package / "datasets" if (package / "datasets").is_dir() else package.parent / "datasets"
        return folder / f"{source}.csv"
    if source == "-":
        return STANDARD_INPUT
    path = os.path.expanduser(source)
    if os.path.exists(path):
        return Path(path) if Path(path).is_fifo() else files.existing(source)
    return files.existing(
        source, hint or suggestion(source, BUNDLED, "Check the name; `datasets` lists bundled sets.")
    )


def load(source: str, **options: str) -> Dataset:
    def read(path: Path, options: Options) -> Dataset:
        table = read_table(path, Request(options))
        data = to_dataset(table, options, source if source in BUNDLED else _name(path), source not in BUNDLED)
        obvious = (*table.notes, data.notes[0]) if source in BUNDLED else ()  # nothing was guessed
        return replace(data, notes=tuple(note for note in data.notes if note not in obvious))

    return _read(source, f"load {strings.quoted(source)}", options, read)


def load_like(source: str, schema: Schema, line: str = "score FILE", **reading: str) -> Dataset:
    """`line` is the command without `reading`, for a question's lines. A word FILE stands for the file."""
    from perceptron_repl.tables.second_file import labelled

    def read(path: Path, options: Options) -> Dataset:
        options = _as_in_training(options, schema)
        return labelled(read_table(path, Request(options, schema)), schema, options, _name(path))

    words = (strings.quoted(source) if word == "FILE" else word for word in line.split(" "))
    return _read(source, " ".join(words), reading, read)


def read_in_parts(
    source: str,
    schema: Schema,
    line: str,
    start: Callable[[Options], TakerT],
    keeps_text: bool,
    given: Mapping[str, str],
) -> TakerT:
    """Hand a second file, part by part, to what `start` makes. Trying an answer starts again."""

    def read(path: Path, options: Options) -> TakerT:
        options = _as_in_training(options, schema)
        taker = start(options)
        taker.add(read_table(path, Request(options, schema, keeps_text, take_part=taker.add)))
        return taker

    return _read(source, line, given, read)


def glance(source: str) -> tuple[tuple[str, ...], list[str]]:
    """The header, and the words in the first rows, quickly however long the file is."""
    if not _is_file(path := locate(source)):
        return (), []
    table = read_table(path, Request(Options(), is_glance=True))
    return table.header or (), list(dict.fromkeys(word for column in table.columns for word in column.words))


def _name(path: Path) -> str:
    return "standard input" if path is STANDARD_INPUT else path.name


def _is_file(path: Path) -> bool:
    """A pipe gives its text only once."""
    return path is not STANDARD_INPUT and path.is_file()


def _as_in_training(options: Options, schema: Schema) -> Options:
    return (
        options._replace(missing=schema.origin.missing)
        if options.missing is None and schema.origin
        else options
    )


def _read(source: str, line: str, given: Mapping[str, str], read: Callable[[Path, Options], T]) -> T:
    """Errors name the file, and a doubt becomes a question with lines to type."""
    path = locate(source)
    try:
        return read(path, Options(**given))
    except AmbiguousInput as doubt:
        answers, also = [{**given, **answer} for answer in doubt.answers], ""
        if answers and _is_file(path) and path.stat().st_size <= _QUICK_BYTES:
            tried = [_tried(answer, lambda options: read(path, options)) for answer in answers]
            answers, also = [answer for answer, _ in tried if answer is not None], tried[0][1]
        message = strings.printable(f"{_name(path)}: {doubt}" + (f" Also: {also}" if also else ""))
        lines = list(dict.fromkeys(" ".join([line, *map(_typed, each, each.values())]) for each in answers))
        raise (Question(message, lines[:3]) if lines else PerceptronError(message)) from doubt
    except PerceptronError as error:
        raise PerceptronError(f"{_name(path)}: {error}") from error


def _tried(answer: dict[str, str], read: Callable[[Options], object]) -> tuple[dict[str, str] | None, str]:
    """The answer, with the likeliest ones to further doubts, if that works; and what was in its way."""
    obstacle = ""
    for _ in Options._fields:
        try:
            read(Options(**answer))
        except PerceptronError as error:
            obstacle = obstacle or str(error)
            if not isinstance(error, AmbiguousInput) or not error.answers:
                break
            answer = {**answer, **error.answers[0]}
        else:
            return answer, obstacle
    return None, obstacle


def _typed(option: str, value: str) -> str:
    return f"--{option}{'=' if value.startswith('--') else ' '}{strings.quoted(value)}"
