"""Which column is the label."""

import pytest
from conftest import write
from tables.helpers import asked, measured, table

TWO, THREE, TEXT = [0, 1], [1, 2, 3], ["a", "b", "b"]


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"size": measured, "kind": TEXT}, "kind"),
        ({"size": measured, "stars": THREE, "sold": TWO}, "sold"),
        ({"size": measured, "quality": THREE}, "quality"),
        ({"Target": THREE, "sex": TEXT, "size": measured, "y": TWO}, "Target"),
        ({"sex": TEXT, "size": measured, "outcome": THREE}, "outcome"),
        ({"class": TEXT, "size": measured, "y": TWO}, "y"),
        ({"class": TEXT, "size": measured, "rooms": THREE}, "class"),
        ({"kind": TEXT, "x": measured, "y": measured}, "kind"),
        ({"kind": TEXT, "size": measured, "day": ["2024-01-01", "2024-01-02"]}, "kind"),
        ({"sex": TEXT, "size": measured, "sold": TWO, "rows": 9}, "sold"),
        ({"sex": TEXT, "size": measured, "sold": TWO, "header": False}, "column 3"),
        ({"x1": THREE, "x2": TWO, "y": THREE, "rows": 6}, "y"),
        ({"size": measured, "side": [-1]}, "side"),
    ],
)
def test_a_label_beyond_doubt_is_taken(shell, columns, label):
    assert shell.json(f"load {table(**columns)}")["label"] == label


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        ({"sex": TEXT, "size": measured, "sold": TWO}, "sold"),
        ({"Id": str, "Survived": TWO, "Class": THREE, "Sex": TEXT, "Port": ["S", "C", "Q"]}, "Survived"),
        ({"Age": measured, "Attrition": TEXT, "Gender": TEXT, "OverTime": TEXT, "Years": THREE}, "Attrition"),
        ({"housing": TEXT, "phone": TEXT, "default": [1, 2], "foreign": TEXT, "job": TEXT}, "default"),
        ({"label": TWO, "size": measured, "target": TWO}, "target"),
        ({"colour": TEXT, "x": measured, "y": THREE}, "colour"),
        ({"mine, though": TEXT, "size": measured, "it's mine": TEXT}, '"it\'s mine"'),
        ({"letter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "box": THREE, "edge": THREE, "rows": 260}, "letter"),
        ({"x1": measured, "x2": THREE, "x3": [1], "header": False}, "3"),
    ],
)
def test_rivals_raise_a_question_whose_lines_run(shell, columns, first):
    columns = {f'"{name}"' if "," in name else name: cells for name, cells in columns.items()}
    assert asked(shell, f"load {table(**columns)}")[0] == f"load a.csv --label {first}"


def test_a_question_keeps_the_options_and_settles_further_doubts(shell):
    table(sex=TEXT, size=lambda row: measured(row) if row % 9 else "ask", note=str, sold=TWO)
    assert (
        asked(shell, "load a.csv --ignore note")[0] == "load a.csv --ignore note --label sold --missing ask"
    )


def test_pixels_are_not_offered_as_the_label(shell):
    rows = ([row % 10, *(255 * (row * pixel % 17 == 3) for pixel in range(143)), 0] for row in range(60))
    write("a.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))
    assert shell.json("load a.csv")["label"] == "column 1"


def test_one_class_loads_only_if_its_side_is_known(shell):
    assert shell.json(f"load {table(size=measured, label=['+1'])}")["classes"] == {"+1": 24}
    assert "same label" in shell.error(f"load {table(size=measured, label=['cat'])}")
