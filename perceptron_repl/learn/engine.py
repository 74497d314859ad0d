"""Runs a plain loop interpreted or compiled, whichever gets the work ahead done sooner."""

import time
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from perceptron_repl import progress

P = ParamSpec("P")
R = TypeVar("R")

LOAD_SECONDS = 0.6  # what it costs to load numba and the cached machine code
TRIAL_SECONDS = 0.02  # many runs that could be long are over sooner than this


class _Engine:
    compiling = False
    unavailable = False
    interpreted_seconds = 0.0

    def expect(self, seconds: float) -> None:
        """Switch to compiled code if this much more interpreting would take longer than loading it."""
        spent = self.interpreted_seconds
        if spent > TRIAL_SECONDS and spent + seconds > LOAD_SECONDS:
            self.compile_now()

    def compile_now(self) -> None:
        self.compiling = not self.unavailable

    def start_afresh(self) -> None:
        """Forget the time spent so far: small jobs with a person's pauses between them do not add up."""
        self.interpreted_seconds = 0.0


ENGINE = _Engine()


def _for_python(value: Any) -> Any:
    """A memoryview shares an array's numbers and hands them over several times faster."""
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_for_python, value))
    return value


class Loop(Generic[P, R]):
    def __init__(self, function: Callable[P, R]) -> None:
        self._function: Callable[..., R] = function
        self._compiled: Callable[..., R] | None = None

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> R:
        if ENGINE.compiling and self._compiled is None:
            job = "Compiling the training loop; only the first time is slow"
            self._compiled = progress.wait_for(job, lambda: self._compile(arguments))
        if ENGINE.compiling and self._compiled:
            return self._compiled(*arguments)
        began = time.perf_counter()
        result = self._function(*map(_for_python, arguments))
        ENGINE.interpreted_seconds += time.perf_counter() - began
        return result

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., R] | None:
        try:
            from perceptron_repl.learn.compiler import compile_for
        except ImportError:
            ENGINE.compiling, ENGINE.unavailable = False, True
            return None
        compiled: Callable[..., R] = compile_for(self._function, arguments)
        return compiled
