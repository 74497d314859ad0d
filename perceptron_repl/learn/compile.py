"""Running a loop interpreted or compiled by numba, whichever gets the work ahead done sooner.

Nothing that is decided here changes a result.
"""

import inspect
import os
import threading
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from perceptron_repl import progress
from perceptron_repl.learn import exact, loop, rule, task

P = ParamSpec("P")
R = TypeVar("R")

_LOAD_SECONDS, _COMPILE_SECONDS = 0.4, 4.0  # the interpreting that repays loading numba, and compiling
_SECONDS_PER_COST = 2e-7  # interpreted; a cost of 1 is about one multiplication
_TRIAL_SECONDS = 0.02  # many runs that could be long are over sooner than this
_LEAST_ADDRESS_SPACE = 10**9  # with fewer bytes LLVM may abort, which cannot be caught
# The loops allocate nothing, and counting references would make narrow data five times slower.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


class _Engine:
    is_compiling = False
    is_settled = False  # by a test, or because numba cannot run
    interpreted_seconds = 0.0


_engine, _lock = _Engine(), threading.Lock()


def is_compiling() -> bool:
    return _engine.is_compiling


def expect(cost: float, may_end_soon: bool = False) -> None:
    """Switch to compiled loops if work of this cost, with what has been interpreted so far, repays that."""
    if _engine.is_settled or _engine.is_compiling or os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        return
    is_on_trial = may_end_soon and _engine.interpreted_seconds < _TRIAL_SECONDS
    seconds = _engine.interpreted_seconds + (0 if is_on_trial else cost * _SECONDS_PER_COST)
    if seconds > _LOAD_SECONDS:
        with _lock, _interpreting_on_failure():
            _engine.is_compiling = bool(_cache_files(_dispatcher(loop.advance))) or seconds > _COMPILE_SECONDS


def start_afresh() -> None:
    """Forget the time spent so far: small jobs with a person's pauses between them do not add up."""
    _engine.interpreted_seconds = 0.0


@contextmanager
def forced(compiled: bool) -> Iterator[None]:
    was = _engine.is_compiling, _engine.is_settled
    _engine.is_compiling, _engine.is_settled = compiled, True
    try:
        yield
    finally:
        _engine.is_compiling, _engine.is_settled = was


class Loop(Generic[P, R]):
    """A plain function over arrays, which is compiled once `expect` has found that worth while."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._compiled: Callable[P, R] | None = None

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> R:
        if _engine.is_compiling and not self._compiled:
            with _interpreting_on_failure():
                job = "Compiling the training loop; only the first time is slow"
                self._compiled = progress.wait_for(job, lambda: _compile(self._function, arguments))
        if _engine.is_compiling and self._compiled:
            return self._compiled(*arguments, **named)
        began = time.perf_counter()
        result = self._function(*arguments, **named)
        _engine.interpreted_seconds += time.perf_counter() - began
        return result


@contextmanager
def _interpreting_on_failure() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _engine.is_compiling or not _engine.is_settled:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            _engine.is_compiling, _engine.is_settled = False, True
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


def _cache_files(dispatcher: Any) -> list[Path]:
    folder = dispatcher.stats.cache_path
    return list(Path(folder).glob(f"*{dispatcher.py_func.__qualname__}*.nb?")) if folder else []


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    # numba's cache watches only the function's own file, so its name gets a checksum of all that it calls.
    modules = rule, task, exact, loop, inspect.getmodule(loop.Rows), inspect.getmodule(expect)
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

    fetch = intrinsic(_prefetch_instruction)
    overload(loop.prefetch, jit_options=_OPTIONS | {"forceinline": True}, strict=False)(
        lambda array, place: lambda array, place: fetch(array.ctypes.data + place * array.itemsize)
    )
    in_every_step = [*_functions(rule), *_functions(task), exact.compare, loop.fetch_row]
    for function in {*in_every_step, *_functions(loop), *exact.COMPILED} - {loop.prefetch}:
        # Only a dot product may be added up in any order, for vector instructions: `exact` allows for that.
        fastmath = {"reassoc", "contract"} if function is task.dot else False
        register_jitable(forceinline=function in in_every_step, fastmath=fastmath, **_OPTIONS)(function)
    return numba


def _functions(module: Any) -> list[Callable[..., Any]]:
    return [each for _, each in inspect.getmembers(module, inspect.isfunction) if inspect.getmodule(each) is module]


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
