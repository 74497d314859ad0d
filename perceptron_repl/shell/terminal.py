"""Running prompt_toolkit so that, whatever signal comes, the terminal is left as it was."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO, TypeVar

from prompt_toolkit import ANSI, Application, print_formatted_text
from prompt_toolkit.key_binding import KeyBindings, merge_key_bindings

from perceptron_repl import progress
from perceptron_repl.shell import signals
from perceptron_repl.shell.console import colour_bits

T = TypeVar("T")

# Asking where the cursor is costs a round trip, and a second's stall if the terminal never answers.
os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
os.environ["PROMPT_TOOLKIT_COLOR_DEPTH"] = f"DEPTH_{colour_bits()}_BIT"


def run_guarded(
    app: Application[Any], run: Callable[..., T], pre_run: Callable[[], object] | None = None
) -> T:
    """Call `run`, the application's own method or its session's, so that a signal ends it in good order."""
    loops: list[asyncio.AbstractEventLoop] = []
    signalled: list[bool] = []

    def leave() -> None:
        if signalled and app.is_running and not app.is_done:
            app.exit(result="")

    def on_signal() -> None:
        signalled.append(True)
        for loop in loops:
            with suppress(RuntimeError):  # it has just closed
                loop.call_soon_threadsafe(leave)

    def start() -> None:
        loops.append(asyncio.get_running_loop())
        loops[0].call_soon(leave)
        if pre_run:
            pre_run()

    with signals.held(on_signal), progress.silenced():  # progress would write over the screen
        return run(pre_run=start, handle_sigint=False, set_exception_handler=False)


def run_application(app: Application[None], pre_run: Callable[[], object] | None = None) -> None:
    """Run a full-screen application, which Ctrl-Z suspends."""
    keys = KeyBindings()
    keys.add("c-z")(lambda event: event.app.suspend_to_background())
    app.key_bindings = merge_key_bindings([keys, app.key_bindings or KeyBindings()])
    run_guarded(app, app.run, pre_run)


def print_in_colour(text: str, stream: TextIO) -> None:
    """Print through prompt_toolkit, without which the classic Windows console shows escape codes raw."""
    print_formatted_text(ANSI(text), end="", file=stream, flush=True)
