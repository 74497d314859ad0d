"""The command that answers for a whole file, and what the commands that write files share."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from perceptron_repl import files, progress
from perceptron_repl.data import spelling
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import Model
from perceptron_repl.shell.command import FILES, Parameter, Result, command
from perceptron_repl.shell.commands.loading import READING, check_source
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.tables.encoding import Encoded
from perceptron_repl.view import answers, csv_export
from perceptron_repl.wording import counted, listing

FORCE = Parameter("--force", "", "replace the file if it exists")


def file_parameter(help: str) -> Parameter:
    return Parameter("file", "FILE", help, also_offers=FILES, required=True, takes_rest=True)


def check_ending(file: str, ending: str) -> None:
    if file.lower().endswith((".xlsx", ".xls", ".gz", ".json", ".png", ".jpg", ".svg", ".pdf")):
        raise PerceptronError(f"This can only be written as {ending}. Give a name with that ending.")


def write_sheet(
    file: str, lines: Iterable[str], schema: Schema, force: bool, texts: Iterable[str] = ()
) -> None:
    check_ending(file, ".csv")
    # Excel takes text for UTF-8 only if it starts with a byte-order mark.
    names = chain(schema.features, [schema.label], schema.classes, *schema.encoder.categories.values(), texts)
    files.write(file, lines, force, "utf-8" if file == "-" or all(map(str.isascii, names)) else "utf-8-sig")


def _answers(model: Model, features: Encoded) -> tuple[Ints, Floats]:
    """A piece at a time, so that the rows are never all held as floats. -1 and NaN are no answer."""
    picks, scores = np.empty(len(features.lacking), np.int8), np.empty(len(features.lacking))
    for piece in progress.each("Predicting", features.pieces):
        picks[piece], scores[piece] = model.answer(features.rows(piece))
    picks[features.lacking], scores[features.lacking] = -1, np.nan
    return picks, scores


@command(
    "predict",
    "classify the rows of a file",
    file_parameter("rows with the model's features, with or without labels"),
    Parameter(
        "--out", "FILE", "write them as CSV, instead of showing them; - is standard output", also_offers=FILES
    ),
    FORCE,
    Parameter("--features", "A,B", "the columns that hold the features, where names do not tell"),
    *READING,
    examples=("predict test.csv", "predict test.csv --out answers.csv"),
)
def predict(
    workspace: Workspace, file: str, out: str | None = None, force: bool = False, **options: str
) -> Result:
    """Give a class and a score for each row of a file."""
    model = workspace.outcome.model
    schema = model.schema
    check_source(workspace, file)
    catalog.locate(file, "For one point, type just its values; to write the answers, add `--out FILE`.")
    line = (
        f"predict {spelling.quoted(file)}"
        + (f" --out {spelling.quoted(out)}" if out else "")
        + " --force" * force
    )
    table, places, features, notes = catalog.points_like(file, schema, line, out is not None, **options)
    picks, scores = _answers(model, features)
    if gaps := (np.flatnonzero(features.lacking) + 1).tolist():
        notes.append(
            f"No prediction for {counted(len(gaps), 'row')} with a missing value: {listing(gaps, 3)}."
        )
    if out is not None:
        named = dict(zip(places, schema.features, strict=True))
        texts = chain(table.heads, *(column.words for column in table.columns))
        write_sheet(
            out,
            csv_export.prediction_sheet(table, named, schema.answers, picks, scores),
            schema,
            force,
            texts,
        )
        where = "standard output" if out == "-" else spelling.printable(out)
        notes.append(f"Wrote {counted(len(picks), 'row')} to {where}.")
    filled = sum(features.filled.values())
    unseen = {schema.features[at]: list(values) for at, values in features.unseen.items()}

    def labels() -> list[str | None]:
        return list(map([*schema.answers, None].__getitem__, picks.tolist()))

    return Result(
        lambda: {
            "labels": labels(),
            "scores": np.where(picks >= 0, scores.astype(object), np.array(None)).tolist(),
            "path": out,
            "filled": filled,
            "unseen": unseen,
            "notes": notes,
        },
        lambda screen: chain(
            screen.wrap(*notes), () if out else answers.predictions(screen, labels(), scores)
        ),
    )
