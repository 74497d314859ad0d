"""Hands the plain loops to numba. Importing this takes about half a second."""

import inspect
import zlib
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload, register_jitable

from perceptron_repl.learn import prefetch, rule

# `fastmath` lets dot products use vector instructions. Updates only add or subtract a row, and stay exact.
# The loops allocate nothing, so they do without reference counts (`_nrt`).
_OPTIONS = {"fastmath": {"reassoc", "contract"}, "_nrt": False, "error_model": "numpy"}
_INLINED = {**_OPTIONS, "forceinline": True}

overload(rule.prefetch, jit_options=_INLINED, strict=False)(lambda *types: prefetch.fetch_ahead)
for _part in (rule.advance, rule.score, rule.is_mistake, rule.add_row, rule.errs_on):
    register_jitable(**_INLINED)(_part)
for _search in (rule.first_mistake, rule.pick_mistake, rule.pocket_if_better):
    register_jitable(**_OPTIONS)(_search)


def _specialised() -> Callable[..., Any]:
    # numba's cache watches only this file, and what the function closes over.
    sources = zlib.crc32((inspect.getsource(rule) + inspect.getsource(prefetch)).encode())

    def advance(task: Any, state: Any, visits: Any, most_updates: Any, patience: Any, record: Any) -> Any:
        """One call, thrice: the compiler inlines each and drops the work that its condition rules out."""
        _ = sources
        if not task.dual and task.pick == rule.AS_GIVEN and len(record.rows) == len(record.weights) == 0:
            if task.rows.shape[1] == 2:
                return rule.advance(task, state, visits, most_updates, patience, record)
            return rule.advance(task, state, visits, most_updates, patience, record)
        return rule.advance(task, state, visits, most_updates, patience, record)

    return advance


def compile_for(loop: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """`loop` as machine code for arguments like these, from the cache if it is there."""
    loop = _specialised() if loop is rule.advance else loop
    signature = tuple(map(numba.typeof, arguments))
    try:
        return numba.njit(signature, cache=True, **_OPTIONS)(loop)
    except (RuntimeError, OSError):  # nowhere to keep the cache
        return numba.njit(signature, **_OPTIONS)(loop)
