"""Everything that touches numba. Importing this takes over half a second."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable

from perceptron_repl.learn import rule

# `reassoc` lets dot products use vector instructions and leaves each update exact.
# The loops allocate nothing, so they do without reference counts (`_nrt`).
_OPTIONS = {"fastmath": {"reassoc"}, "_nrt": False, "error_model": "numpy"}
_CACHE_LINE = 64


def _type_fetch(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        read, into_second_level, data = word(0), word(2), word(1)
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(instruction, [builder.inttoptr(arguments[0], pointer), read, into_second_level, data])
        return context.get_dummy_value()

    return numba.void(numba.uint64), emit


_fetch = intrinsic(_type_fetch)


def _prefetch(task, visits, turn):  # type: ignore[no-untyped-def]  # numba compares the two signatures
    def fetch_ahead(task, visits, turn):  # type: ignore[no-untyped-def]
        if task.dual or task.rows.size < 100_000:  # small data stays in the cache
            return
        size = task.rows.strides[0]
        row = visits[min(turn + (16 if size < 512 else 4), len(visits) - 1)]
        start = task.rows.ctypes.data + row * size
        for offset in range(0, min(size, 1024), _CACHE_LINE):
            _fetch(start + offset)
        _fetch(task.labels.ctypes.data + row)

    return fetch_ahead


overload(rule.prefetch, jit_options={**_OPTIONS, "forceinline": True})(_prefetch)
for _helper in (rule.score, rule.is_mistake, rule.add_row, rule.errs_on):
    register_jitable(**_OPTIONS, forceinline=True)(_helper)
for _search in (rule.first_mistake, rule.pick_mistake, rule.pocket_if_better):
    register_jitable(**_OPTIONS)(_search)


def compile_for(loop: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """`loop` as machine code for arguments like these, from the cache if it is there."""
    signature = tuple(map(numba.typeof, arguments))
    try:
        return numba.njit(signature, cache=True, **_OPTIONS)(loop)
    except (RuntimeError, OSError):  # nowhere to keep the cache
        return numba.njit(signature, **_OPTIONS)(loop)
