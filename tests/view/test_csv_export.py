"""What `export data` and `predict --out` write."""

import csv
import random

import numpy as np
import pytest
from conftest import write
from tables.helpers import table


def rows_of(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("classes", [("+", "-"), ("=a", "'=a"), ("é", "@x"), ("-1", "+1")])
def test_classes_load_back_the_same(shell, classes):
    write(
        "a.csv",
        "x,label\n"
        + "".join(f"{n},{name.replace(chr(39), 2 * chr(39))}\n" for n, name in enumerate(classes)),
    )
    before = shell.json("load a.csv")
    after = shell.json("export data r.csv", "load r.csv")
    assert tuple(after["classes"]) == classes and after["positive"] == before["positive"]


def test_words_and_gaps_load_back_the_same(shell):
    table(**{"=n": [1.5, "", -3]}, town=['"Leeds, UK"', "-", "", "Zürich"], ok=[True, False], label="abc")
    shell.json("load a.csv")
    data = shell.workspace.data
    shell.json("export data r.csv", "load r.csv")
    again = shell.workspace.data
    assert again.schema.encoder == data.schema.encoder and np.array_equal(again.x, data.x)


def test_the_added_columns_keep_their_names(shell):
    write("b.csv", "score,x1,x2,predicted,Row,score_1\n7,1,2,no,8,9\n")
    shell.json("train 0 --start 1,1,0", "predict b.csv --out o.csv")
    assert rows_of("o.csv") == [
        ["row", "score_2", "predicted_1", "Row_1", "score_1", "x1", "x2", "predicted", "score"],
        ["1", "7", "no", "8", "9", "1", "2", "+1", "3"],
    ]


def test_probabilities_follow_the_score(shell):
    shell.json(f"load {table(size=[1, 2, 3, 4, 5], label='aabab')} --gaps skip", "fit --seed 1")
    result = shell.json("predict " + write("b.csv", "p_a,size\n7,1\n8,\n9,5\n") + " --out o.csv")
    head, first, unanswered, last = rows_of("o.csv")
    assert head == ["row", "p_a_1", "size", "predicted", "score", "p_a", "p_b"] and unanswered[3:] == [""] * 4
    for row, shares in zip((first, last), result["probabilities"][::2], strict=True):
        assert list(map(float, row[-2:])) == pytest.approx([shares["a"], shares["b"]], abs=1e-6)


def test_features_get_decimal_points(shell):
    write("b.csv", "x1;x2;note\n1,5;2;a,b\n;;\n")
    shell.json("train 0 --start 1,1,0", "predict b.csv --out o.csv")
    assert rows_of("o.csv")[1:] == [["1", "a,b", "1.5", "2", "+1", "3.5"]]


def test_a_file_read_in_parts_is_answered_as_a_whole(shell):
    shell.json(f"load {table(size=[1, 3, 8], town='pq', label=[0, 1])}", "train 0 --start 1,10,20,0")
    rows = ["size,town,note"] + ["1,p,", ",q,", "2,r,", ",,"] * 100_000 + ["5,s,é"] + [",,"] * 100_000
    write("b.csv", "\n".join(rows))
    result = shell.json("predict b.csv --out o.csv")
    assert result["scores"] == [11, 23, 2, 3] * 100_000 + [5]
    assert (result["filled"], result["unseen"]) == (300_000, {"town": ["r", "s"]})
    assert rows_of("o.csv")[-1] == ["400001", "é", "5", "s", "1", "5"]
    write("b.csv", "\n".join([*rows, "five,p,"]))
    assert "Line 500003" in shell.error("predict b.csv --out -")


def test_a_long_file_is_carried_through_cell_for_cell(shell):
    chance = random.Random(1)
    notes = {
        "": "",
        "a b": "a b",
        "-1": "-1",
        "-": "'-",
        "=1": "'=1",
        'é,"': 'é,"',
        "＋x": "'＋x",
        "\x1b": "\\x1b",
    }
    rows = [[f"{chance.random():.5f}", chance.choice(list(notes)), str(-row)] for row in range(40_000)]
    with open("b.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["x2", "note", "x1"], *rows])
    shell.json("train 0 --start 1,0,0.5", "predict b.csv --out o.csv")
    assert rows_of("o.csv")[1:] == [
        [str(row + 1), notes[note], x1, x2, "-1" if row else "+1", str(0.5 - row)]
        for row, (x2, note, x1) in enumerate(rows)
    ]
