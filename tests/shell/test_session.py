"""What each command does, and refuses."""

import sys

import highspy
import numpy as np
import pytest
from conftest import write

from perceptron_repl.learn.run import Run
from perceptron_repl.shell.session import prompt_text


@pytest.mark.parametrize(
    "typed", ["1.5,2.5", "1.5, 2.5", "1.5 2.5", "(1.5, 2.5)", "1.5，2.5", "15e-1,2.5", "1,5; 2,5"]
)
def test_queries_as_people_type_them(shell, typed):
    assert shell.json("train 0 --start 2,-1,1", typed) == {"label": "+1", "score": 1.5, "probabilities": None}


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("1,2,3", "x1, x2"),
        ("nan,1", "x1, x2"),
        ("1,inf", "not a number"),
        ("1,,2", "missing"),
        ("1e999,1", "limit"),
        ("50", "`train 50`"),
        ("trian", "Did you mean `train`"),
        ("train --rat 1", "Did you mean `--rate`"),
        ("train --order cylic", "Did you mean `cyclic`"),
        ("train --order 1,9", "row 9"),
        ("train --rate 0", "positive"),
        ("train --rate", "needs a value"),
        ("train -5", "whole number"),
        ("train 5 --epochs 2", "cannot go with"),
        ("train 99999999999999", "limit"),
        ("train --start 1,2", "3 in all"),
        ("train --kernel rbf --form primal", "--kernel rbf cannot go with --form primal"),
        ("train --form dual --start 1,1,1", "--start cannot go with --form dual"),
        ("train --gamma 1", "--gamma goes only with --kernel rbf"),
        ("train --kernel rbf --degree 3", "--degree goes only with --kernel poly"),
        ("load irs", "Did you mean `iris`"),
        ("load iris --classes setosa,rose", "no class `rose`"),
        ("generate --points 99999999999", "10,000,000 rows"),
        ("generate --points 1000000 --dims 101", "100,000,000 cells"),
        ("generate --noise 5", "0.05"),
        ("add 1,2,3 +1", "Expected 2 values"),
        ("remove 9", "1 to 8"),
        ("log 50 60", "step 20"),
        ("plot x1 x9", "no column `x9`"),
        ("trials 0", "from 1"),
    ],
)
def test_a_bad_line_names_the_cause_and_changes_nothing(shell, line, says):
    before = shell.json("train 20 --seed 1", "model"), shell.json("data"), shell.workspace.earlier
    assert says in shell.error(line)
    assert (shell.json("model"), shell.json("data"), shell.workspace.earlier) == before


def test_the_prompt_says_what_numbers_mean(shell):
    assert "no model yet" in shell.error("2,5")
    assert prompt_text(shell.workspace) == "iterations> "
    assert shell.json("7")["steps"] == 7
    assert prompt_text(shell.workspace) == "x1,x2> "
    shell.json("reset")
    assert prompt_text(shell.workspace) == "iterations> "


def test_a_point_beside_decimal_commas_is_not_guessed_at(shell):
    shell.json(
        "load " + write("a.csv", "pay;rate;label\n8.521,5;3,5;a\n950,5;1,5;b\n") + " --decimal ,", "fit"
    )
    assert "Type 8500" in shell.error("pay=8.500, rate=3") and shell.json("8500; 3,5")["label"] == "a"
    assert "Type 8500" in shell.error("load li-hang", "train", "8.500; 3,5") and shell.json("8.500,3")


def test_a_stand_in_for_a_gap_is_pointed_out(shell):
    assert "`--missing -999`" in shell.text("load " + write("a.csv", "a,label\n5,x\n-999,y\n6,y\n"))
    assert "--missing" not in shell.text("load " + write("a.csv", "a,label\n-900,x\n-999,y\n6,y\n"))


def test_an_error_that_nobody_foresaw_loses_nothing(shell, monkeypatch):
    before = shell.json("train 20 --seed 1", "model")
    monkeypatch.setattr(Run, "seek", lambda *_, **__: 1 / 0)
    assert "ZeroDivisionError" in shell.error("train 5 --rate 2") and shell.json("model") == before


@pytest.mark.parametrize("lines", [("clear", "add 0,0 +1"), ("load or", "add 0,0 new")])
def test_the_origin_is_not_separable_without_a_bias(shell, lines):
    assert "through the origin can separate" in shell.text(*lines, "train 3 --bias fixed")
    assert "is the origin itself" in shell.text("check --bias fixed")


def test_a_solver_short_of_memory_says_so(shell, monkeypatch):
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kMemoryLimit)
    assert "not enough memory" in shell.error("check")


def test_output_that_only_claims_to_be_a_terminal(shell, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "5 steps" in shell.text("train 5")


def test_a_narrow_kernel_on_huge_values_answers_as_it_trained(shell):
    values = np.random.default_rng(1).uniform(1e6, 9e8, 60).round()
    shell.typed(([value], "ab"[row % 2]) for row, value in enumerate(values))
    assert shell.json("train --kernel rbf --gamma 10 --seed 1")["wrong"] == shell.json("score")["wrong"] == 0
