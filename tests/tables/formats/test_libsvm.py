"""The sparse LIBSVM format."""

import numpy as np
import pytest
from conftest import write
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

ROWS = "+1 1:0.5 3:2 \n\n-1\t2:-1e1  # a remark\n-1\n+1 qid:7 3:4 1:1\n"


def test_what_a_line_leaves_out_is_zero(shell):
    read = shell.json(f"load {write('a', ROWS)}")
    assert (read["features"], read["classes"]) == (["x1", "x2", "x3"], {"+1": 2, "-1": 2})
    assert shell.workspace.data.x.tolist() == [[0.5, 0, 2], [0, -10, 0], [0, 0, 0], [1, 0, 4]]


def test_a_long_file_from_scikit_learn(shell):
    chance = np.random.default_rng(1)
    x = (chance.normal(size=(5000, 30)) * (chance.random((5000, 30)) < 0.3)).round(9)
    dump_svmlight_file(x, chance.integers(0, 3, 5000), "a", comment="made up")
    assert shell.json("load a")["features"][0] == "x0" and np.array_equal(shell.workspace.data.x, x)


@pytest.mark.parametrize(
    ("second", "scores"),
    [
        ("1 1:2\n-1 2:1\n", [2, 10]),
        ("1 3:1 4:9 2000000000:9\n", [100]),
        ("1:1 3:1\n", [101]),
        ("1,1,1\n", [111]),
    ],
)
def test_a_second_file_may_have_fewer_or_more_features(shell, second, scores):
    shell.json(f"load {write('a', ROWS)}", "train 0 --start 1,10,100,0")
    assert shell.json(f"predict {write('b', second)} --out o.csv")["scores"] == scores


@pytest.mark.parametrize("first", [0, 1])
def test_a_wide_file_stays_sparse(shell, first):
    x = sparse.random(60, 30_000, 0.001, "lil", random_state=1)
    x[0, 0] = x[1, -1] = 1
    dump_svmlight_file(x, np.arange(60) % 3, "a", zero_based=not first)
    x = load_svmlight_file("a")[0].toarray()
    read = shell.json("load a")
    assert read["features"] == [f"x{first + at}" for at in range(30_000)]
    assert np.allclose(read["means"], x.mean(axis=0)) and shell.workspace.data.rows.cells < 2000
    assert np.array_equal(shell.workspace.data.rows.to_dense(), x) and "=0." in shell.text("data")
    shell.json("export data b", "load b")
    assert np.array_equal(shell.workspace.data.rows.to_dense(), x)
    assert shell.json("load a --classes 0,2", "train --seed 1", "score a")["wrong"] == 0
    assert len(shell.json(f"predict {write('c', '5:1 99999:1')} --out o.csv")["labels"]) == 1
    assert "none can be chosen" in shell.error("load a --ignore 2")
    assert "LIBSVM" in shell.error(f"predict {write('c', '1,2,3')}")


def test_a_second_file_must_count_as_the_first_did(shell):
    write("from0", "1 0:1 1:2\n-1 1:3\n"), write("from1", "1 1:2\n-1 1:3\n")
    assert shell.json("load from0", "train 0 --start 1,10,0", "predict from1")["scores"] == [20, 30]
    assert "count from 0" in shell.error("load from1", "train 0", "predict from0")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("1 2000000000:1", "Line 6 has an index past the limit of 5,000,000"),
        ("1 1:1 1:2", "Line 6 gives an index twice"),
        ("1 1:1 2", "Line 6 is not LIBSVM"),
        ("1 1:1 2:", "Line 6 is not LIBSVM"),
        ("1 a:1", "Line 6 is not LIBSVM"),
        ("1 1:x", "Line 6, column x1"),
    ],
)
def test_damage_is_named(shell, line, says):
    assert says in shell.error(f"load {write('a', ROWS + line)}")
