"""The working of a step, as it is handed in."""

import re

import pytest

from perceptron_repl.view.blackboard import workings
from perceptron_repl.view.text import Screen, width

BY_HAND = "--order cyclic --rate 1"
THREE = "clear", "add 2,0 a", "add 0,2 b", "add -1,-1 c"


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (["load and", "next --order cyclic --tie positive"], ["0 predicts +1, which is wrong"]),
        (
            ["load li-hang", f"next 2 {BY_HAND}"],
            ["3*1 + 3*1 + 1 = 7", "b = 1 - 1 = 0", "w = (3, 3) - 1*(1, 1) = (2, 2)"],
        ),
        (
            ["load li-hang", f"next {BY_HAND} --start 1,0,-2 --margin 2"],
            ["y*score = 1 is within the margin of 2"],
        ),
        (
            ["load and", f"next {BY_HAND} --start 0,0,-1 --bias fixed"],
            ["b stays -1", "w = (0, 0) + 1*(1, 1) = (1, 1)"],
        ),
        (
            ["load li-hang", "next --rate 1 --batch"],
            ["rows 1, 2, 3", "(3, 3) + (4, 3) - (1, 1) = (6, 5)", "b = 0 + 1 = 1"],
        ),
        (["load li-hang", "next --rate 1 --batch", "goto 5", "goto 2"], ["adds it when the epoch ends"]),
        (["load li-hang", f"next 2 {BY_HAND} --form dual"], ["1*6 + 1 = 7", "alpha3 = 0 + 1 = 1"]),
        (
            ["clear", "add 1/3 -1", "add 2/3 +1", "next 2 --order cyclic --rate 1/3"],
            ["-1/9*(2/3) - 1/3 = -11/27", "(-1/9) + 1/3*(2/3) = (1/9)"],
        ),
        (["load li-hang", "next --order cyclic --rate 1/2"], ["(0, 0) + 1/2*(3, 3) = (3/2, 3/2)"]),
        (
            [*THREE, f"next 2 {BY_HAND}"],
            [
                "score of a = 2*0 + 0*2 + 1 = 1",
                "b gains the row, and a loses it",
                "a: w = (2, 0) - 1*(0, 2) = (2, -2), b = 1 - 1 = 0",
            ],
        ),
        ([*THREE, f"next {BY_HAND}"], ["A tie with b counts as a mistake"]),
        ([*THREE, f"next {BY_HAND} --tie positive"], ["The tie predicts c, which is wrong"]),
        (
            [*THREE, f"next {BY_HAND} --multiclass all"],
            ["b and c lose it", "c: w = (0, 0) - 1*(2, 0) = (-2, 0)"],
        ),
        (
            [*THREE, f"next 3 {BY_HAND} --multiclass one-vs-rest"],
            ["y = +1 for c and -1 for the rest, it is a mistake for a and b", "b: w = (-2, 2) - 1*(-1, -1)"],
        ),
        (
            ["load and", f"next 3 {BY_HAND} --decay update"],
            ["rate = 1/(1 + 2) = 1/3", "b = -1/2 - 1/3 = -5/6", "(1/2, 1/2) - 1/3*(0, 1) = (1/2, 1/6)"],
        ),
        (
            ["load li-hang", "next 2 --rate 1 --batch --decay epoch"],
            ["sum of y*x = - (1, 1) = (-1, -1)", "(6, 5) + 1/2*(-1, -1) = (11/2, 9/2)"],
        ),
        (
            ["clear", 'add "good fun" +1', 'add "not good" -1', f"next 2 {BY_HAND}"],
            [
                'row 2 is "not good", y = -1',
                "score = w[not] + w[good] + b = 0 + 1 + 1 = 2",
                "w[not] = 0 - 1 = -1, w[good] = 1 - 1 = 0",
            ],
        ),
    ],
)
def test_each_convention_shows_its_arithmetic_and_its_true_reason(shell, lines, says):
    text = shell.text(*lines)
    assert [part for part in says if part not in text] == []
    assert max(map(width, workings(Screen(width=34), shell.workspace.run))) <= 34


def test_the_leaves_make_a_score_of_trees_add_up(shell):
    text = shell.text("generate xor --seed 1", "next 5 --kernel trees --seed 1")
    terms, score = re.search(r"score = (.*) = (.*)", text).groups()
    assert "(leaves)" in terms and eval(terms.replace("(leaves)", "")) == pytest.approx(
        float(score), abs=1e-4
    )


def test_a_clipped_row_is_shown_as_training_has_it(shell):
    shell.typed([([1000], "+1"), *(([row], "+1" if row > 9 else "-1") for row in range(20))])
    assert "x = (50) clipped" in shell.text(f"next {BY_HAND} --clip")
    assert shell.text("log").splitlines()[1].split()[:3] == ["1", "1", "50"]


def test_long_arithmetic_stays_on_the_screen(shell):
    last_screen = shell.text("load iris", "next --seed 1", "next").splitlines()[-22:]
    assert any(line.startswith("Step ") for line in last_screen)
