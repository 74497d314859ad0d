"""The playground's keys and clicks, without a terminal."""

import random

import pytest

from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.controls import Playground
from perceptron_repl.view.text import Screen, width


def opened(shell, *lines, screen=Screen(120, 36, wraps=True)):  # noqa: B008
    shell.json(*lines)
    now = shell.workspace.now
    return Playground(Board(now.data, now.run, shell.workspace.settings({}), 1), lambda: screen)


def actions_of(playground):
    pairs = (pair for keys in playground.key_table() for pair in keys.actions.items())
    return {name: action for names, action in pairs for name in names.split()}


def press(playground, keys):
    for key in keys.split():
        playground.do(actions_of(playground)[key])
    return "\n".join(playground.lines())


def to_end(playground):
    press(playground, "end")
    while "to the end" in playground.player.mode:
        playground.tick()
    return press(playground, "")


def test_the_keyboard_alone_makes_three_classes_from_nothing(shell):
    playground = opened(shell, "clear")
    assert playground.board.data is None and "(" in press(playground, "enter").splitlines()[-2]
    press(playground, "A enter c D D enter n W enter")
    assert "Separated: all 3 rows" in to_end(playground)
    assert playground.board.data.counts == {"+1": 1, "-1": 1, "2": 1}
    assert all(round(value, 2) == value for value in playground.board.data.x.flat)
    press(playground, "enter S enter A A enter")
    assert playground.board.data is None


def test_an_edit_goes_on_from_the_weights_and_restart_does_not(shell):
    playground = opened(shell, "load li-hang", "train --order cyclic --rate 1")
    assert "w = (1, 1), b = -3" in press(playground, "W enter") and len(playground.board.data) == 4
    assert "w = (0, 0), b = 0" in press(playground, "r")


def test_k_switches_between_a_line_and_a_curve(shell):
    playground = opened(shell, "load xor", "train 0 --order cyclic")
    assert "Not separated" in to_end(playground) and playground.player.timeline.total is None
    press(playground, "k")
    assert "Separated" in to_end(playground)
    press(playground, "k")
    assert playground.board.run.model.planes is not None


def test_what_cannot_be_done_is_said_and_loses_nothing(shell):
    playground = opened(shell, "generate line --points 30000 --seed 1", "train 5 --seed 1")
    assert "limit" in press(playground, "k") and playground.board.run is shell.workspace.run
    playground = opened(shell, "load iris", "train 5 --seed 1")
    assert "two numeric features" in press(playground, "w enter") and len(playground.board.data) == 150


@pytest.mark.parametrize("lines", [["load li-hang"], ["clear", "add 14,14 -1", "add 15,15 +1"]])
def test_short_and_long_runs_play_in_a_watchable_time(shell, lines):
    playground = opened(shell, *lines, "train 0 --order cyclic")
    to_end(playground)
    total = playground.player.timeline.total
    assert total == shell.json("train --order cyclic")["updates"] and not 10 < total < 800
    assert 5 <= total / playground.player.speed <= 20


def test_the_curve_gives_the_wrong_rows_after_each_update(shell):
    playground = opened(shell, "load li-hang", "train 0 --order cyclic")
    to_end(playground)
    while playground.player.timeline.look_back():
        pass
    assert playground.player.timeline.wrong_so_far(8, 0) == [2, 1, 1, 1, 2, 1, 1, 0]


@pytest.mark.parametrize("seed", range(12))
def test_any_keys_and_clicks_keep_to_the_screen(shell, seed):
    chance = random.Random(seed)
    size = chance.choice([(80, 24), (120, 36), (60, 30), (24, 7)])
    screen = Screen(*size, colour=seed % 2 == 0, ascii=seed % 3 == 0, wraps=True)
    settings = chance.choice(
        ["", "--batch", "--order 2,1", "--kernel poly", "--scale --keep pocket", "--start 1,2,3"]
    )
    playground = opened(shell, "load and", f"train 0 --seed 1 {settings}", screen=screen)
    for _ in range(60):
        playground.point_at(chance.randrange(size[0]), chance.randrange(size[1]))
        press(playground, chance.choice(["enter", "right", *actions_of(playground)]))
        playground.do(lambda: playground.click(is_right=chance.random() < 0.5))
        lines = playground.lines()
        assert len(lines) == size[1] and ("".join(lines).isascii() or not screen.ascii)
        assert size[0] < 60 or max(map(width, lines)) <= size[0]
