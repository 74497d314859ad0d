"""The one door to speed: when loops are compiled, how long a block is, how arrays lie in memory.

Nothing that is decided here changes a result.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats
from perceptron_repl.learn.task import Task

P = ParamSpec("P")
R = TypeVar("R")

_LOAD_SECONDS = 0.1  # what it costs to load the cached machine code
_WAIT_SECONDS = 3  # at the prompt, lines up to this long are not worth the first, slow compilation
_TRIAL_SECONDS = 0.01  # many runs that could be long are over sooner than this
_SECONDS_PER_COST = 8e-8  # interpreted; a cost of 1 is about one multiplication
# A block is a few hundredths of a second of work, so Ctrl-C is heard at once.
_INTERPRETED_BLOCK, _COMPILED_BLOCK, _MOST_STEPS_IN_BLOCK = 1 << 17, 1 << 27, 1 << 18


class _Engine:
    compiling = False
    is_fixed = False  # by a test, or because there is no compiler
    interpreted_seconds = 0.0
    worth_seconds = _LOAD_SECONDS

    def expect(self, seconds: float) -> None:
        """Switch to compiled code if this much more interpreting would take longer than loading it."""
        if not (self.is_fixed or self.compiling) and self.interpreted_seconds + seconds > self.worth_seconds:
            self.compiling = is_available()
            self.is_fixed = not self.compiling


_engine = _Engine()


def is_available() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") == "0" and find_spec("numba") is not None


def put_off_first_compilation() -> None:
    """For a session in which a person waits for each line."""
    if not any(any(folder.glob("advance-*.native")) for folder in cache_folders()):
        _engine.worth_seconds = _WAIT_SECONDS


def cache_folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    own = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return [Path(__file__).with_name("__pycache__"), Path(own, "perceptron-repl")]


def start_afresh() -> None:
    """Forget the time spent so far: small jobs with a person's pauses between them do not add up."""
    _engine.interpreted_seconds = 0.0


@contextmanager
def forced(compiled: bool) -> Iterator[None]:
    was = _engine.compiling, _engine.is_fixed
    _engine.compiling, _engine.is_fixed = compiled, True
    try:
        yield
    finally:
        _engine.compiling, _engine.is_fixed = was


def each_run(job: str, items: Sequence[R]) -> Iterator[R]:
    """Go through `items`, each of which takes a run about as long as the others."""
    before = _engine.interpreted_seconds
    for done, item in enumerate(progress.each(job, items), 1):
        yield item
        if (spent := _engine.interpreted_seconds - before) > _TRIAL_SECONDS:
            _engine.expect(spent * (len(items) / done - 1))


def step_cost(task: Task, scans: bool, is_recorded: bool) -> int:
    """`scans` says that a step may score every row."""
    scoring = 8 + len(task.scores) * (4 + (0 if task.curved else task.width))
    adding = task.width // 2 + task.columns.size // 8
    return scoring * (1 + scans * len(task.labels) // 2) + adding + is_recorded * 20 * (task.width + 1)


def steps_in_block(cost: int, room: int, ahead: int, may_end: bool) -> int:
    """How many steps to take at once. `ahead` are to come in all, unless the run ends sooner."""
    is_on_trial = may_end and _engine.interpreted_seconds < _TRIAL_SECONDS
    _engine.expect(cost * (1 if is_on_trial else ahead) * _SECONDS_PER_COST)
    budget = _COMPILED_BLOCK if _engine.compiling else _INTERPRETED_BLOCK
    return min(room, budget // cost + 1, _MOST_STEPS_IN_BLOCK)


def should_fetch(task: Task, in_fixed_order: bool) -> bool:
    """Whether the loop would wait for memory. In file order, the processor foresees all but long rows."""
    if task.curved:
        return False
    return task.rows.size > 3_000_000 and task.width >= 128 if in_fixed_order else task.rows.size > 200_000


def aligned_copy(values: Floats) -> Floats:
    """A copy that starts on a cache line, which vector instructions read about a tenth faster."""
    if values.size < 16:
        return values.copy()
    room = np.empty(values.size + 8)
    first = -room.ctypes.data % 64 // 8
    copy = room[first : first + values.size].reshape(values.shape)
    copy[...] = values
    return copy


def for_loop(rows: Floats) -> Floats:
    return aligned_copy(rows) if 1000 < rows.size < 200_000 else np.ascontiguousarray(rows)


def _for_python(value: Any) -> Any:
    """A memoryview shares an array's numbers, and hands them over as Python's own, several times faster."""
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_for_python, value))
    return value


class Loop(Generic[P, R]):
    """A plain loop over arrays, run interpreted or compiled, whichever gets the work ahead done sooner.

    It may return a few whole numbers. Compiled, it gives back a list that starts with them.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self._function: Callable[..., R] = function
        self._compiled: dict[str, Callable[[list[Any]], Any]] = {}

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> R:
        if _engine.compiling:
            try:
                return self._call_compiled(arguments)
            except ImportError:  # numba does not work here
                if _engine.is_fixed:
                    raise
                _engine.compiling, _engine.is_fixed = False, True
        began = time.perf_counter()
        result = self._function(*map(_for_python, arguments))
        _engine.interpreted_seconds += time.perf_counter() - began
        return result

    def _call_compiled(self, arguments: tuple[Any, ...]) -> R:
        from perceptron_repl.learn.jit import native

        words: list[Any] = []
        kinds: list[str] = []
        native.pack(arguments, words, kinds)
        if (layout := "".join(kinds)) not in self._compiled:
            self._compiled[layout] = native.Native(self._function, arguments, layout)
        result: R = self._compiled[layout](words)
        return result
