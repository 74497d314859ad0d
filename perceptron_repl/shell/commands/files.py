"""Commands that answer for a whole file, or write one."""

from collections.abc import Iterable, Iterator

import numpy as np

from perceptron_repl import files
from perceptron_repl.data import catalog, words
from perceptron_repl.data.arrays import pieces
from perceptron_repl.data.dataset import Schema
from perceptron_repl.errors import PerceptronError, counted
from perceptron_repl.learn import modelfile
from perceptron_repl.learn.model import signs
from perceptron_repl.shell.command import FILES, Parameter, Result, choice, command
from perceptron_repl.shell.commands.looking import as_plain_text, picture
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import sheets
from perceptron_repl.view.text import Screen, number, pad, width

_FORCE = Parameter("--force", "", "replace the file if it exists")


def _file(help: str) -> Parameter:
    return Parameter("file", "FILE", help, also_offers=FILES, required=True, takes_rest=True)


def _written(what: str, file: str) -> Result:
    return Result(
        lambda: {"path": file}, lambda screen: screen.wrap(f"Wrote {what} to {words.printable(file)}.")
    )


def _write_sheet(file: str, lines: Iterable[str], schema: Schema, force: bool) -> None:
    if file.lower().endswith((".xlsx", ".xls", ".gz", ".json")):
        raise PerceptronError(
            f"This is written as CSV, which `{file}` would belie. Give a name that ends in .csv."
        )
    # Excel takes text for UTF-8 only if it starts with a byte-order mark.
    is_ascii = "".join([*schema.features, schema.label, *schema.classes]).isascii()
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
    x, notes = catalog.points_like(file, model.schema)
    complete, scores = ~np.isnan(x).any(axis=1), np.full(len(x), np.nan)
    scores[complete] = model.scores(x[complete])
    labels = np.array([*model.schema.sides, None])[
        np.where(complete, signs(scores, model.tie) > 0, 2)
    ].tolist()
    if out is not None:
        _write_sheet(
            out, sheets.prediction_sheet(model.schema.features, x, labels, scores), model.schema, force
        )
        notes.append(f"Wrote {counted(len(x), 'prediction')} to {words.printable(out)}.")

    def text(screen: Screen) -> Iterator[str]:
        yield from screen.wrap(" ".join(notes))
        if out is None:
            names = {name: screen.spell(name or "(missing)") for name in {*labels, "predicted"}}
            size, digits = max(map(width, names.values())), max(3, len(str(len(x))))
            names = {name: pad(shown, size, left=True) for name, shown in names.items()}
            yield screen.paint(f"{'row':>{digits}}  {names['predicted']}  score", bold=True)
            for piece in pieces(len(x), 4):
                rows = zip(range(1, len(x) + 1)[piece], labels[piece], scores[piece].tolist(), strict=True)
                yield "\n".join(
                    f"{row:{digits}}  {names[label]}  {number(score) if label else ''}".rstrip()
                    for row, label, score in rows
                )

    return Result(
        lambda: {
            "labels": labels,
            "scores": np.where(complete, scores.astype(object), np.array(None)).tolist(),
            "path": out,
        },
        text,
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
        files.write(
            file, (line + "\n" for line in picture(as_plain_text(workspace.console.screen), workspace)), force
        )
    elif what == "log" and not workspace.run.state.step:
        raise PerceptronError("The run has taken no step, so there is no log. `train` first.")
    else:
        _write_sheet(
            file,
            sheets.data_sheet(data) if what == "data" else sheets.log_sheet(workspace.run),
            data.schema,
            force,
        )
    return _written(f"the {what}", file)
