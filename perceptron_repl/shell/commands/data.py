"""Commands that show or change the data."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from perceptron_repl.data import numerals, query, strings
from perceptron_repl.data.dataset import Dataset, Recipe, typed_dataset, with_row, without_row
from perceptron_repl.data.encoder import Encoder, of_numbers
from perceptron_repl.data.features import UNSEEN, Category, Number
from perceptron_repl.data.generate import KINDS, generate
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.data.text import Text
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.command import Parameter, Result, choice, command, unquoted, whole
from perceptron_repl.shell.commands.loading import change, data_fields, describe
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.view import summary
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import counted, listing

_QUOTED = r""""[^"]*"|“[^”]*”|(?<![^\s,=])'[^']*'"""
_VALUE = rf"(?:{_QUOTED}|[^,，])+"


@command(
    "generate",
    "make up a dataset",
    choice("kind", "KIND", "blobs (default) and line are separable; xor, circles and moons are not", KINDS),
    whole("--points", "N", "how many (100)"),
    whole("--seed", "N", "the same seed gives the same points"),
    Parameter("--spread", "X", "how far points scatter (0.8 for blobs)", numerals.parse_number),
    whole("--dims", "N", "the number of features (2)"),
    Parameter("--noise", "X", "the share of labels flipped (0)", numerals.parse_number),
    Parameter(
        "--gap", "X", "part the moons upwards by this much; above 0 they are separable", numerals.parse_number
    ),
    Parameter(
        "--radius", "X", "make the moons two half rings of this middle radius (10)", numerals.parse_number
    ),
    Parameter("--width", "X", "the width of those rings (0.6 times the radius)", numerals.parse_number),
    examples=(
        "generate blobs --points 200 --noise 0.05",
        "generate moons --gap 0.1",
        "generate moons --radius 10 --width 6 --gap 1",
    ),
)
def generate_data(workspace: Workspace, seed: int | None = None, **options: Any) -> Result:
    """Make up a dataset."""
    recipe = Recipe(seed_or_fresh(seed), **options)
    lead = f"Generated {recipe.kind} with seed {recipe.seed}"
    return change(workspace, Work(generate(recipe)), lead, "`train` or `watch` learns it.", draws=True)


@command(
    "data",
    "summary and first rows",
    whole("rows", "N", "how many rows to show"),
    examples=("data", "data 50"),
)
def show_data(workspace: Workspace, rows: int | None = None) -> Result:
    """Show a summary of the data and its first rows."""
    work = workspace.now
    data = workspace.data if work.saved else work.data

    def text(screen: Screen) -> Iterator[str]:
        yield from screen.wrap(*describe(work, data.name if data else "Empty", in_full=True))
        yield from summary.first_rows(screen, data, rows) if data else ()

    return Result(lambda: data_fields(work), text)


@command("clear", "empty the data")
def clear(workspace: Workspace) -> Result:
    """Empty the data, to type rows in by hand."""
    return change(workspace, Work(), "Cleared")


def _point_and_label(text: str, data: Dataset | None) -> tuple[str, str]:
    """Split off the class: a known one at the end, else the words after the numbers, else the last value."""
    for name in data.schema.classes if data else ():
        if " " in name and text.endswith(f" {name}"):
            return text.removesuffix(name).rstrip(" ,"), name
    words = re.findall(rf"(?:{_QUOTED}|\S)+", text)
    if len(words) == 1 or words[-2].endswith((",", "，")):
        *values, label = re.findall(_VALUE, text) or [""]
        # `add 1,2` has more likely lost its class than it means one feature.
        fits = len(values) == len(data.schema.features) if data else len(values) > 1
        point = text.removesuffix(label)[:-1] if fits or numerals.to_number(label) is None else ""
    else:
        takes_words = data and any(type(feature) is not Number for feature in data.schema.encoder.features)
        starts = (at for at, word in enumerate(words) if word[0].isalpha())
        first_word = -1 if takes_words else next(starts, -1)
        point, label = " ".join(words[:first_word]), " ".join(words[first_word:])
    if not point or not (label := strings.tidy(unquoted(label))):
        raise PerceptronError("`add` needs the values and then the class, as in `add 3,3 +1`.")
    return point, label


def _first_encoder(point: str) -> Encoder:
    """Choose the features by the first row: a value in quotes is free text, and any other is a number."""
    if not re.search(_QUOTED, point):
        return of_numbers(len(numerals.parse_numbers(point)))
    are_texts = [bool(re.search(_QUOTED, value)) for value in re.findall(_VALUE, point)]
    features = [
        Text("text" if sum(are_texts) == 1 else f"x{at}") if is_text else Number(f"x{at}")
        for at, is_text in enumerate(are_texts, 1)
    ]
    return Encoder(tuple(features))


@command(
    "add",
    "type a row in",
    Parameter(
        "row",
        "X1,X2 CLASS",
        'any number of values or a "quoted text", and any class name',
        required=True,
        takes_rest=True,
        keeps_quotes=True,
    ),
    examples=("add 3,3 +1",),
)
def add(workspace: Workspace, row: str) -> Result:
    """Add a row: its values, then its class."""
    old = workspace.data if workspace.now.is_from_file else workspace.now.data
    values, label = _point_and_label(row, old)
    encoder = old.schema.encoder if old else _first_encoder(values)
    # A row holds one value of a category, so one that was left out is a gap.
    point = ["" if cell is None else cell for cell in query.read(values, encoder).point]
    for feature, cell in zip(encoder.features, point, strict=True):
        if isinstance(feature, Category) and cell and feature.place_of(cell) == UNSEEN:
            known = listing(feature.values)
            raise PerceptronError(f"A new row can hold only the values that {feature.name} has: {known}.")
    data = with_row(old, point, label) if old else typed_dataset(encoder, point, label)
    if any(isinstance(value, numerals.Ratio) for value in point):
        data = replace(data, has_fractions=True)
    return change(workspace, Work(data), f"Added ({listing(query.show(point, encoder), 4)}) {label}")


@command(
    "remove",
    "take a row out",
    whole("row", "ROW", "its number in `data`", required=True),
    examples=("remove 2",),
)
def remove(workspace: Workspace, row: int) -> Result:
    """Remove a row."""
    return change(workspace, Work(without_row(workspace.data, row)), f"Removed row {row}")


@command("undo", "bring back data and run")
def undo(workspace: Workspace) -> Result:
    """Bring back the data and run that the last change of data, or new run, replaced."""
    if not workspace.earlier:
        raise PerceptronError("There is nothing to undo. `undo` takes back a change of data, or a new run.")
    work = workspace.earlier[-1]
    workspace.now, workspace.earlier = work, workspace.earlier[:-1]
    lines = describe(work, f"Back to {work.data.name}" if work.data else "Back")[:1]
    if work.run:
        state = work.run.state
        lines.append(f"Its run is at step {state.step:,}, with {counted(state.updates, 'update')}.")
    return Result(lambda: data_fields(work), lambda screen: screen.wrap(*lines))
