"""Commands that show or change the data."""

from collections.abc import Iterator
from typing import Any

from perceptron_repl.data import spelling
from perceptron_repl.data.dataset import Dataset, Recipe, with_row, without_row
from perceptron_repl.data.generate import KINDS, generate
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import modelfile
from perceptron_repl.shell.command import CLASSES, COLUMNS, SOURCES, Parameter, Result, choice, command, whole
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import summary
from perceptron_repl.view.text import Screen, vector
from perceptron_repl.wording import counted, listing


def _fields(work: Work) -> dict[str, Any]:
    data = work.data
    if work.saved:
        schema = work.saved.model.schema
        return {"features": schema.features, "label": schema.label, "positive": schema.sides[1]}
    if data is None:
        return dict(rows=0, skipped=0, features=[], label=None, classes={}, positive=None, means=[])  # noqa: C408
    return {
        "rows": len(data),
        "skipped": data.skipped,
        "features": data.schema.features,
        "label": data.schema.label,
        "classes": data.counts,
        "positive": data.schema.sides[1],
        "means": data.means.tolist(),
        "notes": data.notes,
        **({"seed": data.recipe.seed} if data.recipe else {}),
    }


def _describe(work: Work, lead: str) -> list[str]:
    if work.data:
        return summary.describe(work.data, lead)
    if work.saved:
        schema = work.saved.model.schema
        sides = " from ".join(schema.sides[::-1])
        return [f"{lead}: a model that tells {sides}. Type values for {listing(schema.features)}."]
    return [f"{lead}: there is no data. Type rows, as in `add 3,3 +1`."]


def _change(workspace: Workspace, work: Work, lead: str, *hints: str) -> Result:
    ended = ["That ended the run; `undo` brings it back."] if workspace.now.trained else []
    workspace.replace(work)
    return Result(lambda: _fields(work), lambda screen: screen.wrap(*_describe(work, lead), *ended, *hints))


@command("datasets", "list the bundled sets")
def datasets(workspace: Workspace) -> Result:
    """List the bundled datasets."""
    rows = [("load ...", ""), *catalog.BUNDLED.items()]
    return Result(lambda: {"datasets": list(catalog.BUNDLED)}, lambda screen: screen.table(rows, left=2))


@command(
    "load",
    "a bundled set, file or model",
    Parameter(
        "source",
        "SOURCE",
        "a name from `datasets`, or a path",
        also_offers=SOURCES,
        required=True,
        takes_rest=True,
    ),
    Parameter("--label", "COL", "the column of classes, by header or position", also_offers=COLUMNS),
    Parameter("--features", "A,B", "use just these columns; 3-7 is a range", also_offers=COLUMNS),
    Parameter("--ignore", "A,B", "leave these columns out", also_offers=COLUMNS),
    Parameter("--classes", "A,B", "keep only these two classes", also_offers=CLASSES),
    Parameter(
        "--positive", "CLASS", "the positive class; of more than two, it faces the rest", also_offers=CLASSES
    ),
    examples=("load iris --features petal_length,petal_width", "load iris --classes versicolor,virginica"),
)
def load(workspace: Workspace, source: str, **options: str) -> Result:
    """Load a bundled set, a data file or a saved model."""
    if source in catalog.BUNDLED or not modelfile.is_model(source):
        data = catalog.load(source, **options)
        return _change(workspace, Work(data), f"Loaded {data.name}")
    if options:
        raise PerceptronError(
            f"--{next(iter(options))} is for data, but `{source}` is a saved model. Leave it out."
        )
    return _change(workspace, Work(saved=modelfile.load(source)[0]), f"Loaded {spelling.tidy(source)}")


@command(
    "generate",
    "make up a dataset",
    choice("kind", "KIND", "blobs (default) and line are separable; xor, circles and moons are not", KINDS),
    whole("--points", "N", "how many (100)"),
    whole("--seed", "N", "the same seed gives the same points"),
    Parameter("--spread", "X", "how far points scatter (0.8 for blobs)", spelling.number),
    whole("--dims", "N", "the number of features (2)"),
    Parameter("--noise", "X", "the share of labels flipped (0)", spelling.number),
    examples=("generate blobs --points 200 --noise 0.05", "generate moons"),
)
def generate_data(workspace: Workspace, seed: int | None = None, **options: Any) -> Result:
    """Make up a dataset."""
    recipe = Recipe(seed_or_fresh(seed), **options)
    lead = f"Generated {recipe.kind} with seed {recipe.seed}"
    return _change(workspace, Work(generate(recipe)), lead, "`plot` draws it; `train` or `watch` learns it.")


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
        yield from screen.wrap(*_describe(work, data.name if data else "Empty"))
        yield from summary.first_rows(screen, data, rows) if data else ()

    return Result(lambda: _fields(work), text)


@command("clear", "empty the data")
def clear(workspace: Workspace) -> Result:
    """Empty the data, to type rows in by hand."""
    return _change(workspace, Work(), "Cleared")


def _point_and_label(text: str, data: Dataset | None) -> tuple[tuple[float, ...], str]:
    """The label is a known class at the end, else the words after the numbers, else the last number."""
    for name in data.schema.classes if data else ():
        if " " in name and text.endswith(f" {name}"):
            return spelling.numbers(text.removesuffix(name).rstrip(" ,")), name
    parts = text.replace("，", ",").split(" ")
    if len(parts) == 1 or parts[-2].endswith(","):
        point, _, label = " ".join(parts).rpartition(",")
        # `add 1,2` has more likely lost its class than it means one feature.
        fits = point.count(",") + 1 == len(data.schema.features) if data else "," in point
        point = point if fits or spelling.to_number(label) is None else ""
    else:
        first_word = next((place for place, part in enumerate(parts) if part[:1].isalpha()), -1)
        point, label = " ".join(parts[:first_word]), " ".join(parts[first_word:])
    if not point or not spelling.tidy(label):
        raise PerceptronError("`add` needs the values and then the class, as in `add 3,3 +1`.")
    return spelling.numbers(point), spelling.tidy(label)


@command(
    "add",
    "type a row in",
    Parameter(
        "row", "X1,X2 CLASS", "any number of values, and any two class names", required=True, takes_rest=True
    ),
    examples=("add 3,3 +1",),
)
def add(workspace: Workspace, row: str) -> Result:
    """Add a row: its values, then its class."""
    old = workspace.data if workspace.now.saved else workspace.now.data
    point, label = _point_and_label(row, old)
    return _change(workspace, Work(with_row(old, point, label)), f"Added {vector(point)} {label}")


@command(
    "remove",
    "take a row out",
    whole("row", "ROW", "its number in `data`", required=True),
    examples=("remove 2",),
)
def remove(workspace: Workspace, row: int) -> Result:
    """Remove a row."""
    return _change(workspace, Work(without_row(workspace.data, row)), f"Removed row {row}")


@command("undo", "bring back data and run")
def undo(workspace: Workspace) -> Result:
    """Bring back the data and run that the last change of data, or new run, replaced."""
    if not workspace.earlier:
        raise PerceptronError("There is nothing to undo. `undo` takes back a change of data, or a new run.")
    work = workspace.earlier[-1]
    workspace.now, workspace.earlier = work, workspace.earlier[:-1]
    lines = _describe(work, f"Back to {work.data.name}" if work.data else "Back")[:1]
    if work.run:
        lines.append(
            f"Its run is at step {work.run.state.step:,}, with {counted(work.run.state.updates, 'update')}."
        )
    return Result(lambda: _fields(work), lambda screen: screen.wrap(*lines))
