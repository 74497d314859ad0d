"""How far a line trains, and what it logs."""

import numpy as np
import pytest


def test_lines_continue_or_start_a_run(shell):
    shell.json("generate --noise 0.2 --seed 1")
    for first, more, whole in (
        ("10", "10", "20"),
        ("--epochs 1", "--epochs 2", "--epochs 3"),
        ("--updates 4", "--updates 3", "--updates 7"),
    ):
        twice, once = (
            shell.json(f"train {first} --seed 1", f"train {more}"),
            shell.json(f"train {whole} --seed 1"),
        )
        assert twice | {"log": []} == once | {"log": []}
    assert shell.json("train 5 --rate 1")["steps"] == 5
    assert len({shell.json("reset")["seed"] for _ in range(5)}) > 1
    assert shell.json("train 5 --seed 9", "reset")["seed"] == 9


def test_where_runs_end(shell):
    result = shell.json("train --seed 1")
    assert result["separated"] and result["steps"] == result["log"][-1]["step"]
    assert shell.json("train")["steps"] == result["steps"]
    assert (
        shell.json("train --keep average")["steps"]
        == shell.json("train --keep average --updates 99")["steps"]
        == 2000
    )
    assert shell.json("train 500 --order first-mistake")["steps"] < 500
    assert shell.json("train --order 1 --updates 5")["updates"] == shell.json("next")["updates"] == 1
    assert "no update is left" in shell.text("train")
    assert shell.json("load xor", "train")["steps"] == 4000
    assert "No line can separate" in shell.text("train")


def test_long_logs_are_abridged_unless_asked_for(shell):
    assert len(shell.json("load xor", "train 10000")["log"]) == 10_000
    assert [entry["step"] for entry in shell.json("train 10001")["log"]][7:9] == [10_008, 19_994]
    assert "`log 1 10001`" in shell.text("train 10001 --seed 1")
    assert (
        len(shell.json("log 1 10001")["log"])
        == len(shell.json("train 10001 --seed 1 --log all")["log"])
        == 10_001
    )
    assert len(shell.json("train --updates 51")["log"]) == 16
    assert len(shell.json("train --updates 51 --log updates")["log"]) == 51
    assert shell.json("train 5 --log none")["log"] == []


@pytest.mark.parametrize("kernel", ["poly --degree 3", "rbf"])
@pytest.mark.parametrize("kind", ["xor", "circles", "moons"])
def test_kernels_learn_what_no_line_can(shell, kind, kernel):
    assert not shell.json(f"generate {kind} --seed 1", "check")["separable"]
    result = shell.json(f"train --kernel {kernel} --seed 1")
    assert result["separated"] and result["weights"] is None
    x, y, query = shell.workspace.data.x, 2 * shell.workspace.data.targets - 1, np.array([0.3, -0.2])
    products = (
        np.exp(-((x - query) ** 2).sum(axis=1) / (2 * x.var())) if kernel == "rbf" else (x @ query + 1) ** 3
    )
    assert shell.json("0.3,-0.2")["score"] == pytest.approx(result["alpha"] * y @ products + result["bias"])


def test_the_dual_form_states_its_limit(shell):
    assert "10,000 rows" in shell.error("generate --points 10001", "train --kernel rbf")


def test_given_weights_are_drawn_saved_and_left_behind(shell):
    shell.json("clear", 'train 0 --start "1,0,0; 0,1,0; -1,-1,1"', "save a.json")
    assert shell.json("1,2")["scores"] == {"1": 1, "2": 2, "3": -2}
    assert shell.text("plot").count("?") == 2  # the query, and its key
    assert shell.json("add 1,2,3 yes")["rows"] == 1
    assert shell.json("load a.json", "-1,-1")["label"] == "3"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["clear", "train 5 --start 1,2,3"], "no data"),
        (["clear", "train 0 --start 1"], "then the bias"),
        (["clear", "train 0 --start 1,2 --scale"], "needs rows"),
        (["clear", "train 0 --start 0,0 --kernel rbf"], "needs rows"),
        (['train --start "1,0,0; 0,1,0"'], "share one vector"),
        (['train --start "1,0,0; 0,1,0; 1,1"'], "as many numbers"),
        (['train --start "1,0; 0,1; 1,1"'], "2 weights"),
        (['train --start "1,0,0; 0,1,0; 1,1,0"'], "call them 1, 2, 3"),
    ],
)
def test_given_weights_that_do_not_fit_are_refused(shell, lines, cause):
    assert cause in shell.error(*lines)


def test_a_kernel_is_worked_out_only_for_about_the_rows_that_update(shell):
    updates = shell.json("generate moons --points 400 --seed 1", "train 400 --kernel rbf --seed 1")["updates"]
    assert 0 < shell.workspace.run.form.task.gram.lines.max() < 2 * updates < 200
