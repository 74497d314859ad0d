"""Signals become exceptions, so that all is put back on the way out, but only where that is safe."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_ENDINGS = "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU"
_RETRY_SECONDS = 0.02

_waiting: list[int] = []
_holders: list[Callable[[], None]] = []


class Ended(SystemExit):
    """A signal other than Ctrl-C's."""


def install() -> None:
    for name in _ENDINGS:
        # One that the caller ignores, as `nohup` does a hang-up, stays ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _on_signal)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly after `| head`
        sys.unraisablehook = _on_unraisable


@contextmanager
def held(on_signal: Callable[[], None] = lambda: None) -> Iterator[None]:
    """A signal only calls `on_signal`, and takes effect when the block is over."""
    _holders.append(on_signal)
    try:
        if _waiting:
            on_signal()
        yield
    finally:
        _holders.pop()
        if _waiting and not _holders:
            _take_effect()


def die_of_interrupt() -> None:
    """By the signal itself, so that a shell's loop of runs ends too."""
    if sys.platform != "win32":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGINT)


def _on_signal(number: int, frame: FrameType | None) -> None:
    is_retry = bool(_waiting) and signal.Signals(number).name == "SIGALRM"
    if not is_retry:
        _waiting.append(number)
    if _holders:
        _holders[-1]()
    elif _is_importing(frame) and sys.platform != "win32":  # a library cut short would stay broken
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
    else:
        _take_effect()


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _take_effect() -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, 0)
    endings = [number for number in _waiting if number != signal.SIGINT]
    _waiting.clear()
    raise Ended(128 + endings[0]) if endings else KeyboardInterrupt


def _on_unraisable(lost: Any) -> None:
    """Python drops an exception that is raised in a finaliser, so the signal is tried again."""
    if not isinstance(lost.exc_value, Ended | KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    _waiting.append(lost.exc_value.args[0] - 128 if isinstance(lost.exc_value, Ended) else signal.SIGINT)
    signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
