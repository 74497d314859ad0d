"""Signals become exceptions, so that all is put back on the way out, but only where that is safe."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, TracebackType
from typing import Any

_ENDINGS = "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU"
_RETRY_SECONDS = 0.002

_waiting: list[int] = []
_holders: list[Callable[[], None]] = []


class Ended(SystemExit):
    """The program was ended by a signal other than Ctrl-C's."""


def install() -> None:
    sys.excepthook = _on_uncaught
    for name in _ENDINGS:
        # One that the caller ignores, as `nohup` does a hang-up, stays ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _on_signal)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly after `| head`
        sys.unraisablehook = _on_unraisable


@contextmanager
def held(on_signal: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Put signals off until the block is over. Meanwhile, each only calls `on_signal`."""
    _holders.append(on_signal)
    try:
        if _waiting:
            on_signal()
        yield
    finally:
        _holders.pop()
        catch_up()


def _on_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """After Ctrl-C, end the program by the signal itself, so that a shell's loop of runs ends too."""
    if not isinstance(error, KeyboardInterrupt):
        sys.__excepthook__(kind, error, trace)
    elif sys.platform != "win32":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGINT)


def catch_up() -> None:
    """Let a signal that had to wait take effect now."""
    if _waiting and not _holders:
        _take_effect()


def _on_signal(number: int, frame: FrameType | None) -> None:
    is_retry = bool(_waiting) and signal.Signals(number).name == "SIGALRM"
    if not is_retry:
        _waiting.append(number)
    if _holders:
        _holders[-1]()
    elif _must_finish(frame) and sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
    else:
        _take_effect()


def _must_finish(frame: FrameType | None) -> bool:
    """Say whether an import or a hook is running. Cut short, one stays broken and the other prints."""
    hooks = _on_uncaught.__code__, _on_unraisable.__code__
    while frame and not (frame.f_code in hooks or frame.f_code.co_filename.startswith("<frozen importlib")):
        frame = frame.f_back
    return frame is not None


def _take_effect() -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, 0)
    endings = [number for number in _waiting if number != signal.SIGINT]
    _waiting.clear()
    raise Ended(128 + endings[0]) if endings else KeyboardInterrupt


def _on_unraisable(lost: Any) -> None:
    """Try a signal again if its exception was raised in a finaliser, where Python drops it.

    Any other such exception comes from an object that a signal left half made, and is ignored.
    """
    if not isinstance(lost.exc_value, Ended | KeyboardInterrupt):
        return
    _waiting.append(lost.exc_value.args[0] - 128 if isinstance(lost.exc_value, Ended) else signal.SIGINT)
    signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
