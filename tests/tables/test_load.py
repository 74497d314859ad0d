"""Gaps, marks and classes."""

import statistics

import pytest
from conftest import write
from tables.helpers import FIXTURES, asked, measured, table

GAPPY = "age,town,label\n20,p,a\n,q,b\n30,,a\n70,p,b\n5,p,\n,,a\n-999,q,b\n"


def test_gaps_are_filled_from_the_rows_that_are_kept(shell):
    read = shell.json(f"load {write('a.csv', GAPPY)} --missing -999")
    assert (read["rows"], read["skipped"], read["filled"]) == (5, 2, 3)
    assert read["categories"] == {"town": ["missing", "p", "q"]}
    median, data = statistics.median([20, 30, 70]), shell.workspace.data
    assert data.x.tolist() == [[20, 1], [median, 2], [30, 0], [70, 1], [median, 2]]
    assert data.private == 5 and shell.json("load iris") and shell.workspace.data.private == 0


def test_gaps_can_be_skipped(shell):
    read = shell.json(f"load {write('a.csv', GAPPY)} --gaps skip")
    assert (read["rows"], read["skipped"], read["filled"]) == (3, 4, 0)


def test_a_class_that_was_skipped_is_named(shell):
    write("a.csv", "a,b,y\n1,2,0\n2,3,0\n3,?,1\n4,?,1\n")
    assert "class 1 was skipped" in shell.error("load a.csv --gaps skip")
    assert asked(shell, "load a.csv --gaps skip") == ["load a.csv --gaps fill"]


def test_a_class_named_like_a_gap_can_be_kept(shell):
    assert '--missing ""' in shell.text(f"load {table(size=measured, label=['NA', 'EU', 'AS'])}")
    assert shell.json('load a.csv --missing ""')["classes"] == {"NA": 8, "EU": 8, "AS": 8}
    assert asked(shell, f"load {table(size=measured, label=['NA', 'EU'])}") == ['load a.csv --missing ""']


@pytest.mark.parametrize(
    ("cells", "delimiter", "marks", "values"),
    [
        (["2.155", "812", "1.020", "96"], ";", ",.", [2155, 812, 1020, 96]),
        (["1,200", "12,500", "950", "7"], ";", ".,", [1200, 12500, 950, 7]),
        (["2.155", "812", "1.020", "96"], "\t", ",.", [2155, 812, 1020, 96]),
    ],
)
def test_marks_that_could_be_misread_raise_a_question(shell, cells, delimiter, marks, values):
    rows = [("n", "k", "class"), *zip(cells, "6130", "abab", strict=True)]
    write("a.csv", "".join(delimiter.join(row) + "\n" for row in rows))
    lines = [line for line in asked(shell, "load a.csv") if "--decimal" in line]
    assert lines == [f"load a.csv --decimal {mark}" for mark in marks]
    shell.json(lines[0])
    assert shell.workspace.data.x[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "0.25", "-1,000,000", "7"], [1234.5, 0.25, -1e6, 7]),
        (["1.234,5", "0,25", "1 000,5", "7"], [1234.5, 0.25, 1000.5, 7]),
    ],
)
def test_marks_that_can_be_read_only_one_way_are_read(shell, cells, values):
    shell.json(
        "load "
        + write("a.csv", "".join(f"{cell};{name}\n" for cell, name in zip(cells, "abab", strict=True)))
    )
    assert shell.workspace.data.x[:, 0].tolist() == values


def test_many_classes_are_all_kept(shell):
    table(size=measured, label="dcba")
    assert shell.json("load a.csv")["positive"] is None
    assert shell.json("load a.csv --positive b")["positive"] == "b"
    read = shell.json("load a.csv --classes a,b,d")
    assert (list(read["classes"]), read["positive"], read["skipped"]) == (["d", "b", "a"], None, 0)
    assert "two classes or more" in shell.error("load a.csv --classes a")
    assert "limit of 100" in shell.error(f"load {table(rows=505, size=measured, label=range(101))}")


def test_a_lone_class_among_thousands_is_pointed_out(shell):
    table(rows=3000, size=measured, label=lambda row: "yse" if row == 70 else ("yes", "no")[row % 2])
    assert "likely a slip: `yse` (line 72)" in shell.text("load a.csv")


@pytest.mark.parametrize(
    "cell",
    ['"Main St\nSpringfield, IL, 62701"', '"at\n1 10:30\nor so"', '"a\n@attribute b\nc"', "x" * 200_000],
    ids=range(4),
)
def test_a_cell_may_hold_anything(shell, cell):
    assert (
        shell.json(f"load {write('a.csv', f'n,label,address{chr(10)}1,a,{cell}{chr(10)}2,b,here')}")["rows"]
        == 2
    )


def test_an_encoding_is_right_or_asked_for(shell):
    assert set(shell.json(f"load {FIXTURES / 'gbk.csv'}")["classes"]) == {"男", "女"}
    write("a.csv", "n,label\n1,猫\n2,狗\n", "gbk")
    assert "load a.csv --encoding GB18030" in asked(shell, "load a.csv")
    assert set(shell.json("load a.csv --encoding gbk")["classes"]) == {"猫", "狗"}
    assert "no encoding `klingon`" in shell.error("load a.csv --encoding klingon")
    write("a.csv", "Größe,label\n" + "1.25,a\n2.5,b\n" * 3000, "cp1252")
    assert shell.json("load a.csv")["features"] == ["Größe"]
