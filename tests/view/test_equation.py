"""A model written out."""

import re

import numpy as np
import pytest
from conftest import write


@pytest.mark.parametrize("later", [[], ["save m.json", "load m.json"]])
@pytest.mark.parametrize("base", [1_700_000_000, 1_700_000_000_000])
def test_a_printed_equation_classifies_the_rows_as_the_model_does(shell, base, later):
    rows = [(base + 1, 10.1, 0), (base + 2, 10.2, 0), (base + 7, 10.9, 1), (base + 9, 10.8, 1)]
    write("a.csv", "t,v,y\n" + "".join(f"{t},{v},{y}\n" for t, v, y in rows))
    text = shell.text("load a.csv --features t,v", "fit --seed 1", *later, "model")
    score, line = re.search("score = (.*)", text)[1], re.search("v = (.*):", text)[1]
    for t, v, y in rows:
        assert (eval(score, {"t": t, "v": v}) > 0) == (v > eval(line, {"t": t})) == y


def test_many_weights_are_a_table_with_the_strongest_first(shell):
    result = shell.json("load breast-cancer", "train --scale --keep average --seed 1")
    strengths = np.abs(result["weights"] * shell.workspace.data.x.std(axis=0))
    strongest = [result["terms"][place] for place in np.argsort(-strengths)]
    assert [line.split()[0] for line in shell.text("model").splitlines()[1:11]] == strongest[:10]
    assert [line.split()[0] for line in shell.text("model --all").splitlines()[1:31]] == strongest


def test_fractions_in_give_fractions_out(shell):
    shell.json("clear", "add 1/3 -1", "add 2/3 +1", "train --order cyclic --rate 1/3")
    shell.json("save m.json", "load m.json")
    assert "score = 5/9*x1 - 1/3" in shell.text("model") and "--rate 1/3" in shell.text("model")
    assert shell.text("1/2") == "-1  score -1/18\n" and "on the line" in shell.text("3/5")
