"""Commands that answer for a whole file, or write one."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from perceptron_repl import files
from perceptron_repl.data import spelling
from perceptron_repl.data.dataset import Schema
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import modelfile
from perceptron_repl.learn.model import signs
from perceptron_repl.shell.command import FILES, Parameter, Result, choice, command
from perceptron_repl.shell.commands.looking import as_plain_text, picture
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import answers, csv_export
from perceptron_repl.wording import counted, listing

_FORCE = Parameter("--force", "", "replace the file if it exists")


def _file(help: str) -> Parameter:
    return Parameter("file", "FILE", help, also_offers=FILES, required=True, takes_rest=True)


def _written(what: str, file: str) -> Result:
    return Result(
        lambda: {"path": file}, lambda screen: screen.wrap(f"Wrote {what} to {spelling.printable(file)}.")
    )


def _check_ending(file: str, ending: str) -> None:
    if file.lower().endswith((".xlsx", ".xls", ".gz", ".json", ".png", ".jpg", ".svg", ".pdf")):
        raise PerceptronError(f"This can only be written as {ending}. Give a name with that ending.")


def _write_sheet(
    file: str, lines: Iterable[str], schema: Schema, force: bool, texts: Iterable[str] = ()
) -> None:
    _check_ending(file, ".csv")
    # Excel takes text for UTF-8 only if it starts with a byte-order mark.
    is_ascii = all(map(str.isascii, chain(schema.features, [schema.label], schema.classes, texts)))
    files.write(file, lines, force, "utf-8" if is_ascii else "utf-8-sig")


@command(
    "predict",
    "classify the rows of a file",
    _file("rows with the model's features, with or without labels"),
    Parameter("--out", "FILE", "write them as CSV, instead of showing them", also_offers=FILES),
    _FORCE,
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
        _write_sheet(out, sheet, model.schema, force, texts)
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


@command("save", "write the model as JSON", _file("where to write it"), _FORCE, examples=("save model.json",))
def save(workspace: Workspace, file: str, force: bool = False) -> Result:
    """Save the model as JSON."""
    modelfile.save(workspace.outcome, file, force)
    return _written("the model", file)


@command(
    "export",
    "write data, log or plot",
    choice("what", "data|log|plot", "what to write", ("data", "log", "plot"), required=True),
    _file("where to write it"),
    _FORCE,
    examples=("export data points.csv", "export log steps.csv", "export plot plot.txt"),
)
def export(workspace: Workspace, what: str, file: str, force: bool = False) -> Result:
    """Write the data or the log as CSV, or the plot as text."""
    data = workspace.data
    if what == "plot":
        _check_ending(file, ".txt")
        lines = picture(as_plain_text(workspace.console.screen), workspace)
        files.write(file, (line + "\n" for line in lines), force)
    elif what == "log" and not workspace.run.state.step:
        raise PerceptronError("The run has taken no step, so there is no log. `train` first.")
    else:
        sheet = csv_export.data_sheet(data) if what == "data" else csv_export.log_sheet(workspace.run)
        _write_sheet(file, sheet, data.schema, force)
    return _written(f"the {what}", file)
