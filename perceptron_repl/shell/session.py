"""Running one line. The prompt, scripts and -c all end here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from perceptron_repl import files
from perceptron_repl.data import numerals, query
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import compile
from perceptron_repl.shell import command, signals
from perceptron_repl.shell.command import Result
from perceptron_repl.shell.commands import asking
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.wording import nearest, suggestion

QUIT = ("q", "quit", "exit")
_LONGEST_LINE = 1_000_000
_STARTS_AS_NUMBER = re.compile(r"(?i)[-+.,\d(\[]|(nan|inf|infinity)\b")


def is_quit(line: str) -> bool:
    return numerals.plain(line).lower() in QUIT


def prompt_text(workspace: Workspace) -> str:
    """Return the prompt, which says what bare numbers would mean."""
    if not workspace.has_model:
        return "iterations> "
    names = workspace.schema.features
    listed = ",".join(names)
    fits = len(listed) <= min(52, workspace.console.screen.width * 2 // 3)
    return f"{listed}> " if fits else f"x1,...,x{len(names)}> "


def _is_query_in_words(workspace: Workspace, line: str) -> bool:
    """A command's name wins, unless a feature has that name too and is being given a value."""
    encoder, first_word = workspace.schema.encoder, (command.raw_words(line) or [""])[0]
    is_given_value = line[len(first_word) :].lstrip().startswith(("=", ",")) and not query.is_all_text(
        encoder
    )
    if first_word.lower() in ("?", *command.COMMANDS) and not is_given_value:
        return False
    if query.is_all_text(encoder) and _is_mistyped_command(line, encoder):
        hint = suggestion(first_word.lower(), command.COMMANDS)
        raise PerceptronError(f'{hint} To ask about these words, put them in "quotes".')
    return query.is_query(line, encoder)


def _is_mistyped_command(line: str, encoder: Encoder) -> bool:
    """Say whether a line is an unknown word that is nearly a command, perhaps with a file."""
    found = re.fullmatch(r"([a-z]+)( \S+\.\w+)?", line)
    return bool(found and nearest(found[1], command.COMMANDS) and query.read(found[1], encoder).notes)


def _run_command(workspace: Workspace, line: str) -> Result:
    name, *given = command.split(line)
    if name.lower() in ("?", "help") or "--help" in given:
        topics = given if name.lower() in ("?", "help") else [name]
        name, given = "help", [topic.lstrip("-") for topic in topics]
    entry = command.find(name)
    return entry.handler(workspace, **entry.parse(given))


def _run_unless_sentence(workspace: Workspace, line: str) -> Result:
    """Run a command, though the model takes sentences, and one may start with a command's name."""
    name, *given = command.raw_words(line)
    is_plain_words = bool(given) and not re.search(r"""["'/\\]|\w\.\w|\s-""", line)
    hint = f'To ask about a sentence that starts with `{name}`, put it in "quotes".'
    takes_any_words = name.lower() in ("save", "export", "add")
    if (is_plain_words and takes_any_words) or (name.istitle() and (is_plain_words or not given)):
        raise PerceptronError(
            f"That could be a command or a sentence. {hint} For the command, type it in lower case"
            + (", and quote what follows it." if takes_any_words else ".")
        )
    try:
        return _run_command(workspace, line)
    except PerceptronError as error:
        is_sentence = is_plain_words or name.lower() not in command.COMMANDS
        raise PerceptronError(f"{error} {hint}") if is_sentence else error from None


def repeat_of(line: str) -> str:
    """Return what Enter on an empty line then does. Settings would start the run anew, so are left off."""
    found = re.match(r"(?i)\s*(next|back)(\s+\d+)?(?!\S)", line)
    return found[0] if found else ""


def takes_standard_output(line: str) -> bool:
    """Say whether the line would write a file to standard output."""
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
    takes_sentences = workspace.has_model and query.is_all_text(workspace.schema.encoder)
    if _STARTS_AS_NUMBER.match(numerals.plain(line)) and not takes_sentences:
        line = line.partition("#")[0].strip()
        if workspace.has_model or numerals.to_number(line) is None:
            return asking.query(workspace, line)
        line = f"train {line}"
    if takes_sentences and line.isdecimal():
        raise PerceptronError(f'To train more, type `train {line}`. To ask about the number, type "{line}".')
    if workspace.has_model and _is_query_in_words(workspace, line):
        return asking.query(workspace, line)
    return _run_unless_sentence(workspace, line) if takes_sentences else _run_command(workspace, line)


@contextmanager
def all_or_nothing(workspace: Workspace) -> Iterator[None]:
    """A line that fails changes nothing. One that is interrupted keeps what it has done."""
    now, earlier = workspace.now, workspace.earlier
    state = now.run and now.run.state
    workspace.console.clear_progress()
    compile.start_afresh()
    try:
        yield
    except Exception as error:
        workspace.now, workspace.earlier = now, earlier
        if now.run and state:
            now.run.state = state
        if isinstance(error, PerceptronError | OSError):
            raise
        # A library that cannot be mapped, or a thread that cannot start, is out of memory too.
        if isinstance(error, MemoryError) or re.search("map segment|start new thread|bad_alloc", str(error)):
            raise PerceptronError(
                "There is not enough memory for that. Use fewer rows or features."
            ) from error
        raise PerceptronError(
            f"That met a fault in the program ({type(error).__name__}: {error}). Your work is as it was."
        ) from error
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
                console.write_json(result.json())
            else:
                for text in result.text(console.screen):
                    signals.catch_up()  # drawing may have imported a library, which puts Ctrl-C off
                    console.write(text)
    except PerceptronError as error:
        console.fail(error)
        return error
    return None


def report_stop(workspace: Workspace) -> None:
    """Say what Ctrl-C has left."""
    run, message = workspace.now.run, "Stopped."
    if run and workspace.now.trained:
        message += f" The model is kept, at step {run.state.step:,}; `train` goes on."
    if not workspace.console.json:
        workspace.console.write("")
    workspace.console.fail(PerceptronError(message))
