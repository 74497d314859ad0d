"""Commands that write a file."""

from perceptron_repl import files
from perceptron_repl.data.query import texts
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.kernels import Support
from perceptron_repl.shell.command import Result, choice, command
from perceptron_repl.shell.commands.plotting import export_plot
from perceptron_repl.shell.commands.predicting import (
    FORCE,
    check_ending,
    destination,
    file_parameter,
    write_sheet,
)
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import csv_export, log
from perceptron_repl.wording import counted


def _written(what: str, file: str, *notes: str) -> Result:
    fields = {"path": file, **({"notes": notes} if notes else {})}
    return Result(lambda: fields, lambda screen: screen.wrap(f"Wrote {what} to {destination(file)}.", *notes))


@command(
    "save",
    "write the model as JSON",
    file_parameter("where to write it"),
    FORCE,
    examples=("save model.json",),
)
def save(workspace: Workspace, file: str, force: bool = False) -> Result:
    """Save the model as JSON."""
    from perceptron_repl.learn import modelfile

    model = workspace.outcome.model
    modelfile.save(workspace.outcome, file, force)
    layer, notes = model.inputs.layer, []
    if isinstance(layer, Support):
        rows = counted(len(layer.points), "training row")
        notes.append(f"A curve is made of rows of the data, so the file holds {rows}.")
    if texts(model.schema.encoder):
        notes.append("The file holds the words of the training rows, with any names or numbers among them.")
    return _written("the model", file, *notes)


@command(
    "export",
    "data, log, table or plot",
    choice("what", "data|log|table|plot", "what to write", ("data", "log", "table", "plot"), required=True),
    file_parameter("where to write it; - is standard output"),
    FORCE,
    examples=(
        "export data points.csv",
        "export log steps.csv",
        "export table table.csv",
        "export plot plot.svg",
    ),
)
def export(workspace: Workspace, what: str, file: str, force: bool = False) -> Result:
    """Write the data, the log or the last table shown (of `log epochs`, `compare`, `trials` or `score`) as
    CSV. Or write the last plot shown: as a figure if FILE ends in .svg, else as text."""
    if what == "plot":
        export_plot(workspace, file, force)
    elif what == "table":
        if not (table := workspace.table):
            raise PerceptronError(
                "No table was shown yet. `log epochs`, `compare`, `trials` and `score` show one."
            )
        lines = list(table.sheet())
        check_ending(file, ".csv")
        is_plain = file == "-" or all(map(str.isascii, lines))  # else Excel needs a byte-order mark
        files.write(file, lines, force, "utf-8" if is_plain else "utf-8-sig")
        return _written(f"the table of {table.name}", file)
    elif what == "log":
        if not workspace.run.state.step:
            raise PerceptronError("The run has taken no step, so there is no log. `train` first.")
        write_sheet(file, log.sheet(workspace.run), workspace.schema, force)
    else:
        data = workspace.data
        write_sheet(file, csv_export.data_sheet(data), data.schema, force)
        if data.test:
            return _written("the training rows", file, "The test rows are not among them.")
    return _written(f"the {what}", file)
