"""`test`: nothing is learned from the test rows, and they come back whole."""

from pathlib import Path

import numpy as np
import pytest
from conftest import FIXTURES, write

MIXED = "size,colour,note,label\n" + "".join(
    f"{'' if row % 7 == 0 else row * row % 53},c{row % 9},some word{row} here,{'abc'[row % 3]}\n"
    for row in range(45)
)


def exported(shell, *lines):
    shell.json(*lines, "export data out.csv --force")
    return Path("out.csv").read_text("utf-8-sig").splitlines()


def test_each_class_gives_its_share_and_the_seed_repeats_it(shell):
    split = shell.json("load iris", "test 0.3 --seed 1")
    assert (split["rows"], split["test_rows"], set(split["classes"].values())) == (105, 45, {35})
    first = exported(shell)
    assert exported(shell, "test 30% --seed 2") != first == exported(shell, "test 0.3 --seed 1")


@pytest.mark.parametrize("back", ["undo", "test none"])
def test_the_rows_come_back_in_their_places(shell, back):
    before = exported(shell, f"load {write('a.csv', MIXED)} --text note")
    assert exported(shell, "test 0.4", back) == before
    assert shell.json("data")["test_rows"] == 0


def test_edits_outlast_the_split(shell):
    shell.json("test 0.5 --seed 1", "add 9,9 new", "remove 1")
    assert shell.json("train --seed 1")["test_wrong"] is not None
    whole = shell.json("test none")
    assert (whole["rows"], whole["classes"]["new"]) == (8, 1)


def test_no_median_category_or_word_comes_from_a_test_row(shell):
    shell.json(f"load {write('a.csv', MIXED)} --text note", "test 0.7 --seed 1")
    data = shell.workspace.data
    sizes, rows = data.values.numbers[:, 0], list(zip(*data.cells(np.arange(len(data))), strict=True))
    words = {f"note:{word}" for row in rows for word in row[2].split()}
    assert set(data.schema.encoder.terms) == {"size", *(f"colour={row[1]}" for row in rows), *words}
    gaps = np.isnan(data.test.values.numbers[:, 0])
    assert set(data.test.rows.dense[gaps, 0]) == {np.nanmedian(sizes)}


@pytest.mark.parametrize(
    "line",
    [
        "train 300 --seed 1",
        "train 300 --seed 1 --scale --keep pocket --clip",
        "train 300 --seed 1 --kernel rbf --scale",
        "train 300 --seed 1 --kernel poly --keep average",
        "train 300 --seed 1 --kernel trees",
        "fit --seed 1",
    ],
)
def test_the_test_error_is_what_score_gives_and_changes_no_weight(shell, line):
    shell.json("generate moons --noise 0.1 --seed 1", "export data a.csv")
    shell.json("generate moons --noise 0.1 --seed 2", "export data b.csv")
    plain, tested = shell.json("load a.csv", line), shell.json("test b.csv", line)
    wrong = shell.json("score b.csv")["wrong"]
    assert wrong and plain["test_wrong"] is None and tested == plain | {"test_wrong": wrong}
    assert f"test error {wrong}.0% ({wrong} of 100 test rows)" in shell.text(line)


def test_copies_stay_on_one_side(shell):
    points = np.random.default_rng(1).normal(size=(40, 3)).round(3).tolist()
    write("a.csv", "".join(f"{a},{b},{c},{row % 2}\n" for row, (a, b, c) in enumerate(points * 3)))
    assert "80 copied rows" in shell.text("load a.csv", "test 0.25")
    data = shell.workspace.data
    assert len(data.test) == 30 and not {*map(tuple, data.x)} & {*map(tuple, data.test.x)}


def test_rows_in_time_order_are_tested_on_the_last(shell):
    walks = np.random.default_rng(1).normal(size=(400, 3)).cumsum(axis=0).round(3).tolist()
    write("a.csv", "".join(f"{a},{b},{c},{row % 2}\n" for row, (a, b, c) in enumerate(walks)))
    assert "time order" in shell.text("load a.csv", "test 0.25")
    assert shell.workspace.data.test.x.tolist() == walks[300:]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("test 30", "`test 0.3`"),
        ("test 0", "above 0"),
        ("test 0.01", "no test row"),
        ("test none --seed 1", "only with a share"),
        ("test 0.3 --decimal ,", "how to read a file"),
        (f"test {FIXTURES}/nothing.csv", "nothing.csv"),
    ],
)
def test_a_bad_split_names_its_cause(shell, line, cause):
    assert cause in shell.error(line)
