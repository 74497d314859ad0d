"""Typing rows in, and undoing."""

import pytest
from conftest import write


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


def test_a_third_class_comes_and_goes(shell):
    assert shell.json("load li-hang", "add 9,0 cat")["positive"] is None
    assert shell.json("train")["classes"] == ["-1", "+1", "cat"]
    assert shell.json("remove 4")["classes"] == {"+1": 2, "-1": 1}


@pytest.mark.parametrize(("name", "sign"), [("1", 1), ("+1", 1), ("0", -1), ("-1", -1)])
def test_rows_of_one_class_train_if_the_name_says_the_side(shell, name, sign):
    result = shell.json("clear", f"add 2,3 {name}", "train --rate 1")
    assert (result["weights"], shell.json("2,3")["label"]) == ([2 * sign, 3 * sign], name)


def test_a_row_with_words_can_be_added(shell):
    shell.json("load " + write("a.csv", "sex,age,label\n" + "male,1,a\nfemale,2,b\n" * 6))
    assert shell.json("add Female, 3 b")["classes"] == {"a": 6, "b": 7}
    assert "only the values" in shell.error("add robot,3 b")
