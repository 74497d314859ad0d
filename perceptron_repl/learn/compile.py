"""Running a loop interpreted or compiled by numba, whichever gets the work ahead done sooner.

Nothing that is decided here changes a result.
"""

import inspect
import os
import threading
import time
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from perceptron_repl import progress
from perceptron_repl.data import rows
from perceptron_repl.learn import exact, loop, rule, task

P = ParamSpec("P")
R = TypeVar("R")

_IMPORT_SECONDS, _LOAD_SECONDS, _COMPILE_SECONDS = 0.2, 0.01, 5.0  # to import numba, load a loop, compile one
_SECONDS_PER_COST = 1.5e-7  # interpreted; a cost of 1 is about one multiplication
_TRIAL_SECONDS = 0.02  # many runs that could be long are over sooner than this
_LEAST_ADDRESS_SPACE = 10**9  # with fewer bytes LLVM may abort, which cannot be caught
# The loops allocate nothing, and counting references would make narrow data five times slower.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


class _Engine:
    def __init__(self) -> None:
        self.forced: bool | None = None  # by a test, or because numba cannot run
        self.chosen: set[Loop[..., Any]] = set()  # the loops that are worth compiling
        self.seconds: defaultdict[Loop[..., Any], float] = defaultdict(float)  # spent interpreting each


_engine, _lock = _Engine(), threading.Lock()


def start_afresh() -> None:
    """Forget the time spent so far: small jobs with a person's pauses between them do not add up."""
    _engine.seconds.clear()


@contextmanager
def forced(compiled: bool) -> Iterator[None]:
    """Compile every loop, or none, as tests and benchmarks need to."""
    was, _engine.forced = _engine.forced, compiled
    try:
        yield
    finally:
        _engine.forced = was


class Loop(Generic[P, R]):
    """A plain function over arrays. A minor one is quick to compile once any other has been."""

    def __init__(self, function: Callable[P, R], is_minor: bool = False) -> None:
        self._function, self._is_minor = function, is_minor
        self._compiled: Callable[P, R] | None = None

    @property
    def is_compiled(self) -> bool:
        return self in _engine.chosen if _engine.forced is None else _engine.forced

    def expect(self, cost: float, may_end_soon: bool = False) -> None:
        """Switch to compiled code if work of this cost, with what was interpreted so far, repays that."""
        if _engine.forced is not None or self.is_compiled or os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
            return
        spent = _engine.seconds[self]
        seconds = spent + (0 if may_end_soon and spent < _TRIAL_SECONDS else cost * _SECONDS_PER_COST)
        if seconds > (_LOAD_SECONDS if _engine.chosen else _IMPORT_SECONDS):
            with _interpreting_on_failure():
                # On another thread, since a Ctrl-C inside numba could leave its locks held for good.
                is_cached = progress.wait_for("Loading the training loop", lambda: _is_cached(self._function))
                is_quick = is_cached or (self._is_minor and _engine.chosen)
                if is_quick or seconds > _COMPILE_SECONDS:
                    _engine.chosen.add(self)

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> R:
        if self.is_compiled and not self._compiled:
            with _interpreting_on_failure():
                job = "Compiling the training loop; only the first time is slow"
                self._compiled = progress.wait_for(job, lambda: _compile(self._function, arguments))
        if self.is_compiled and self._compiled:
            return self._compiled(*arguments, **named)
        began = time.perf_counter()
        result = self._function(*arguments, **named)
        _engine.seconds[self] += time.perf_counter() - began
        return result


@contextmanager
def _interpreting_on_failure() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _engine.forced is not False:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            _engine.forced = False
            warnings.warn(f"Training is slower, as numba cannot run: {cause}", RuntimeWarning, stacklevel=1)


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    with _lock:
        dispatcher = _dispatcher(function)
        signature = tuple(map(_numba().typeof, arguments))
        try:
            dispatcher.compile(signature)
        except Exception:  # a damaged cache would raise in every later run
            for path in _cache_files(dispatcher):
                path.unlink(missing_ok=True)
            dispatcher.compile(signature)
    return dispatcher


@cache
def _is_cached(function: Callable[..., Any]) -> bool:
    with _lock:
        return bool(_cache_files(_dispatcher(function)))


def _cache_files(dispatcher: Any) -> list[Path]:
    folder = dispatcher.stats.cache_path
    return list(Path(folder).glob(f"*{dispatcher.py_func.__qualname__}*.nb?")) if folder else []


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    # numba's cache watches only the function's own file, so its name gets a checksum of all that it calls.
    modules = rule, task, exact, loop, rows, inspect.getmodule(Loop)
    checksum = zlib.crc32(b"".join(Path(inspect.getfile(each)).read_bytes() for each in modules if each))
    function.__qualname__ = f"{function.__name__}_{checksum:08x}"
    try:
        return _numba().njit(function, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # there is no place for a cache
        return _numba().njit(function, nogil=True, **_OPTIONS)


@cache
def _numba() -> Any:
    """Import numba, and tell it of the functions that the loops call."""
    if os.name == "posix":
        import resource

        if 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _LEAST_ADDRESS_SPACE:
            raise MemoryError("the limit on memory leaves it too little room")
    import numba
    from numba.extending import intrinsic, overload, register_jitable

    inlined, fetch = _OPTIONS | {"forceinline": True}, intrinsic(_prefetch_instruction)
    overload(loop.prefetch, jit_options=inlined, strict=False)(
        lambda array, place: lambda array, place: fetch(array.ctypes.data + place * array.itemsize)
    )
    # Only a dot product may be added up in any order, for vector instructions: `exact` allows for that.
    in_any_order = inlined | {"fastmath": {"reassoc", "contract"}}
    overload(task.dot, jit_options=in_any_order, strict=False)(lambda w, rows, row: task.dot_row)
    in_every_step = {*_functions(rule), task.add, task.class_of, exact.compare, exact.highest}
    in_every_step |= {loop.take_steps, loop.judge_all, loop.visit, loop.fetch_row}
    for function in {*in_every_step, *_functions(loop), *exact.COMPILED} - {loop.prefetch}:
        fastmath = {"nnan", "nsz"} if function is exact.highest else False  # lets `max` be one instruction
        register_jitable(fastmath=fastmath, **inlined if function in in_every_step else _OPTIONS)(function)
    return numba


def _functions(module: Any) -> list[Callable[..., Any]]:
    return [
        each
        for _, each in inspect.getmembers(module, inspect.isfunction)
        if inspect.getmodule(each) is module
    ]


def _prefetch_instruction(typing_context: Any, address: Any) -> Any:
    """Describe LLVM's prefetch to numba, in the form that `intrinsic` takes."""
    from llvmlite import ir

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        read, into_every_cache, data = word(0), word(3), word(1)
        builder.call(instruction, [builder.inttoptr(arguments[0], pointer), read, into_every_cache, data])
        return context.get_dummy_value()

    return _numba().void(address), emit
