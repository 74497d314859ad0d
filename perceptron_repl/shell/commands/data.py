"""Commands that show or change the data."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from perceptron_repl.data import numerals, query, strings
from perceptron_repl.data.dataset import Dataset, Recipe, with_row, without_row
from perceptron_repl.data.features import UNSEEN, Category
from perceptron_repl.data.generate import KINDS, generate
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.command import Parameter, Result, choice, command, whole
from perceptron_repl.shell.commands.loading import change, data_fields, describe
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.view import summary
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import counted, listing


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
    examples=("generate blobs --points 200 --noise 0.05", "generate moons --gap 0.1"),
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
        yield from screen.wrap(*describe(work, data.name if data else "Empty"))
        yield from summary.first_rows(screen, data, rows) if data else ()

    return Result(lambda: data_fields(work), text)


@command("clear", "empty the data")
def clear(workspace: Workspace) -> Result:
    """Empty the data, to type rows in by hand."""
    return change(workspace, Work(), "Cleared")


def _point_and_label(text: str, data: Dataset | None) -> tuple[str, str]:
    """The label is a known class at the end, else the words after the numbers, else the last number."""
    for name in data.schema.classes if data else ():
        if " " in name and text.endswith(f" {name}"):
            return text.removesuffix(name).rstrip(" ,"), name
    parts = text.replace("，", ",").split(" ")
    if len(parts) == 1 or parts[-2].endswith(","):
        point, _, label = " ".join(parts).rpartition(",")
        # `add 1,2` has more likely lost its class than it means one feature.
        fits = point.count(",") + 1 == len(data.schema.features) if data else "," in point
        point = point if fits or numerals.to_number(label) is None else ""
    else:
        first_word = next((place for place, part in enumerate(parts) if part[:1].isalpha()), -1)
        first_word = (
            -1 if data and any(feature.choices for feature in data.schema.encoder.features) else first_word
        )
        point, label = " ".join(parts[:first_word]), " ".join(parts[first_word:])
    if not point or not strings.tidy(label):
        raise PerceptronError("`add` needs the values and then the class, as in `add 3,3 +1`.")
    return point, strings.tidy(label)


@command(
    "add",
    "type a row in",
    Parameter(
        "row", "X1,X2 CLASS", "any number of values, and any class name", required=True, takes_rest=True
    ),
    examples=("add 3,3 +1",),
)
def add(workspace: Workspace, row: str) -> Result:
    """Add a row: its values, then its class."""
    old = workspace.data if workspace.now.saved else workspace.now.data
    values, label = _point_and_label(row, old)
    point, notes = query.read(values, old.schema.encoder) if old else (numerals.parse_numbers(values), ())
    for feature, cell in zip(old.schema.encoder.features, point, strict=True) if old else ():
        if isinstance(feature, Category) and cell and feature.place_of(str(cell)) == UNSEEN:
            known = listing(feature.values)
            raise PerceptronError(f"A new row can hold only the values that {feature.name} has: {known}.")
    if old:  # a row holds one value of a category, so one that was left out is a gap
        point = tuple("" if cell is None else cell for cell in point)
    data = with_row(old, point, label)
    if any(isinstance(value, numerals.Ratio) for value in point):
        data = replace(data, has_fractions=True)
    shown = listing(query.show(point, data.schema.encoder), 4)
    return change(workspace, Work(data), f"Added ({shown}) {label}", *notes)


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
        lines.append(
            f"Its run is at step {work.run.state.step:,}, with {counted(work.run.state.updates, 'update')}."
        )
    return Result(lambda: data_fields(work), lambda screen: screen.wrap(*lines))
