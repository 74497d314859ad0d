"""The program's arguments, and where its lines come from."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterable

from perceptron_repl import __version__, progress
from perceptron_repl.data import spelling
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.commands.loading import load
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.session import all_or_nothing, execute, is_quit, prompt_text, stopped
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
        extra = spelling.printable(" ".join(unknown))
        parser.error(
            f'no use for {extra}. A command and its options go in -c, as in -c "load my.csv --label kind"'
        )
    return arguments


def run(given: list[str]) -> int:
    arguments = _arguments(given)
    _handle_signals()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    workspace = Workspace(Console(arguments.ascii, arguments.json))
    progress.listeners.append(workspace.console.show_progress)
    interactive = arguments.lines is None and sys.stdin.isatty()
    try:
        is_open = _open(workspace, arguments.source, interactive)
        # At the prompt, a file that needs options can be loaded again with them.
        if not is_open and not (interactive and os.path.isfile(arguments.source)):
            return 1
        return _converse(workspace) if interactive else _run_script(workspace, arguments.lines or sys.stdin)
    except OSError as error:  # the output's disk is full, or the terminal is gone
        print(f"Cannot go on: {error.strerror}.", file=sys.stderr, flush=True)
        return 1
    except SystemExit as leaving:
        return int(leaving.code or 0)


def _handle_signals() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly after `| head`
        for ending in (signal.SIGHUP, signal.SIGTERM):  # unwind, to put the terminal back and remove drafts
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))


def _open(workspace: Workspace, source: str | None, interactive: bool) -> bool:
    console = workspace.console
    try:
        with all_or_nothing(workspace):
            result = load(workspace, DEFAULT_SOURCE if source is None else source)
    except PerceptronError as error:
        console.fail(str(error))
        return False
    workspace.earlier = ()
    if not console.json and (interactive or (source and not workspace.has_model)):
        console.write("\n".join(result.text(console.screen)))
        if interactive and not workspace.has_model:
            console.write("\n".join(console.screen.wrap(*_WELCOME)))
    return True


def _run_script(workspace: Workspace, lines: Iterable[str]) -> int:
    for line in lines:
        if is_quit(line):
            break
        if not execute(workspace, line):
            return 1
    return 0


def _ask_plainly(workspace: Workspace) -> str:
    shown = sys.stdout if sys.stdout.isatty() and not workspace.console.json else sys.stderr
    print(prompt_text(workspace), end="", file=shown, flush=True)
    try:
        return input()
    except (EOFError, KeyboardInterrupt):
        print(file=shown, flush=True)
        raise


def _converse(workspace: Workspace) -> int:
    ask: Callable[[Workspace], str] = _ask_plainly
    if workspace.console.can_edit:
        from perceptron_repl.shell.prompt import Prompt

        ask = Prompt(workspace).ask
    while True:
        try:
            typed = ask(workspace).splitlines()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return 0
        try:
            for line in typed:  # a paste brings several at once
                if is_quit(line):
                    return 0
                execute(workspace, line)
        except KeyboardInterrupt:
            if not workspace.console.json:
                workspace.console.write("")
            workspace.console.fail(stopped(workspace))
