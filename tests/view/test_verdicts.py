"""How a run's end is told."""

import re

import pytest


@pytest.mark.parametrize(
    "settings", ["--order cyclic --rate 1", "--order cyclic --scale", "--order cyclic --form dual"]
)
def test_a_run_in_circles_says_so(shell, settings):
    text = shell.text("load xor", f"train {settings}")
    assert (
        "repeats every 4 updates" in text
        and "there is no line" in text
        and "on the line" not in text.splitlines()[-2]
    )


def test_a_cycle_is_told_only_once_it_has_happened(shell):
    assert "repeats" not in shell.text("load xor", "next 3 --order cyclic")
    assert "repeats every 4 updates" in shell.text("next")
    assert "repeats" not in shell.text("train --seed 1")


def test_a_cycle_that_starts_late_has_its_true_length(shell):
    shell.typed([([1], "a"), ([2], "b"), ([3], "a"), ([4], "b")])
    length = int(
        re.search(r"repeats every (\d+)", shell.text("train --order cyclic --start 9,9 --rate 1"))[1]
    )
    states = [shell.json("next") for _ in range(length + 1)]
    places = [(*each["weights"], each["bias"], each["steps"] % 4) for each in states]
    assert places[0] == places[-1] and len(set(places)) == length


def test_a_seed_is_shown_only_where_something_is_random(shell):
    assert "seed" not in shell.text("train --order cyclic") + shell.text("model") + shell.text("next --batch")
    assert re.search(
        r"--start random --seed \d+, which gives \(", shell.text("train --order cyclic --start random")
    )


def test_the_exported_log_gives_the_epoch(shell):
    shell.json("load li-hang", "train 4 --order cyclic", "export log log.csv")
    with open("log.csv") as file:
        assert [line.strip().split(",")[-1] for line in file] == ["epoch", "1", "1", "1", "2"]


def test_one_against_the_rest_is_not_told_to_keep_going(shell):
    shell.typed([([1], "a"), ([2], "b"), ([3], "c")])
    text = shell.text("train --order cyclic --multiclass one-vs-rest")
    assert "keep going" not in text and shell.json(re.search("`(train.*?)`", text)[1])["separated"]


def test_each_of_three_classes_has_a_line_of_weights(shell):
    shell.typed([((2, 0), "a"), ((0, 2), "b"), ((-1, -1), "c"), ((3, 1), "a")])
    lines = shell.text("train --order cyclic --rate 1").splitlines()
    assert lines[-4:-1] == ["a: w = (3, -1), b = -1", "b: w = (-2, 2), b = 0", "c: w = (-1, -1), b = 1"]
