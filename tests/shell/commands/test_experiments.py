"""`trials`, `compare`, and handing in what they show."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import write

from perceptron_repl.learn import trials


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
    text = shell.text("generate line --points 10", "trials 200 --seed 1").partition("test error")[0]
    assert sum(map(int, re.findall(r"(?m)^ *[\d-]+ +(\d+)", text))) == 200


def test_trials_draw_the_quantity_that_varies(shell):
    shell.json("generate line --noise 0.2 --seed 1", "export data a.csv", "load a.csv")
    text = shell.text("trials 200 --updates 50 --keep pocket --test a.csv --seed 1")
    bars = re.findall(r"(?m) (\d+) +█", text)
    assert (
        "test error" in text and "updates  runs" not in text and len(bars) > 3 and sum(map(int, bars)) == 200
    )


SPLIT = "generate moons --noise 0.1 --seed 1", "test 0.3 --seed 1"


def exported_table(shell):
    shell.json("export table table.csv --force")
    return list(csv.DictReader(Path("table.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("compared", "options"),
    [
        ("rate 1/100 1 --start 1,1,0", ["--rate 1/100 --start 1,1,0", "--rate 1 --start 1,1,0"]),
        ("margin 0,0.5", ["--margin 0", "--margin 0.5"]),
        ("keep last pocket average", ["--keep last", "--keep pocket", "--keep average"]),
        ("scale off on", ["", "--scale"]),
        ("decay none epoch", ["", "--decay epoch"]),
        ("kernel linear rbf --gamma 3", ["", "--kernel rbf --gamma 3"]),
        ("order cyclic 1,2,3,4", ["--order cyclic", "--order 1,2,3,4"]),
    ],
)
def test_compare_gives_what_train_gives(shell, compared, options):
    before = shell.json(*SPLIT, "train 9", "model")
    results = shell.json(f"compare {compared} --epochs 4 --seed 3")["results"]
    assert shell.json("model") == before
    for result, each in zip(results, options, strict=True):
        trained = shell.json(f"train {each} --epochs 4 --seed 3")
        assert all(result[field] == trained[field] for field in ("updates", "wrong", "test_wrong"))


def test_compare_takes_the_current_runs_limit_unless_given_one(shell):
    trained = shell.json("load xor", "train --epochs 7 --order cyclic")
    assert shell.json("compare rate 0.1 1")["results"][0]["updates"] == trained["updates"] == 28
    assert shell.json("compare rate 0.1 1 --epochs 2")["results"][0]["updates"] == 8


def test_compare_takes_the_current_runs_settings_and_seed(shell):
    trained = shell.json(*SPLIT, "train --epochs 5 --order shuffled --kernel rbf")
    results = shell.json("compare epochs 1 5")["results"]
    assert [each["value"] for each in results] == ["1", "5"]
    assert (results[1]["updates"], results[1]["test_wrong"]) == (trained["updates"], trained["test_wrong"])
    assert shell.json("compare kernel trees rbf --epochs 5")["results"][1]["updates"] == trained["updates"]


@pytest.mark.parametrize("lines", [SPLIT, SPLIT[:1]])
def test_compare_and_trials_share_their_seeds(shell, lines):
    results = shell.json(*lines, "compare margin 0 1 --runs 4 --epochs 6 --seed 2")["results"]
    curve = shell.workspace.now.shown.scene.curves[0].strokes[1]
    tried = shell.json("trials 4 --margin 1 --epochs 6 --seed 2")
    assert results[1]["updates"] == tried["updates"]["mean"]
    assert results[1]["test_error"] == tried["test_error"]["mean"] == pytest.approx(curve.ys[-1] / 100)


def test_threads_change_no_result(shell, monkeypatch):
    line = "compare keep last average --runs 3 --epochs 3 --seed 1"
    alone = shell.json(*SPLIT, line)
    monkeypatch.setattr(trials, "_get_ready", lambda *_: 3)
    assert shell.json(line) == alone


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rate 1 -1", "positive"),
        ("rate 1 fast", "`fast`"),
        ("keep last avrage", "`average`"),
        ("start 0,0,0 1,2", "3 in all"),
        ("order cyclic 1,99", "row 99"),
        ("epochs 1 1e12", "limit"),
        ("degree 2 3", "--kernel poly"),
        ("rate 1", "from 2"),
        ("rate 1 1", "different"),
        ("rate 1 2 --rate 3", "leave --rate out"),
        ("rate 1 2 --runs 0", "from 1"),
        ("rat 1 2", "`rate`"),
    ],
)
def test_a_bad_value_is_refused_before_any_run(shell, monkeypatch, line, cause):
    monkeypatch.setattr(trials, "train", lambda *_: pytest.fail("a run started"))
    assert cause in shell.error(f"compare {line}")


def test_the_last_table_is_exported(shell):
    assert "No table" in shell.error("export table table.csv")
    trained = shell.json(*SPLIT, "train --epochs 3 --seed 1")
    shell.json("log epochs", "train 5")
    epochs = exported_table(shell)
    assert (len(epochs), int(epochs[-1]["test_wrong"])) == (3, trained["test_wrong"])
    assert float(epochs[-1]["w2"]) == pytest.approx(trained["weights"][1])

    mean = shell.json("trials 5 --epochs 2")["test_error"]["mean"]
    errors = [float(row["test_error"]) for row in exported_table(shell)]
    assert len(errors) == 5 and np.mean(errors) == pytest.approx(mean)

    results = shell.json("compare keep last average --epochs 2")["results"]
    found = [(row["keep"], float(row["wrong"])) for row in exported_table(shell)]
    assert found == [(each["value"], each["wrong"]) for each in results]

    scored = shell.json("score")
    negative, positive = exported_table(shell)[2:]
    assert int(negative["predicted +1"]) + int(positive["predicted -1"]) == scored["test_wrong"]


def test_an_exported_table_keeps_text_as_text(shell):
    write("a.csv", "x,label\n1,=cmd()\n2,好\n")
    shell.json("load a.csv", "train", "score")
    assert [row["class"] for row in exported_table(shell)] == ["'=cmd()", "好"]


@pytest.mark.parametrize(
    ("line", "named"),
    [("trials 50", "runs"), ("compare rate 1 2", "rate 2"), ("plot updates", "updates in the epoch")],
)
@pytest.mark.parametrize("file", ["a.svg", "a.txt"])
def test_the_last_figure_is_exported(shell, line, named, file):
    shell.json("generate line --points 10 --seed 1", "train", line, f"export plot {file}")
    figure = Path(file).read_text("utf-8")
    assert named in figure and "x1" not in figure


def test_rates_that_cannot_differ_are_explained(shell):
    assert "only scales w" in shell.text("compare rate 0.1 1 --seed 1")
    assert "only scales w" not in shell.text("compare rate 0.1 1 --start random")
