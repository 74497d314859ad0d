"""`why`."""

import numpy as np
import pytest
from conftest import write


def test_effects_add_up_to_the_score_less_the_average_rows(shell):
    write(
        "a.csv",
        "sex,age,label\n"
        + "".join(f"{'mf'[row % 3 > 0]},{row * 7 % 50},{int(row % 3 > 0 or row < 9)}\n" for row in range(40)),
    )
    weights = shell.json("load a.csv", "fit --seed 1")["weights"]
    average = np.mean(shell.json("predict a.csv")["scores"])
    score, reasons = shell.json("age=22, sex=M")["score"], shell.json("why")["reasons"]
    assert [(each["feature"], each["value"]) for each in reasons] == [("sex", "m"), ("age", 22)]
    assert reasons[1]["effect"] == pytest.approx(weights[2] * (22 - shell.json("data")["means"][1]))
    assert sum(each["effect"] for each in reasons) == pytest.approx(score - average)
    assert shell.json("save m.json", "load m.json", "m,22", "why")["reasons"] == reasons


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_of_many_classes_the_winner_is_weighed_against_the_runner_up(shell, kernel):
    means = shell.json("load iris")["means"]
    point = [6.5, 3, 5.5, 2]

    def lead(values):
        scores = shell.json(",".join(map(str, values)))["scores"]
        return scores["virginica"] - scores["versicolor"]

    shell.json(f"fit --kernel {kernel} --seed 1")
    expected = [lead(point) - lead([*point[:at], means[at], *point[at + 1 :]]) for at in range(4)]
    lead(point)
    assert [each["effect"] for each in shell.json("why")["reasons"]] == pytest.approx(
        sorted(expected, key=abs)[::-1]
    )
