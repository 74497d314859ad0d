"""Commands that load data, and what is said of new data."""

from typing import Any

import numpy as np

from perceptron_repl import files
from perceptron_repl.data import query, strings
from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.data.features import SparseNumbers
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.command import CLASSES, COLUMNS, SOURCES, Parameter, Result, choice, command
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import summary
from perceptron_repl.view.plot.page import preview
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import counted, listing

READING = (
    Parameter("--missing", "A,B", "what marks a gap besides an empty cell (?, NA, null and the like)"),
    choice("--decimal", ".|,", "the decimal mark; the other one is then a thousands mark", (".", ",")),
    Parameter("--encoding", "NAME", "the text's encoding, such as utf-8, cp1252 or gbk"),
    Parameter("--sheet", "NAME", "which sheet of a workbook"),
)


def check_source(workspace: Workspace, source: str) -> None:
    if source == "-" and not workspace.console.stdin_is_free:
        raise PerceptronError(
            "Standard input brings the lines here, so it cannot bring a table too. Give the lines with -c."
        )


def _schema_fields(schema: Schema) -> dict[str, Any]:
    first = schema.encoder.features[0]
    return {
        "features": first.terms if isinstance(first, SparseNumbers) else schema.features,
        "texts": [schema.features[at] for at in query.texts(schema.encoder)],
        "label": schema.label,
        "positive": None if schema.positive is None else schema.answers[1],
        "categories": {schema.features[at]: values for at, values in schema.encoder.categories.items()},
    }


def _means(data: Dataset) -> list[float | None]:
    """Return a mean for each of the JSON's features. A category or a text has none."""
    encoder, matrix = data.schema.encoder, data.rows.sparse
    if isinstance(encoder.features[0], SparseNumbers):
        return list((np.bincount(matrix.columns, matrix.values, matrix.width) / len(data)).tolist())
    means = (np.einsum("ij->j", data.rows.dense) / len(data)).tolist()
    return [means[encoder.dense[at]] if at in encoder.dense else None for at in range(len(encoder.features))]


def data_fields(work: Work) -> dict[str, Any]:
    data = work.data
    if work.saved:
        return _schema_fields(work.saved.model.schema)
    if data is None:
        counts = {"rows": 0, "test_rows": 0, "skipped": 0, "filled": 0}
        columns: dict[str, Any] = {"features": [], "texts": [], "label": None, "positive": None}
        return {**counts, **columns, "categories": {}, "classes": {}, "means": []}
    encoder = data.schema.encoder
    return {
        "rows": len(data),
        "test_rows": len(data.test or ()),
        "skipped": data.skipped,
        "filled": sum(int(gaps.sum()) for gaps in encoder.gaps(data.values).values()),
        **_schema_fields(data.schema),
        "classes": data.counts,
        "means": _means(data),
        "notes": data.notes,
        **({"seed": data.recipe.seed} if data.recipe else {}),
    }


def describe(work: Work, lead: str, in_full: bool = False) -> list[str]:
    if work.data:
        test = work.data.test
        tested = [f"Kept out of training: {counted(len(test), 'test row')}.", *test.notes] if test else []
        return [*summary.describe(work.data, lead, in_full), *tested]
    if work.saved:
        schema = work.saved.model.schema
        is_many = schema.positive is None
        sides = f"{listing(schema.answers)} apart" if is_many else " from ".join(schema.answers[::-1])
        return [f"{lead}: a model that tells {sides}. Type values for {listing(schema.features)}."]
    return [f"{lead}: there is no data. Type rows, as in `add 3,3 +1`."]


def with_preview(screen: Screen, workspace: Workspace, lines: list[str]) -> list[str]:
    """Wrap the lines and, at the prompt, draw the new data under them."""
    data, lines = workspace.now.data, screen.wrap(*lines)
    return preview(screen, data, lines) if data and workspace.console.is_interactive else lines


def change(workspace: Workspace, work: Work, lead: str, *hints: str, draws: bool = False) -> Result:
    """Replace the data and its run, and return the summary of the new data."""
    ended = ["That ended the run; `undo` brings it back."] if workspace.now.trained else []
    workspace.replace(work)

    def text(screen: Screen) -> list[str]:
        lines = [*describe(work, lead), *ended, *hints]
        return with_preview(screen, workspace, lines) if draws else screen.wrap(*lines)

    return Result(lambda: data_fields(work), text)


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
        "a name from `datasets`, a path, - for standard input, or last for the rows typed last time",
        also_offers=SOURCES,
        required=True,
        takes_rest=True,
    ),
    Parameter("--label", "COL", "the column of classes, by header or position", also_offers=COLUMNS),
    Parameter("--features", "A,B", "use just these columns; 3-7 is a range", also_offers=COLUMNS),
    Parameter("--ignore", "A,B", "leave these columns out", also_offers=COLUMNS),
    Parameter("--text", "A,B", "read these columns as free text", also_offers=COLUMNS),
    Parameter("--categories", "A,B", "read these columns as categories, even numbers", also_offers=COLUMNS),
    choice("--spellings", "merge|keep", "whether K and k, or 0117 and 117, are one value", ("merge", "keep")),
    Parameter("--classes", "A,B", "keep only these classes", also_offers=CLASSES),
    Parameter(
        "--positive", "CLASS", "the positive class; of more than two, it faces the rest", also_offers=CLASSES
    ),
    choice("--gaps", "fill|skip", "fill a gap (default), or skip its row", ("fill", "skip")),
    *READING,
    examples=("load iris --features petal_length,petal_width", "load iris --classes versicolor,virginica"),
)
def load(workspace: Workspace, source: str, **options: str) -> Result:
    """Load a bundled set, a data file or a saved model."""
    check_source(workspace, source)
    if source == "last":
        if options:
            raise PerceptronError("`load last` takes no options. For a file of that name, type ./last.")
        from perceptron_repl.shell import typed_rows

        data = typed_rows.last([work.data for work in (*workspace.earlier, workspace.now)])
        return change(workspace, Work(data), "Brought back the rows typed last", draws=True)
    if source in catalog.BUNDLED or not files.looks_like_json(source):
        data = catalog.load(source, **options)
        return change(workspace, Work(data), f"Loaded {data.name}", draws=True)
    if options:
        raise PerceptronError(
            f"--{next(iter(options))} is for data, but `{source}` is a saved model. Leave it out."
        )
    from perceptron_repl.learn import modelfile

    return change(workspace, Work(saved=modelfile.load(source)[0]), f"Loaded {strings.tidy(source)}")
