"""Running one line. The prompt, scripts and -c all end here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from perceptron_repl import files
from perceptron_repl.data import numerals, query
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import jit
from perceptron_repl.shell import command, signals
from perceptron_repl.shell.command import Result
from perceptron_repl.shell.commands import asking
from perceptron_repl.shell.workspace import Workspace

QUIT = ("q", "quit", "exit")
_LONGEST_LINE = 1_000_000
_STARTS_AS_NUMBER = re.compile(r"(?i)[-+.,\d(\[]|(nan|inf|infinity)\b")


def is_quit(line: str) -> bool:
    return numerals.plain(line).lower() in QUIT


def prompt_text(workspace: Workspace) -> str:
    """It says what bare numbers would mean."""
    if not workspace.has_model:
        return "iterations> "
    names = workspace.schema.features
    listed = ",".join(names)
    fits = len(listed) <= min(52, workspace.console.screen.width * 2 // 3)
    return f"{listed}> " if fits else f"x1,...,x{len(names)}> "


def _is_query_in_words(workspace: Workspace, line: str, first_word: str) -> bool:
    """A command's name wins, unless a feature has that name too and is being given a value."""
    if first_word.lower() in command.COMMANDS and not line[len(first_word) :].lstrip().startswith(("=", ",")):
        return False
    return query.is_query(line, workspace.schema.encoder)


def repeat_of(line: str) -> str:
    """What Enter on an empty line then does. Settings would start the run anew, so they are left off."""
    found = re.match(r"(?i)\s*(next|back)(\s+\d+)?(?!\S)", line)
    return found[0] if found else ""


def takes_standard_output(line: str) -> bool:
    """Whether the line would write a file there."""
    name, *given = command.split(line) or [""]
    if name.lower() not in ("predict", "export", "save"):
        return False
    try:
        options = command.COMMANDS[name.lower()].parse(given)
    except PerceptronError:
        return False
    target = options.get("out" if name.lower() == "predict" else "file")
    return target is not None and files.open_descriptor(target) == 1


def interpret(workspace: Workspace, line: str) -> Result:
    if len(line) > _LONGEST_LINE or "\0" in line:
        raise PerceptronError("That line is too long, or is not text. Is it a data file? `load` reads those.")
    if _STARTS_AS_NUMBER.match(numerals.plain(line)):
        line = line.partition("#")[0].strip()
        if workspace.has_model or numerals.to_number(line) is None:
            return asking.query(workspace, line)
        line = f"train {line}"
    name, *given = command.split(line)
    if workspace.has_model and _is_query_in_words(workspace, line, name):
        return asking.query(workspace, line)
    if name.lower() in ("?", "help") or "--help" in given:
        topics = given if name.lower() in ("?", "help") else [name]
        name, given = "help", [topic.lstrip("-") for topic in topics]
    entry = command.find(name)
    return entry.handler(workspace, **entry.parse(given))


@contextmanager
def all_or_nothing(workspace: Workspace) -> Iterator[None]:
    """A line that fails changes nothing. One that is interrupted keeps what it has done."""
    now, earlier = workspace.now, workspace.earlier
    state = now.run and now.run.state
    workspace.console.clear_progress()
    jit.start_afresh()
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


def execute(workspace: Workspace, line: str) -> PerceptronError | None:
    """Run a line and show its result, or show its failure and give that back."""
    line, console = line.strip().removeprefix("\ufeff"), workspace.console
    if not line or line.startswith("#"):
        return None
    try:
        with all_or_nothing(workspace):
            result = interpret(workspace, line)
            signals.catch_up()
            if console.json:
                from perceptron_repl.shell.jsonline import encode

                for piece in encode(console.with_next_answer | result.json()):
                    console.write(piece, end="")
                console.with_next_answer = {}
            else:
                for text in result.text(console.screen):
                    console.write(text)
    except PerceptronError as error:
        console.fail(error)
        return error
    return None


def report_stop(workspace: Workspace) -> None:
    """After Ctrl-C."""
    run, message = workspace.now.run, "Stopped."
    if run and workspace.now.trained:
        message += f" The model is kept, at step {run.state.step:,}; `train` goes on."
    if not workspace.console.json:
        workspace.console.write("")
    workspace.console.fail(PerceptronError(message))
