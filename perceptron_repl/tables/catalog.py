"""The bundled datasets, and reading whatever a user names."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

from perceptron_repl import files
from perceptron_repl.data import strings
from perceptron_repl.data.dataset import Dataset, Schema, dataset_of
from perceptron_repl.errors import PerceptronError, Question
from perceptron_repl.tables.formats import read_table
from perceptron_repl.tables.load import load_table
from perceptron_repl.tables.options import AmbiguousInput, Options, Request
from perceptron_repl.tables.source import STANDARD_INPUT
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import suggestion


class PartReader(Protocol):
    def add(self, part: Table, /) -> None: ...


T = TypeVar("T")
PartReaderT = TypeVar("PartReaderT", bound=PartReader)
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
    hint = hint or suggestion(source, BUNDLED, "Check the name; `datasets` lists bundled sets.")
    return files.existing(source, hint)


def load(source: str, **options: str) -> Dataset:
    def read(path: Path, options: Options) -> Dataset:
        # The table is let go before the rows are encoded, so that the two are never in memory together.
        loaded = load_table(read_table(path, Request(options)), options)
        schema, values, codes, skipped, notes, is_dated, ids = loaded
        if source in BUNDLED:  # nothing was guessed of its label or its form
            return dataset_of(source, schema, values, codes, skipped=skipped, notes=notes[1:-1])
        details = {
            "skipped": skipped,
            "notes": notes,
            "private": len(values),
            "is_dated": is_dated,
            "ids": ids,
        }
        return dataset_of(strings.tidy(_name(path)), schema, values, codes, **details)

    return _read(source, f"load {strings.quoted(source)}", options, read)


def load_like(source: str, schema: Schema, line: str = "score FILE", **reading: str) -> Dataset:
    """Read a second file with labels, the way that a model's own data was read.

    `line` is the command without `reading`, for the lines of a question. In it, FILE stands for the file.
    """
    from perceptron_repl.tables.match import labelled

    def read(path: Path, options: Options) -> Dataset:
        options = _as_in_training(options, schema)
        return labelled(read_table(path, Request(options, schema)), schema, options, _name(path))

    words = (strings.quoted(source) if word == "FILE" else word for word in line.split(" "))
    return _read(source, " ".join(words), reading, read)


def read_in_parts(
    source: str,
    schema: Schema,
    line: str,
    start: Callable[[Options], PartReaderT],
    keeps_text: bool,
    given: Mapping[str, str],
) -> PartReaderT:
    """Hand a second file, part by part, to what `start` makes. Trying an answer starts again."""

    def read(path: Path, options: Options) -> PartReaderT:
        options = _as_in_training(options, schema)
        reader = start(options)
        reader.add(read_table(path, Request(options, schema, keeps_text, take_part=reader.add)))
        return reader

    return _read(source, line, given, read)


def glance(source: str) -> tuple[tuple[str, ...], list[str]]:
    """Return the header and the words in the first rows, quickly however long the file is."""
    if not _is_file(path := locate(source)):
        return (), []
    table = read_table(path, Request(Options(), is_glance=True))
    return table.header or (), list(dict.fromkeys(word for column in table.columns for word in column.words))


def _name(path: Path) -> str:
    return "standard input" if path is STANDARD_INPUT else path.name


def _is_file(path: Path) -> bool:
    """Say whether the path can be read again, which a pipe cannot."""
    return path is not STANDARD_INPUT and path.is_file()


def _as_in_training(options: Options, schema: Schema) -> Options:
    if options.missing is None and schema.origin:
        return options._replace(missing=schema.origin.missing)
    return options


def _read(source: str, line: str, given: Mapping[str, str], read: Callable[[Path, Options], T]) -> T:
    """Read a file so that errors name it, and ambiguous input becomes a question with lines to type."""
    path = locate(source)
    try:
        return read(path, Options(**given))
    except AmbiguousInput as ambiguous:
        answers, also = [{**given, **answer} for answer in ambiguous.answers], ""
        if answers and _is_file(path) and path.stat().st_size <= _QUICK_BYTES:
            tried = [_try_answer(answer, lambda options: read(path, options)) for answer in answers]
            answers, also = [answer for answer, _ in tried if answer is not None], tried[0][1]
        message = strings.printable(f"{_name(path)}: {ambiguous}" + (f" Also: {also}" if also else ""))
        lines = list(
            dict.fromkeys(" ".join([line, *map(_as_typed, each, each.values())]) for each in answers)
        )
        raise (Question(message, lines[:3]) if lines else PerceptronError(message)) from ambiguous
    except PerceptronError as error:
        raise PerceptronError(f"{_name(path)}: {error}") from error


def _try_answer(
    answer: dict[str, str], read: Callable[[Options], object]
) -> tuple[dict[str, str] | None, str]:
    """Try an answer, adding the likeliest to each further question. Return it, or None, and any error."""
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


def _as_typed(option: str, value: str) -> str:
    return f"--{option}{'=' if value.startswith('--') else ' '}{strings.quoted(value)}"
