"""`predict` and `score` on a file other than the training one."""

import pytest
from conftest import write
from tables.helpers import asked, measured, table

from perceptron_repl.tables import catalog


@pytest.fixture
def people(shell):
    """Its score is age + 100 for a man + 1000 for a smoker - 50."""
    table(age=[20, 30, 70], sex=["f", "m"], smoker=[True, False, False], label=["no", "yes"])
    shell.json("load a.csv", "train 0 --start 1,0,100,1000,-50")
    return shell


def test_every_row_gets_a_prediction(people):
    result = people.json(
        f"predict {write('b.csv', 'smoker,SEX,age~true,M,1~,f,~0,x,2~False,,3'.replace('~', chr(10)))}"
    )
    assert result["scores"] == [1051, -20, -48, -47] and result["labels"] == ["yes", "no", "no", "no"]
    assert (result["filled"], result["unseen"]) == (3, {"sex": ["x"]})
    text = people.text("predict b.csv")
    assert "sex=x (1)" in text and "age (1), smoker (1)" in text


@pytest.mark.parametrize("content", ["1,m,True\n", "1,m,True,no\n", "age,sex,smoker\n1,m,1\n"])
def test_a_file_of_one_row(people, content):
    assert people.json(f"predict {write('b.csv', content)}")["scores"] == [1051]


@pytest.mark.parametrize(
    "content", ["sky,wind\nrain,weak\n", "rain,weak\n", "rain,weak,yes\n", "WIND;SKY\nweak;rain"]
)
def test_a_short_file_of_text(shell, content):
    shell.json(f"load {table(sky=['rain', 'sun'], wind=['weak', 'weak', 'strong'], label=['no', 'yes'])}")
    assert shell.json("train 0 --start 1,2,10,20,0", f"predict {write('b.csv', content)}")["scores"] == [21]


def test_the_training_files_marks_hold(shell):
    shell.json(f"load {table(size=[1, 3, 8, -999], label=[0, 1])} --missing -999", "train 0 --start 1,0")
    assert shell.json(f"predict {write('b.csv', 'size' + chr(10) + '-999')}")["scores"] == [3]


def test_where_two_layouts_fit_the_values_decide_or_it_asks(shell):
    table(id=lambda row: 100 + row, age=lambda row: 18 + row % 9, smoker=[0, 0, 1], label=[0, 1])
    shell.json("load a.csv", "train 0 --start 1,100,0")
    for content in ("101,20,0\n102,22,1\n", "20,0,1\n22,1,0\n"):
        assert shell.json(f"predict {write('b.csv', content)}")["scores"] == [20, 122]
    table(id=lambda row: 100 + row, a=[0, 1, 1], b=[0, 0, 1], label=[0, 1])
    shell.json("load a.csv", "train 0 --start 1,100,0")
    write("b.csv", "0,1,0\n1,0,1\n")
    assert asked(shell, "predict b.csv") == ["predict b.csv --features 1-2", "predict b.csv --features 2-3"]


@pytest.mark.parametrize(("first_end", "second_end"), [(",", ""), ("", ","), (",,", ",")])
def test_delimiters_at_the_ends_of_lines_shift_no_column(shell, first_end, second_end):
    rows = ["0,1.5,20.5", "1,2.5,30.5", "0,3.5,40.5"]
    write("a.csv", "".join(f"{row}{first_end}\n" for row in rows))
    write("b.csv", "".join(f"{row}{second_end}\n" for row in rows))
    assert shell.json("load a.csv", "train 0 --start 1,0,0", "predict b.csv")["scores"] == [1.5, 2.5, 3.5]


def test_a_layout_whose_label_column_holds_no_classes_does_not_fit(shell):
    shell.json("load " + write("a.csv", "1.5,2,1\n2,3,1\n5,1,0\n6,2,0\n"), "train 0 --start 1,0,0")
    write("b.csv", "0,1.5,2.5\n1,5.5,1.5\n2,6.0,1.0\n")
    assert "Column 3 should be the label" in shell.error("predict b.csv")
    assert shell.json(asked(shell, "predict b.csv")[0])["scores"] == [1.5, 5.5, 6]


def test_pandas_numbered_header_is_no_row(shell):
    shell.json("train 0 --start 1,0,0")
    assert shell.json(f"predict {write('b.csv', '0,1~1.5,2.5~5.5,1.5~6.0,1.0~'.replace('~', chr(10)))}")[
        "scores"
    ] == [1.5, 5.5, 6]
    write("b.csv", "0,1\n1.5,2.5\n5.5,1.5\n")
    assert "header or data" in shell.error("predict b.csv")
    write("b.csv", "0,1\n1,0\n1,1\n")
    assert shell.json("predict b.csv")["scores"] == [0, 1, 1]


def test_a_row_of_totals_is_not_classified(people):
    write("b.csv", "who,age,sex,smoker\nAl,1,m,0\nTotal,1,,0\n")
    assert "row of totals" in people.error("predict b.csv")


def test_a_bad_cell_suggests_only_what_the_command_takes(people):
    write("b c.csv", "age,sex,smoker,label\nold,m,0,yes\n2,m,0,no\n")
    assert asked(people, "predict b c.csv --out o.csv") == ['predict "b c.csv" --out o.csv --missing old']
    assert asked(people, "score b c.csv") == ['score "b c.csv" --missing old']
    assert "--ignore" not in people.error("score b c.csv")


def test_skipped_rows_are_counted(shell):
    shell.json(f"load {table(size=measured, label=[0, 1])} --gaps skip")
    write("b.csv", "size,label\n1,0\n?,1\n3,\n4,1\n")
    data = catalog.load_like("b.csv", shell.workspace.data.schema)
    assert (data.x.tolist(), data.skipped) == ([[1], [4]], 2)


def test_a_file_with_two_columns_of_one_name_matches_itself(shell):
    write("a.csv", "v,v,,label\n1,2,0.5,a\n3,4,1.5,b\n")
    assert shell.json("load a.csv", "train 0 --start 1,10,100,0", "predict a.csv")["scores"] == [71, 193]
