"""What `rule.prefetch` becomes when compiled. On large data the loop mostly waits for memory."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

_CACHE_LINE = 64  # bytes
_LONG_ROW = 1024  # bytes


def _type_fetch(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        read, into_every_cache, data = word(0), word(3), word(1)
        builder.call(instruction, [builder.inttoptr(arguments[0], pointer), read, into_every_cache, data])
        return context.get_dummy_value()

    return numba.void(numba.uint64), emit


_fetch = intrinsic(_type_fetch)


def fetch_ahead(task: Any, visits: Any, turn: Any) -> None:
    start, size, last = task.rows.ctypes.data, task.rows.strides[0], len(visits) - 1
    if size < _LONG_ROW:
        row = visits[min(turn + 12, last)]
        _fetch(task.labels.ctypes.data + row)
        _fetch(start + row * size + size - 1)
        if size > _CACHE_LINE // 4:
            for offset in range(0, size, _CACHE_LINE):
                _fetch(start + row * size + offset)
        return
    # A quarter of each of the next four rows: memory serves four streams faster than one.
    quarter = -(-size // (4 * _CACHE_LINE)) * _CACHE_LINE
    for offset in range(0, quarter, _CACHE_LINE):
        for part in range(4):
            _fetch(start + visits[min(turn + 4 - part, last)] * size + part * quarter + offset)
