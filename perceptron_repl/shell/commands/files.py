"""Commands that write a file."""

from perceptron_repl import files
from perceptron_repl.data import spelling
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import modelfile
from perceptron_repl.shell.command import Result, choice, command
from perceptron_repl.shell.commands.looking import as_plain_text, picture
from perceptron_repl.shell.commands.predicting import FORCE, check_ending, file_parameter, write_sheet
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import csv_export, log_export


def _written(what: str, file: str) -> Result:
    return Result(
        lambda: {"path": file}, lambda screen: screen.wrap(f"Wrote {what} to {spelling.printable(file)}.")
    )


@command(
    "save",
    "write the model as JSON",
    file_parameter("where to write it"),
    FORCE,
    examples=("save model.json",),
)
def save(workspace: Workspace, file: str, force: bool = False) -> Result:
    """Save the model as JSON."""
    modelfile.save(workspace.outcome, file, force)
    return _written("the model", file)


@command(
    "export",
    "write data, log or plot",
    choice("what", "data|log|plot", "what to write", ("data", "log", "plot"), required=True),
    file_parameter("where to write it"),
    FORCE,
    examples=("export data points.csv", "export log steps.csv", "export plot plot.txt"),
)
def export(workspace: Workspace, what: str, file: str, force: bool = False) -> Result:
    """Write the data or the log as CSV, or the plot as text."""
    data = workspace.data
    if what == "plot":
        check_ending(file, ".txt")
        lines = picture(as_plain_text(workspace.console.screen), workspace)
        files.write(file, (line + "\n" for line in lines), force)
    elif what == "log" and not workspace.run.state.step:
        raise PerceptronError("The run has taken no step, so there is no log. `train` first.")
    else:
        sheet = csv_export.data_sheet(data) if what == "data" else log_export.log_sheet(workspace.run)
        write_sheet(file, sheet, data.schema, force)
    return _written(f"the {what}", file)
