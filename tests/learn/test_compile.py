"""Compiled or not, a line gives the same result."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import FIXTURES, HAS_NUMBA, ROOT, program, write

from perceptron_repl import Perceptron
from perceptron_repl.learn import compile, model, run
from perceptron_repl.learn.order import ORDERS

pytestmark = pytest.mark.skipif(not HAS_NUMBA, reason="there is no numba")
EXTRAS = [
    "",
    "--keep pocket",
    "--keep average --scale",
    "--kernel poly",
    "--kernel rbf --margin 1",
    "--tie positive",
    "--kernel trees --trees 8 --scale --clip --keep average",
    "--decay epoch --multiclass all",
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


def python(code, **env):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | env)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


def copy_of_the_package():
    """It brings the cache along, so that an edit has stale machine code to pass over."""
    for folder in ("perceptron_repl", "datasets"):
        shutil.copytree(ROOT / folder, folder)
    return Path("perceptron_repl")


SHUFFLE = """
import numpy as np
from perceptron_repl.learn import compile, order
for compiled in (False, True):
    with compile.forced(compiled):
        print(order.Schedule("shuffled", np.zeros(9), 1).after(0, 9))
assert order._shuffle._compiled.signatures
"""


def test_an_edit_to_the_rule_changes_training_and_predictions():
    rule = copy_of_the_package() / "learn/rule.py"
    source = rule.read_text("utf-8")
    for old, new in (
        ("add(task, w, row, rate * y)", "add(task, w, row, 2 * rate * y)"),
        ("return beyond_margin < 0 or", "return beyond_margin < 30 or"),
        (" + w[BIAS] * rows.one", ""),
    ):
        assert source.count(old) == 1
        source = source.replace(old, new)
    rule.write_text(source, "utf-8")
    code = """
from perceptron_repl import Perceptron
from perceptron_repl.learn import compile
for compiled in (False, True):
    with compile.forced(compiled):
        model = Perceptron(rate=1, order="cyclic", steps=2).fit([[1, 2], [2, 2], [-9, -9]], [1, 1, 0])
    print(model.coef_.tolist(), model.intercept_.tolist(), model.decision_function([[1, 0]]).tolist())
"""
    # A start-up file that prints once broke the compiled loop for good.
    write("sitecustomize.py", "print('hello', flush=True)")
    assert python(code, PYTHONPATH=".").splitlines() == ["hello", *["[[6.0, 8.0]] [2.0] [6.0]"] * 2]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_cache_is_made_again(ending):
    first = python(SHUFFLE, NUMBA_CACHE_DIR="cache")
    (kept,) = Path("cache").rglob(f"*.{ending}")
    kept.write_bytes(kept.read_bytes()[:20] if ending == "nbc" else b"")
    assert python(SHUFFLE, NUMBA_CACHE_DIR="cache") == first and kept.stat().st_size > 20
    assert len(set(first.splitlines())) == 1


def test_it_compiles_with_no_place_for_a_cache(tmp_path):
    cache = copy_of_the_package() / "learn/__pycache__"
    shutil.rmtree(cache, ignore_errors=True)
    write(cache, "")  # a file where a folder must go stops even root
    nowhere = str(tmp_path / write("file", "") / "below")
    assert len(set(python(SHUFFLE, HOME=nowhere, XDG_CACHE_HOME=nowhere, PYTHONPATH=".").splitlines())) == 1


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (250_000_000, 250_000_000))


@pytest.mark.parametrize("obstacle", ["a broken numba", "memory"])
def test_where_numba_cannot_run_it_says_so_once_and_goes_on(obstacle):
    arguments = "xor", "--json", *["-c", "train 250000 --seed 1 --log none"] * 2
    if obstacle == "memory":
        done = program(*arguments, preexec_fn=limit_memory)
    else:
        write("numba.py", "raise AttributeError('too new')")
        done = program(*arguments)
        os.remove("numba.py")
    assert done.stderr.count("numba cannot run") == done.stderr.count("\n") == 1
    assert ("memory" if obstacle == "memory" else "too new") in done.stderr
    assert done.stdout == program(*arguments).stdout


def test_work_that_would_not_repay_compiling_does_not_compile():
    assert program("breast-cancer", "-c", "fit", env={"NUMBA_CACHE_DIR": "cache"}).returncode == 0
    assert not list(Path().rglob("*.nbc"))


def test_each_loop_is_compiled_for_one_signature(shell):
    frozen = np.arange(12.0).reshape(6, 2)
    frozen.flags.writeable = False
    with compile.forced(True):
        Perceptron(steps=9).fit(frozen, [0, 1] * 3).predict(frozen[::2])
        for line in ("load penguins", "fit --kernel auto", "train 9 --batch", "train 9 --form dual", "score"):
            shell.json(line)
    loops = run._advance, run._advance_plainly, model._count_errors
    assert [len(each._compiled.signatures) for each in loops] == [1, 1, 1]
