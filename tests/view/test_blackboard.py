"""The working of a step, as it is handed in."""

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
    ],
)
def test_each_convention_shows_its_arithmetic_and_its_true_reason(shell, lines, says):
    text = shell.text(*lines)
    assert [part for part in says if part not in text] == []
    assert max(map(width, workings(Screen(width=34), shell.workspace.run))) <= 34
