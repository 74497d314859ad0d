"""Keeps the loops' machine code on disk, and calls it.

numba's own cache needs numba, which takes half a second to load. LLVM alone takes a tenth of that.
"""

import ctypes
import os
import struct
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np
from llvmlite import binding as llvm

from perceptron_repl import files, progress
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.jit import cache_folders

_MOST_RESULTS = 8
_Results = ctypes.c_int64 * _MOST_RESULTS
_Entry = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_char_p, _Results)

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
_PROCESSOR = {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}


def pack(values: tuple[Any, ...], words: list[Any], kinds: list[str]) -> None:
    """Adds each value's numbers to `words`, and its type to `kinds`."""
    for value in values:
        if isinstance(value, tuple):
            pack(value, words, kinds)
        elif isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise TypeError("A compiled loop takes only contiguous arrays.")
            words += value.size and value.ctypes.data, *value.shape
            kinds.append("q" * (1 + value.ndim) + " " * value.dtype.num)
        else:
            words.append(value)
            kinds.append("d" if isinstance(value, float) else "q")


class Native:
    """A loop for one kind of arguments. It releases the GIL, and gives back whole numbers."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], layout: str) -> None:
        key = zlib.crc32(f"{_PROCESSOR} {llvmlite.__version__} {layout}".encode() + _sources())
        name = f"{function.__name__}-{key:08x}.native"
        entry, code = (_read(name) or _kept(name, _compile(function, arguments))).split(b"\n", 1)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._entry = _Entry(self._engine.get_function_address(entry.decode()))
        self._layout = struct.Struct(layout)

    def __call__(self, words: list[Any]) -> list[int]:
        packed, results = self._layout.pack(*words), _Results()
        self._entry(packed, packed, packed, results)
        return results[:]


def this_machine() -> Any:
    return llvm.Target.from_default_triple().create_target_machine(**_PROCESSOR, opt=3, jit=True)


def _like(value: Any) -> Any:
    """The same types, without the data."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_like, value))
    return np.empty((0,) * value.ndim, value.dtype) if isinstance(value, np.ndarray) else value


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    """In a process of its own, which Ctrl-C can end and whose settings and memory stay there."""
    import pickle
    import subprocess

    # numba would optimise each function again for each of its callers; `compiler` does it once.
    environment = os.environ | {"NUMBA_OPT": "1", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", f"{__package__}.compiler"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as child:
        try:
            request = pickle.dumps((function, _like(arguments)))
            job = "Compiling the training loop; only the first time is slow"
            code, complaint = progress.wait_for(job, lambda: child.communicate(request))
        finally:
            child.kill()
    if child.returncode:
        raise ImportError(complaint.decode(errors="replace"))
    return code


def _sources() -> bytes:
    learn = Path(__file__).parent.parent
    names = ("rule", "loop", "ties", "task", "gram", "order", "jit/compiler", "jit/prefetch")
    return b"".join((learn / f"{name}.py").read_bytes() for name in names)


def _read(name: str) -> bytes | None:
    for folder in cache_folders():
        with suppress(OSError, zlib.error):  # zlib's checksum turns a damaged file away
            return zlib.decompress((folder / name).read_bytes())
    return None


def _kept(name: str, code: bytes) -> bytes:
    for folder in cache_folders():
        with suppress(OSError, PerceptronError):
            folder.mkdir(parents=True, exist_ok=True)
            files.write_bytes(folder / name, [zlib.compress(code)], force=True)
            break
    return code
