"""Typing rows in, and undoing."""

import pytest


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
