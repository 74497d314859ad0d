"""Typing rows in, and undoing."""

import pytest
from conftest import program, write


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


def test_rows_typed_earlier_in_the_session_come_back(shell):
    read = shell.json("clear", "add 1,1 a", "add 2,2 b", "load iris", "load last")
    assert (read["classes"], read["means"]) == ({"a": 1, "b": 1}, [1.5, 1.5])


def test_sentences_can_be_typed_in_and_come_back():
    texts = ["good fun, film", "2 dull films", "bad"]
    rows = [f'add "{text}" {label}' for text, label in zip(texts, ["+1", "-1", "-1"], strict=True)]
    assert not program(typed="\n".join(["clear", *rows])).stderr
    done = program("-c", "load last", "-c", "export data -")
    assert done.stdout == 'text,label\n"good fun, film",+1\n2 dull films,-1\nbad,-1\n'


def test_a_sentence_is_added_beside_numbers(shell):
    read = shell.json("clear", 'add "good, fun", 5 nice one', 'add "dull",1 no', 'add x2=2, text="so so" no')
    assert (read["texts"], read["means"], read["classes"]) == (
        ["text"],
        [None, 8 / 3],
        {"nice one": 1, "no": 2},
    )


def test_a_row_with_words_can_be_added(shell):
    shell.json("load " + write("a.csv", "sex,age,label\n" + "male,1,a\nfemale,2,b\n" * 6))
    assert shell.json("add Female, 3 b")["classes"] == {"a": 6, "b": 7}
    assert "only the values" in shell.error("add robot,3 b")
