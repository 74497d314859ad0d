"""Compiled or not, a line gives the same result."""

import shutil
from pathlib import Path

import pytest
from conftest import FIXTURES, HAS_NUMBA, ROOT, program, write

from perceptron_repl.learn import compile
from perceptron_repl.learn.order import ORDERS

pytestmark = pytest.mark.skipif(not HAS_NUMBA, reason="there is no numba")
EXTRAS = [
    "",
    "--keep pocket",
    "--keep average --scale",
    "--kernel poly",
    "--kernel rbf --margin 1",
    "--tie positive",
]


@pytest.mark.parametrize("order", [*ORDERS, "1,3,3,2"])
@pytest.mark.parametrize("extra", EXTRAS)
def test_compiled_and_interpreted_runs_agree_bit_for_bit(shell, order, extra):
    for source in (
        "generate line --points 40 --noise 0.1 --seed 3",
        "generate --points 40 --noise 0.1 --dims 19 --seed 3",
        "load penguins",
    ):
        shell.json(source)
        results = []
        for compiled in (False, True):
            with compile.forced(compiled):
                results.append(
                    shell.json(f"train {30 if 'mistake' in order else 200} --order {order} --seed 2 {extra}")
                )
        assert results[0] == results[1]


def test_a_long_run_is_the_same_with_numba_switched_off():
    arguments = str(FIXTURES / "thirds.csv"), "--json", "-c", "train 300000 --seed 1"
    done = program(*arguments, env={"NUMBA_DISABLE_JIT": "1", "PYTHONPROFILEIMPORTTIME": "1"})
    assert "llvmlite" not in done.stderr and done.returncode == 0
    assert done.stdout == program(*arguments).stdout


def test_a_damaged_cache_is_made_again():
    def long_run():
        return program(
            "xor", "--json", "-c", "train 1000000 --order cyclic", env={"NUMBA_CACHE_DIR": "cache"}
        )

    first = long_run()
    (kept,) = Path("cache").iterdir()
    kept.write_bytes(b"")
    again = long_run()
    assert (again.stdout, again.stderr) == (first.stdout, "") and kept.stat().st_size


@pytest.mark.parametrize("lacking", ["a place for the cache", "numba"])
def test_long_runs_work_without(lacking, tmp_path):
    line = "train 500000 --seed 1 --log none"
    for folder in ("perceptron_repl", "datasets"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    # A file where a folder must go stops even root.
    write("numba.py" if lacking == "numba" else "perceptron_repl/learn/jit/__pycache__", "raise ImportError")
    nowhere = str(tmp_path / write("file", "") / "below")
    done = program(
        "xor", "--json", "-c", line, env={"HOME": nowhere, "XDG_CACHE_HOME": nowhere, "PYTHONPATH": ""}
    )
    assert done.stderr == "" and done.stdout == program("xor", "--json", "-c", line, cwd=ROOT).stdout
