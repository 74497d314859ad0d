"""The command that answers for a whole file, and what the commands that write files share."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from perceptron_repl import files
from perceptron_repl.data import spelling
from perceptron_repl.data.dataset import Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import signs
from perceptron_repl.shell.command import FILES, Parameter, Result, command
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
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
    is_ascii = all(map(str.isascii, chain(schema.features, [schema.label], schema.classes, texts)))
    files.write(file, lines, force, "utf-8" if is_ascii else "utf-8-sig")


@command(
    "predict",
    "classify the rows of a file",
    file_parameter("rows with the model's features, with or without labels"),
    Parameter("--out", "FILE", "write them as CSV, instead of showing them", also_offers=FILES),
    FORCE,
    examples=("predict test.csv", "predict test.csv --out answers.csv"),
)
def predict(workspace: Workspace, file: str, out: str | None = None, force: bool = False) -> Result:
    """Give a class and a score for each row of a file."""
    model = workspace.outcome.model
    if file not in catalog.BUNDLED:
        files.existing(file, "For one point, type just its numbers; to write the answers, add `--out FILE`.")
    points = catalog.points_like(file, model.schema, with_others=out is not None)
    complete, scores = ~np.isnan(points.x).any(axis=1), np.full(len(points.x), np.nan)
    scores[complete] = model.scores(points.x[complete])
    picks = np.where(complete, signs(scores, model.tie) > 0, 2)
    labels, notes = np.array([*model.schema.sides, None])[picks].tolist(), points.notes
    if gaps := (np.flatnonzero(~complete) + 1).tolist():
        notes.append(f"No prediction for {counted(len(gaps), 'row')} with a missing value: {listing(gaps)}.")
    if out is not None:
        texts = (cell for name, column in points.others for cell in (name, *column))
        sheet = csv_export.prediction_sheet(model.schema.features, points, labels, scores)
        write_sheet(out, sheet, model.schema, force, texts)
        notes.append(f"Wrote {counted(len(labels), 'row')} to {spelling.printable(out)}.")

    return Result(
        lambda: {
            "labels": labels,
            "scores": np.where(complete, scores.astype(object), np.array(None)).tolist(),
            "path": out,
        },
        lambda screen: chain(
            screen.wrap(" ".join(notes)), () if out else answers.predictions(screen, labels, scores)
        ),
    )
