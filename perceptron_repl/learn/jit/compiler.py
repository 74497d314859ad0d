"""Turns a plain loop into machine code, with numba and LLVM. `native` runs this as a program of its own.

It reads a pickled function and arguments like those it will get, and writes the entry's name and the code.
"""

import inspect
import pickle
import sys
from collections.abc import Callable
from itertools import count
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.extending import overload, register_jitable

from perceptron_repl.learn import gram, loop, rule, ties
from perceptron_repl.learn.jit import native, prefetch

_OPTIONS = {"fastmath": False, "error_model": "numpy"}
# These stay calls, out of the way of the steps. Everything else is inlined.
_SELDOM = (
    ties.exact_lead,
    ties.exact_rival,
    loop.first_mistake,
    loop.pick_mistake,
    loop.pocket_if_better,
    loop.take_batch,
    loop.note,
    gram.fill,
)


def _register_parts() -> None:
    overload(loop.prefetch, jit_options=_OPTIONS, strict=False)(lambda *types: prefetch.fetch_ahead)
    # Only a score may be added up in any order, for vector instructions: `ties` allows for that.
    register_jitable(**_OPTIONS | {"fastmath": {"reassoc", "contract"}})(rule.score)
    register_jitable(**_OPTIONS | {"fastmath": {"nnan", "nsz"}})(ties.highest_rival)
    for module in (rule, loop, ties, gram):
        for _, part in inspect.getmembers(module, inspect.isfunction):
            if part.__module__ == module.__name__ and part not in (
                loop.prefetch,
                rule.score,
                ties.highest_rival,
            ):
                register_jitable(**_OPTIONS)(part)


def _advance(task: Any, plan: Any, state: Any, visits: Any, record: Any) -> Any:
    """The same call each time: each is inlined, less the work that its conditions rule out."""
    if task.dual or task.curved or plan.pick != loop.AS_GIVEN or len(state.pending) or len(state.pocket):
        return loop.advance(task, plan, state, visits, record)
    if len(record.visits) or len(record.weights):
        return loop.advance(task, plan, state, visits, record)
    if len(state.weights) != 1 and task.width == 2:
        return loop.advance(task, plan, state, visits, record)
    if len(state.weights) != 1:
        return loop.advance(task, plan, state, visits, record)
    if task.width == 2 and not plan.fetch_ahead and not len(state.lag):
        return loop.advance(task, plan, state, visits, record)
    return loop.advance(task, plan, state, visits, record)


def _hand_back(counts: Any, results: Any) -> None:
    if counts is not None:
        for place, value in enumerate(counts):
            results[place] = value


def _c_function(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """It takes the arguments as `native.pack` lays them out, seen as pointers, whole numbers and reals."""
    names: dict[str, Any] = {"carray": numba.carray, "np": np, "hand_back": register_jitable(_hand_back)}
    names["function"] = register_jitable(**_OPTIONS)(_advance if function is loop.advance else function)
    places = count()

    def unpacked(value: Any) -> str:
        if isinstance(value, np.ndarray):
            pointer, shape = next(places), "".join(f"wholes[{next(places)}], " for _ in value.shape)
            return f"carray(pointers[{pointer}], ({shape}), np.{value.dtype})"
        if isinstance(value, tuple):
            names[type(value).__name__] = type(value)
            return f"{type(value).__name__}({', '.join(map(unpacked, value))})"
        word = f"{'reals' if isinstance(value, float) else 'wholes'}[{next(places)}]"
        return f"{word} != 0" if isinstance(value, bool) else word

    call = f"function({', '.join(map(unpacked, arguments))})"
    exec(f"def entry(pointers, wholes, reals, results): hand_back({call}, results)", names)
    words = numba.types.voidptr, numba.int64, numba.float64, numba.int64
    return numba.cfunc(numba.void(*map(numba.types.CPointer, words)), **_OPTIONS)(names["entry"])


def _without_runtime(module: Any) -> None:
    """The loops own no memory and raise nothing, so they need nothing of numba or Python."""
    calls = (part.name for part in module.functions if part.is_declaration)
    bodies = {name: "unreachable" for name in calls if name.startswith(("NRT_", "numba_", "Py"))}
    bodies |= {"NRT_incref": "ret void", "NRT_decref": "ret void"}
    stand_ins = (f"define void @{name}(ptr %array) {{ {body} }}" for name, body in bodies.items())
    module.link_in(llvm.parse_assembly("\n".join(stand_ins)))


def machine_code(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, bytes]:
    _register_parts()
    entry = _c_function(function, arguments)
    module, machine = llvm.parse_assembly(entry.inspect_llvm()), native.this_machine()
    _without_runtime(module)
    for part in module.functions:
        if not part.is_declaration and part.name != entry.native_name:
            is_seldom = any(each.__name__ in part.name for each in _SELDOM)
            part.linkage = "internal"
            part.add_function_attribute("noinline" if is_seldom else "alwaysinline")
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return entry.native_name, machine.emit_object(module)


if __name__ == "__main__":
    name, code = machine_code(*pickle.load(sys.stdin.buffer))
    sys.stdout.buffer.write(name.encode() + b"\n" + code)
