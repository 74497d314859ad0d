"""The program's arguments, and where its lines come from."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable

from perceptron_repl import __version__, progress
from perceptron_repl.data import strings
from perceptron_repl.errors import PerceptronError, Question
from perceptron_repl.shell import session, signals
from perceptron_repl.shell.commands.loading import describe, load, with_preview
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.workspace import Workspace

DEFAULT_SOURCE = "eight-points"
_WELCOME = (
    "Type a number of iterations to train. `load` or `generate` changes the data.",
    "`help` lists the commands; `q` quits.",
)


def _arguments(given: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="perceptron-repl",
        description="Train a perceptron in the terminal and see what it does. `-c help` lists the commands.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "source", nargs="?", metavar="SOURCE", help="a bundled set, a data file or a saved model"
    )
    parser.add_argument("--label", metavar="COL", help="SOURCE's column of classes, by header or position")
    parser.add_argument(
        "-c", dest="lines", action="append", metavar="LINE", help="run this line and exit; may repeat"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each line")
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    # argparse would take the query -1,2 for an option, but not with a space before it.
    arguments, unknown = parser.parse_known_args(
        [f" {word}" if before == "-c" else word for before, word in zip(["", *given], given, strict=False)]
    )
    if unknown:
        extra = strings.printable(" ".join(unknown))
        parser.error(
            f'no use for {extra}. A command and its options go in -c, as in -c "load my.csv --ignore id"'
        )
    if arguments.label is not None and arguments.source is None:
        parser.error("--label goes with a SOURCE, as in my.csv --label kind")
    return arguments


def run(given: list[str]) -> int:
    arguments = _arguments(given)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    workspace = Workspace(Console(arguments.ascii, arguments.json, stdin_is_free=arguments.lines is not None))
    warnings.showwarning = lambda message, *where, **_: workspace.console.complain(str(message))
    progress.listeners.append(workspace.console.show_progress)
    try:
        if arguments.lines is None and sys.stdin.isatty():
            return _run_prompt(workspace, arguments)
        return _run_script(workspace, arguments)
    except OSError as error:  # the output's disk is full, or the terminal is gone
        workspace.console.complain(f"Cannot go on: {error.strerror}.")
        return 1
    finally:
        with signals.held():
            workspace.keep_typed_rows()


def _open(workspace: Workspace, arguments: argparse.Namespace) -> PerceptronError | None:
    """Load SOURCE. If that fails, show the error and return it."""
    options = {} if arguments.label is None else {"label": arguments.label}
    try:
        with session.all_or_nothing(workspace):
            result = load(workspace, arguments.source or DEFAULT_SOURCE, **options)
    except PerceptronError as error:
        workspace.console.fail(error)
        return error
    workspace.earlier = ()
    if workspace.console.json and arguments.source:
        workspace.console.pending_fields = {"source": result.json()}
    return None


def _summary(workspace: Workspace, source: str | None) -> list[str]:
    data = workspace.now.data
    return describe(workspace.now, f"Loaded {data.name if data else strings.tidy(source or '')}")


def _lines_so_far(lines: list[str] | None) -> Iterable[str]:
    """Return the lines of -c, or those of a script on standard input that have come so far."""
    stream = getattr(sys.stdin, "buffer", None)
    if lines is None and isinstance(stream, io.BufferedReader):
        return stream.peek().decode(errors="replace").splitlines()
    return lines or ()


def _run_script(workspace: Workspace, arguments: argparse.Namespace) -> int:
    console = workspace.console
    if _open(workspace, arguments):
        return 1
    if any(map(session.takes_standard_output, _lines_so_far(arguments.lines))):
        console.give_up_standard_output()
    if arguments.source and not console.json and not workspace.has_model:
        console.write("\n".join(console.screen.wrap(*_summary(workspace, arguments.source))))
    for line in arguments.lines or sys.stdin:
        if session.is_quit(line):
            break
        if session.takes_standard_output(line):
            console.give_up_standard_output()
        if session.execute(workspace, line):
            return 1
    return 0


def _ask_plainly(workspace: Workspace, typed_in: str) -> str:
    """Read a line without editing. Nothing can be typed in beforehand, so show what Enter takes."""
    shown = sys.stdout if sys.stdout.isatty() and not workspace.console.json else sys.stderr
    print(session.prompt_text(workspace) + f"[{typed_in}] " * bool(typed_in), end="", file=shown, flush=True)
    try:
        return input() or typed_in
    except (EOFError, KeyboardInterrupt):
        print(file=shown, flush=True)
        raise


def _run_prompt(workspace: Workspace, arguments: argparse.Namespace) -> int:
    console = workspace.console
    console.is_interactive = True
    failure = _open(workspace, arguments)
    # A file that failed can be loaded again at the prompt, with options.
    if failure and not os.path.isfile(os.path.expanduser(arguments.source)):
        return 1
    if not failure and not console.json:
        lines = [*_summary(workspace, arguments.source), *(() if workspace.has_model else _WELCOME)]
        console.write("\n".join(with_preview(console.screen, workspace, lines)))
    ask: Callable[[Workspace, str], str] = _ask_plainly
    if console.can_edit:
        from perceptron_repl.shell.prompt import Prompt

        ask = Prompt(workspace).ask
    again = ""
    typed: list[str] = []
    while True:
        try:
            if typed:  # Ctrl-C cut these lines short
                typed = []
                session.report_stop(workspace)
            typed_in, failure = failure.lines[0] if isinstance(failure, Question) else "", None
            typed = (ask(workspace, typed_in).strip() or again).splitlines()  # a paste brings several
            for line in typed:
                if session.is_quit(line):
                    return 0
                failure = session.execute(workspace, line)
                again = "" if failure else session.repeat_of(line)
            workspace.keep_typed_rows()
            typed = []
        except KeyboardInterrupt:
            continue
        except EOFError:
            return 0
