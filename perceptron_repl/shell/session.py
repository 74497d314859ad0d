"""Running one line. The prompt, scripts and -c all end here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from perceptron_repl.data import spelling
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.engine import ENGINE
from perceptron_repl.shell import command
from perceptron_repl.shell.command import Result
from perceptron_repl.shell.commands import looking
from perceptron_repl.shell.workspace import Workspace

QUIT = ("q", "quit", "exit")
_LONGEST_LINE = 1_000_000
_STARTS_AS_NUMBER = re.compile(r"(?i)[-+.,\d(\[]|(nan|inf|infinity)\b")


def is_quit(line: str) -> bool:
    return spelling.plain(line).lower() in QUIT


def prompt_text(workspace: Workspace) -> str:
    """It says what bare numbers would mean."""
    if not workspace.has_model:
        return "iterations> "
    names = (workspace.now.saved.model if workspace.now.saved else workspace.data).schema.features
    listed = ",".join(names)
    fits = len(listed) <= min(52, workspace.console.screen.width * 2 // 3)
    return f"{listed}> " if fits else f"x1,...,x{len(names)}> "


def interpret(workspace: Workspace, line: str) -> Result:
    if len(line) > _LONGEST_LINE or "\0" in line:
        raise PerceptronError("That line is too long, or is not text. Is it a data file? `load` reads those.")
    if _STARTS_AS_NUMBER.match(spelling.plain(line)):
        line = line.partition("#")[0].strip()
        if workspace.has_model or spelling.to_number(line) is None:
            return looking.query(workspace, line)
        line = f"train {line}"
    name, *given = command.split(line)
    if name == "?" or "--help" in given:
        name, given = "help", given if name == "?" else [name]
    entry = command.find(name)
    return entry.handler(workspace, **entry.parse(given))


@contextmanager
def all_or_nothing(workspace: Workspace) -> Iterator[None]:
    """A line that fails changes nothing. One that is interrupted keeps what it has done."""
    now, earlier = workspace.now, workspace.earlier
    state = now.run and now.run.state
    workspace.console.clear_progress()
    ENGINE.start_afresh()
    try:
        yield
    except (PerceptronError, MemoryError) as error:
        workspace.now, workspace.earlier = now, earlier
        if now.run and state:
            now.run.state = state
        if isinstance(error, MemoryError):
            raise PerceptronError(
                "There is not enough memory for that. Use fewer rows or features."
            ) from error
        raise
    finally:
        workspace.console.clear_progress()


def execute(workspace: Workspace, line: str) -> bool:
    """Run a line and show its result or its failure. True if it succeeded."""
    line, console = line.strip().removeprefix("\ufeff"), workspace.console
    if not line or line.startswith("#"):
        return True
    try:
        with all_or_nothing(workspace):
            result = interpret(workspace, line)
            if console.json:
                from perceptron_repl.shell.jsonline import encode

                for piece in encode(result.json()):
                    console.write(piece, end="")
            else:
                for text in result.text(console.screen):
                    console.write(text)
    except PerceptronError as error:
        console.fail(str(error))
        return False
    return True


def stopped(workspace: Workspace) -> str:
    """What to say after Ctrl-C."""
    if not (workspace.now.run and workspace.now.trained):
        return "Stopped."
    return f"Stopped. The model is kept, at step {workspace.now.run.state.step:,}; `train` goes on."
