"""Which columns are features, and of what kind."""

import random
from datetime import datetime, timedelta

import pytest
from conftest import write
from tables.helpers import FIXTURES, asked, measured, table


def with_column(shell, head, cells, options=""):
    return shell.json(f"load {table(rows=60, size=measured, **{head: cells}, label=[0, 1])} {options}")


@pytest.mark.parametrize(
    ("head", "cells"),
    [
        ("timestamp", lambda row: 1_700_000_000 + 60 * row),
        ("t", lambda row: 1_700_000_000_000 + row * row),
        ("created_at", lambda row: 1_700_000_000 + row * 7919 % 101),
        ("day", lambda row: 20240101 + row // 3),
        ("date", lambda row: 45_000 + row % 7),
        ("joined", ["2024-01-31", "2024-02-01"]),
        ("when", ["1/3/24 10:30", "2/3/24 11:00"]),
        ("seen", ["3 Mar 2024", "Mar 4 2024"]),
        ("EmployeeNumber", lambda row: 3 * row + row % 2),
        ("customerID", lambda row: f"{row % 29}-AB"),
        ("CLIENTNUM", lambda row: 708_082_083 + row * 7919 % 101 * 1_000_003),
        ("level_0", lambda row: row * 7 % 60),
        ("Surname", lambda row: f"Name{row // 2}"),
        ("ZIP Code", lambda row: 90_000 + row % 30),
        ("Ticket", lambda row: f"PC {17_000 + row}" if row % 4 == 0 else 330_000 + 7 * row),
        ("who", lambda row: f"Person {row}"),
        ("Remarks", lambda row: "" if row % 9 else "checked"),
    ],
)
def test_ids_codes_and_times_are_left_out(shell, head, cells):
    read = with_column(shell, head, cells)
    assert read["features"] == ["size"] and any(
        note.startswith(f"Left out: {head} (") for note in read["notes"]
    )


def test_an_index_that_was_saved_twice_is_left_out(shell):
    assert shell.json(f"load {FIXTURES / 'index-twice.csv'}")["features"] == ["a", "b"]


@pytest.mark.parametrize(
    ("head", "cells", "values"),
    [
        ("sex", ["male", "Female", "male ", "MALE", "Female"], ["Female", "male"]),
        ("doors", [2, 4, "more", 2, 4], ["2", "4", "more"]),
        ("children", [0, 1, 0, 10, "3+", ""], ["0", "1", "10", "3+", "missing"]),
        ("month", ["may", "jun", "?"], ["jun", "may", "missing"]),
        ("age", ["10-19", "20-29"], ["10-19", "20-29"]),
        ("time", lambda row: 4 + 3 * row, None),
        ("income", lambda row: 900_000_000 + row * 7919 % 101 * 3_000_001, None),
        ("has_id", [0, 1, 1], None),
        ("id_score", measured, None),
        ("valid_id", ["yes", "no", "no"], ["no", "yes"]),
    ],
)
def test_recurring_text_is_a_category(shell, head, cells, values):
    read = with_column(shell, head, cells)
    assert read["features"] == ["size", head] and read["categories"].get(head) == values
    assert (read["means"][1] is None) == (values is not None)


def test_true_and_false_are_one_and_zero(shell):
    write("a.csv", "age,smoker,high\n20,True,1\n30,False,0\n40,FALSE,0\n50,,1\n")
    assert shell.json("load a.csv")["categories"] == {}
    assert shell.workspace.data.x[:, 1].tolist() == [1, 0, 0, 0]
    assert shell.text("data").splitlines()[-4].split() == ["1", "20", "True", "1"]


@pytest.mark.parametrize("share", [9, 1.5])
def test_a_word_among_measurements_is_no_category(shell, share):
    table(
        rows=200,
        size=lambda row: measured(row) if row % share >= 1 else "ask",
        age=[3, "NA", 9],
        label=[0, 1],
    )
    assert asked(shell, "load a.csv") == ["load a.csv --missing NA,ask", "load a.csv --ignore size"]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("delimiter", ",;\t ")
def test_a_table_of_nothing_but_text(shell, header, delimiter):
    rows = ["sky wind play"] * header + [
        "sun weak no",
        "sun strong no",
        "rain weak yes",
        "cloud weak yes",
    ] * 2
    read = shell.json(f"load {write('a.txt', chr(10).join(rows).replace(' ', delimiter))}")
    assert (read["rows"], read["features"]) == (8, ["sky", "wind"] if header else ["x1", "x2"])


def test_a_first_row_of_words_among_numbers_is_data(shell):
    table(
        header=False, doors=["5more", 2, 3, 4], seats=["more", 2, 4], safe=["low", "high"], label=["a", "b"]
    )
    assert shell.json("load a.csv")["rows"] == 24


def test_without_a_header_x2_is_the_feature_of_that_name(shell):
    table(header=False, who=lambda row: f"P{row}", a=measured, town=["p", "q"], b=[7, 9.0], label=[0, 1])
    assert shell.json("load a.csv")["categories"] == {"x2": ["p", "q"]}
    for options in ("--ignore x2", "--features x1,x3"):
        read = shell.json(f"load a.csv {options}")
        assert (read["features"], read["categories"], read["means"][1]) == (["x1", "x3"], {}, 8)


def test_a_category_is_one_feature_however_many_values_it_has(shell):
    table(rows=22_000, size=measured, shop=lambda row: f"s{row // 2}", label=[0, 1])
    assert len(shell.json("load a.csv")["categories"]["shop"]) == 11_000


def test_excels_dates_are_pointed_out(shell):
    assert "Excel's dates" in " ".join(with_column(shell, "joined", [44_000, 45_100, 43_210])["notes"])
    assert "Excel" not in " ".join(with_column(shell, "pay", [24_000, 45_100, 63_210])["notes"])


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y %I:%M %p", "%d %b %Y", "%Y%m%d", "%s"])
def test_dates_in_order_are_noticed(shell, form):
    days = [(datetime(2023, 11, 20) + timedelta(hours=29 * row)).strftime(form) for row in range(60)]
    for cells, is_dated in ((days, True), (days[::-1], True), (random.Random(1).sample(days, 60), False)):
        with_column(shell, "date", cells, "--ignore date")
        assert shell.workspace.data.is_dated == is_dated
