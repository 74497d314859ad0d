"""What each command does, and refuses."""

import re

import numpy as np
import pytest
from conftest import write

from perceptron_repl.data.generate import KINDS
from perceptron_repl.shell.completion import completions
from perceptron_repl.shell.session import prompt_text
from perceptron_repl.view.text import width


@pytest.mark.parametrize(
    "typed", ["1.5,2.5", "1.5, 2.5", "1.5 2.5", "(1.5, 2.5)", "1.5，2.5", "15e-1,2.5", "1,5; 2,5"]
)
def test_queries_as_people_type_them(shell, typed):
    assert shell.json("train 0 --start 2,-1,1", typed) == {"label": "+1", "score": 1.5}


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("1,2,3", "x1, x2"),
        ("nan,1", "x1, x2"),
        ("1,inf", "not a number"),
        ("1,,2", "missing"),
        ("1e999,1", "limit"),
        ("50", "`train 50`"),
        ("trian", "Did you mean `train`"),
        ("train --rat 1", "Did you mean `--rate`"),
        ("train --order cylic", "Did you mean `cyclic`"),
        ("train --order 1,9", "row 9"),
        ("train --rate 0", "positive"),
        ("train --rate", "needs a value"),
        ("train -5", "whole number"),
        ("train 5 --epochs 2", "cannot go with"),
        ("train 99999999999999", "limit"),
        ("train --start 1,2", "3 in all"),
        ("train --kernel rbf --form primal", "--kernel rbf cannot go with --form primal"),
        ("train --form dual --start 1,1,1", "--start cannot go with --form dual"),
        ("train --gamma 1", "--gamma goes only with --kernel rbf"),
        ("train --kernel rbf --degree 3", "--degree goes only with --kernel poly"),
        ("load irs", "Did you mean `iris`"),
        ("load iris --classes setosa,rose", "no class `rose`"),
        ("generate --points 99999999999", "10,000,000 rows"),
        ("generate --points 1000000 --dims 101", "100,000,000 cells"),
        ("generate --noise 5", "0.05"),
        ("add 1,2,3 +1", "Expected 2 values"),
        ("remove 9", "1 to 8"),
        ("log 50 60", "step 20"),
        ("plot x1 x9", "no column `x9`"),
        ("trials 0", "from 1"),
    ],
)
def test_a_bad_line_names_the_cause_and_changes_nothing(shell, line, says):
    before = shell.json("train 20 --seed 1", "model"), shell.json("data"), shell.workspace.earlier
    assert says in shell.error(line)
    assert (shell.json("model"), shell.json("data"), shell.workspace.earlier) == before


def test_the_prompt_says_what_numbers_mean(shell):
    assert "no model yet" in shell.error("2,5")
    assert prompt_text(shell.workspace) == "iterations> "
    assert shell.json("7")["steps"] == 7
    assert prompt_text(shell.workspace) == "x1,x2> "
    shell.json("reset")
    assert prompt_text(shell.workspace) == "iterations> "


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


@pytest.mark.parametrize("columns", [30, 60, 80, 200])
@pytest.mark.parametrize(
    "source", ["load and", "load iris", "load breast-cancer", "generate --noise 0.1 --seed 1", "load c.csv"]
)
def test_the_log_is_aligned_and_fits(shell, monkeypatch, source, columns):
    write("c.csv", "密度,含糖率,好瓜\n0.697,0.46,是的\n0.774,0.376,是的\n0.243,0.267,否\n")
    monkeypatch.setenv("COLUMNS", str(columns))
    head, *lines = shell.text(source, "train 30 --seed 1", "log").splitlines()
    assert max(map(width, [head, *lines])) <= columns and len(lines) == 30
    assert not re.search(r"\d{8}|e-1", "".join(lines))
    score_end = width(head[: head.index("score") + 5])
    assert all(
        score_end in (width(line[: cell.end()]) for cell in re.finditer(r"\S+", line)) for line in lines
    )


def test_chinese_names_line_up_in_tables(shell):
    write("c.csv", "密度,含糖率,好瓜\n0.697,0.46,是的\n0.774,0.376,是的\n0.243,0.267,否\n")
    for line in ("data", "score"):
        table = shell.text("load c.csv", "train", line).splitlines()[-3:]
        assert len(set(map(width, table))) == 1


def test_typing_data_in_and_undoing(shell):
    trained = shell.json("train 20", "model")
    assert "undo" in shell.text("clear")
    assert "no data" in shell.error("train")
    assert "other class" in shell.error("add 3,3 big cat", "train")
    assert shell.json("add (1, 1) dog", "add 2 2 big cat", "add 0,1,dog")["classes"] == {
        "big cat": 2,
        "dog": 2,
    }
    assert shell.json("remove 1")["means"] == pytest.approx([1, 4 / 3])
    assert shell.json(*["undo"] * 6, "model") == trained
    assert shell.json("train 3 --rate 1", "undo", "model") == trained


@pytest.mark.parametrize("kind", KINDS)
def test_generators_repeat_and_flip(shell, kind):
    def made(options):
        shell.json(f"generate {kind} --points 200 --dims 3 {options}")
        return shell.workspace.data

    clean, noisy = made("--seed 1"), made("--seed 1 --noise 0.1")
    assert clean.x.shape == (200, 3) and (clean.x == noisy.x).all() and (clean.x != made("--seed 2").x).any()
    assert (clean.y != noisy.y).sum() == 20


@pytest.mark.parametrize(
    "options", ["blobs --points 50000", "blobs --spread 9 --dims 1", "line --points 20000 --dims 3"]
)
def test_blobs_and_lines_are_separable_at_any_size(shell, options):
    assert shell.json(f"generate {options} --seed 1", "check")["separable"]


def test_blobs_lie_where_they_should(shell):
    shell.json("generate --points 20000 --seed 1")
    data = shell.workspace.data
    for side, centre in ((-1, 2), (1, 6)):
        assert data.x[data.y == side].mean(axis=0) == pytest.approx([centre] * 2, abs=0.03)
        assert data.x[data.y == side].std(axis=0) == pytest.approx([0.8] * 2, abs=0.03)


@pytest.mark.parametrize("kernel", ["poly --degree 3", "rbf"])
@pytest.mark.parametrize("kind", ["xor", "circles", "moons"])
def test_kernels_learn_what_no_line_can(shell, kind, kernel):
    assert not shell.json(f"generate {kind} --seed 1", "check")["separable"]
    result = shell.json(f"train --kernel {kernel} --seed 1")
    assert result["separated"] and result["weights"] is None
    x, y, query = shell.workspace.data.x, shell.workspace.data.y, np.array([0.3, -0.2])
    products = (
        np.exp(-((x - query) ** 2).sum(axis=1) / (2 * x.var())) if kernel == "rbf" else (x @ query + 1) ** 3
    )
    assert shell.json("0.3,-0.2")["score"] == pytest.approx(result["alpha"] * y @ products + result["bias"])


def test_the_dual_form_states_its_limit(shell):
    assert "10,000 rows" in shell.error("generate --points 10001", "train --kernel rbf")


@pytest.mark.parametrize(
    "source",
    [
        "load xor",
        "load iris --classes versicolor,virginica",
        "generate --points 30000 --noise 0.0001 --seed 1",
    ],
)
def test_the_witness_is_small_and_proves_it(shell, source):
    from scipy.optimize import linprog

    rows = np.array(shell.json(source, "check")["witness"]) - 1
    x, y = shell.workspace.data.x[rows], shell.workspace.data.y[rows]
    folded = np.column_stack([x, np.ones(len(x))]) * y[:, None]
    assert len(rows) <= x.shape[1] + 2
    assert linprog(np.zeros(folded.shape[1]), -folded, -np.ones(len(x)), bounds=(None, None)).status == 2


@pytest.mark.parametrize(
    "values", [(0, 1e-12, 1e6), (1e99, 2e99, 3e99), (1e15, 1e15 + 1, 1e15 + 2), (0, 1e-200, 1)]
)
def test_check_never_calls_separable_data_inseparable(shell, values):
    shell.typed(zip(zip(values), "abb", strict=True))
    succeeded, out, err = shell.attempt("check")
    assert out.startswith("Separable") if succeeded else "No answer could be verified" in err


def test_trials_can_be_replayed_and_leave_the_run_alone(shell):
    before = shell.json("generate line --points 20 --seed 1", "train 9", "model")
    result = shell.json("trials 3 --seed 7 --updates 9")
    assert shell.json("model") == before
    runs = [
        shell.json(f"generate line --points 20 --seed {seed}", f"train --updates 9 --seed {seed}")
        for seed in (7_000_001, 7_000_002, 7_000_003)
    ]
    updates = [run["updates"] for run in runs]
    stderr = np.std(updates, ddof=1) / 3**0.5
    assert result["updates"] == pytest.approx(
        {"mean": np.mean(updates), "median": np.median(updates), "stderr": stderr}
    )
    assert result["hit_limit"] == sum(not run["separated"] for run in runs)
    assert shell.json(*result["replay"])["updates"] == max(updates)


def test_the_histogram_counts_every_trial(shell):
    text = shell.text("generate line --points 10", "trials 200 --seed 1")
    assert sum(map(int, re.findall(r"(?m)^ *[\d-]+ +(\d+)", text))) == 200


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tr", ["train", "trials"]),
        ("train --or", ["--order"]),
        ("train 5 --order r", ["random", "random-mistake"]),
        ("train --scale --s", ["--start", "--seed"]),
        ("load i", ["iris"]),
        ('load "my', ['"my data.csv"']),
        ("load iris --features sepal_width,pe", ["sepal_width,petal_length", "sepal_width,petal_width"]),
        ('load "my data.csv" --label k', ["kind"]),
        ("load iris --positive v", ["versicolor", "virginica"]),
        ("load nowhere --label ", []),
        ("plot ", ["errors", "weights", "x1", "x2"]),
        ("export l", ["log"]),
        ("help wa", ["watch"]),
    ],
)
def test_completion(shell, typed, offered):
    write("my data.csv", "size,kind\n1,a\n2,b\n")
    assert [offer.text for offer in completions(shell.workspace, typed)] == offered


def test_help_fits_one_screen(shell):
    lines = shell.text("help").splitlines()
    assert len(lines) <= 21 and max(map(len, lines)) <= 80
