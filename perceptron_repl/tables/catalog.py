"""The bundled datasets, and reading whatever a user names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from perceptron_repl import files
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import suggestion

if TYPE_CHECKING:
    from perceptron_repl.data.arrays import Floats
    from perceptron_repl.data.dataset import Dataset, Schema
    from perceptron_repl.tables.table import Table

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


def _locate(source: str) -> Path:
    if source in BUNDLED:
        # Inside the package once installed; beside it in a checkout.
        package = Path(__file__).parent.parent
        folder = package / "datasets" if (package / "datasets").is_dir() else package.parent / "datasets"
        return folder / f"{source}.csv"
    if os.path.exists(os.path.expanduser(source)):
        return files.existing(source)
    return files.existing(
        source, suggestion(source, BUNDLED, "Check the name; `datasets` lists bundled sets.")
    )


def _encoding(source: str) -> str | None:
    return "utf-8" if source in BUNDLED else None


@contextmanager
def reading(source: str, glance: bool = False) -> Iterator["Table"]:
    """The table of a bundled set or a file. Errors in using it name the file."""
    from perceptron_repl.tables.reader import read_table

    path = _locate(source)
    try:
        yield read_table(path, _encoding(source), glance)
    except PerceptronError as error:
        raise PerceptronError(f"{path.name}: {error}") from error


def load(source: str, **options: str) -> "Dataset":
    from perceptron_repl.tables.columns import Choices
    from perceptron_repl.tables.loading import to_dataset

    with reading(source) as table:
        data = to_dataset(table, Choices(source, **options), Path(source).name)
    if source in BUNDLED:  # nothing about their form was guessed
        obvious = (*table.notes, f"Label: {data.schema.label}.")
        return replace(data, notes=tuple(note for note in data.notes if note not in obvious))
    return data


def load_like(source: str, schema: "Schema") -> "Dataset":
    from perceptron_repl.tables.matching import labelled

    with reading(source) as table:
        return labelled(table, schema, Path(source).name)


class Unlabelled(NamedTuple):
    x: "Floats"  # a row for each row of the file, with NaN where a value is missing
    others: list[tuple[str, list[str]]]  # the other columns, as written
    notes: list[str]


def points_like(source: str, schema: "Schema", with_others: bool) -> Unlabelled:
    from perceptron_repl.tables.matching import match
    from perceptron_repl.tables.reader import read_texts

    with reading(source) as whole:
        table, features, _, note = match(whole, schema)
        x = table.numbers(features)
        others = [
            c for c in range(table.width) if with_others and c not in features and not table.is_empty(c)
        ]
        texts = read_texts(_locate(source), _encoding(source), others) if others else []
    first = len(whole.values) - len(x)
    columns = [(table.title(c), cells[first:][: len(x)]) for c, cells in zip(others, texts, strict=True)]
    return Unlabelled(x, columns, [*table.notes, note])


def glance(source: str) -> tuple[tuple[str, ...], list[str]]:
    """The header, and the words in the first rows, quickly however long the file is."""
    with reading(source, glance=True) as table:
        return table.header or (), table.cells.words
