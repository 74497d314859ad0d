"""The playground's keys and clicks, without a terminal."""

import itertools
import random
import re
import time

import numpy as np
import pytest
from picture import Picture

from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.controls import Playground
from perceptron_repl.view.text import Screen, width

SMALL = Screen(80, 24, wraps=True)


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


def at_rest(playground):
    """Return the screen once the work between frames is done."""
    press(playground, "")
    while playground.player.timeline.fill_in():
        pass
    playground.do(lambda: None)
    return press(playground, "")


def test_the_keyboard_alone_makes_three_classes_from_nothing(shell):
    playground = opened(shell, "clear")
    assert playground.board.data is None and "(0" in press(playground, "enter").splitlines()[0]
    press(playground, "A enter c D D enter n W enter")
    assert "Separated: all 3" in to_end(playground)
    assert playground.board.data.counts == {"+1": 1, "-1": 1, "+2": 1}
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


def test_k_comes_back_to_the_run_s_own_curve(shell):
    playground = opened(shell, "load xor", "train 0 --kernel trees --trees 9 --seed 1")
    press(playground, "k")
    assert playground.board.run.model.planes is not None
    press(playground, "k")
    assert playground.board.run.settings == shell.workspace.run.settings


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


def test_the_chart_gives_the_wrong_rows_after_each_update(shell):
    playground = opened(shell, "load li-hang", "train 0 --order cyclic")
    to_end(playground)
    timeline = playground.player.timeline
    timeline.errors_so_far(8)
    while timeline.fill_in():
        pass
    assert [each.wrong for each in timeline.errors_so_far(8)] == [2, 1, 1, 1, 2, 1, 1, 0]


@pytest.mark.parametrize("source", ["load li-hang", "generate line --seed 3"])
def test_the_chart_is_seen_to_reach_zero(shell, source):
    playground = opened(shell, source, "train 0 --order cyclic", screen=SMALL)
    assert re.search(r" 0 ┈+\n", press(playground, "right right"))
    to_end(playground)
    assert re.search(r" 0 ┈+[╰─]*●\n", at_rest(playground))


def test_test_rows_get_a_chart_of_their_own(shell):
    playground = opened(
        shell, "generate line --noise 0.1 --seed 3", "test 0.4 --seed 1", "next 9 --seed 1", screen=SMALL
    )
    test, plane = shell.workspace.data.test, shell.workspace.run.model.planes[0]
    error = np.mean((test.x @ plane[:2] + plane[2] > 0) != test.targets)
    assert error and re.search(rf"(?s)Wrong rows.*●.*Test error {error:.1%}.*●", at_rest(playground))


def test_an_update_is_its_mistake_and_then_its_correction(shell):
    rows = ["clear", "add 1,1 +1", "add -1,1 -1"]
    playground = opened(shell, *rows, "next --order cyclic --rate 1", screen=SMALL)
    mistake, correction = press(playground, "right"), press(playground, "right")
    assert "Row 2 is class -1, but it is predicted +1" in mistake and "1*(-1) + 1*1 + 1 = 1" in mistake
    assert "[X]" in mistake and "Not separated" in mistake and "old w" not in mistake
    assert np.abs((picture := Picture(mistake)).in_data_units(picture.blocks()).sum(axis=1) + 1).max() < 0.2
    assert "Subtract row 2 from w" in correction and "w = (1, 1) - 1*(-1, 1) = (2, 0), b = 0" in correction
    assert "[x]" in correction and "now right" in correction and "old w" in correction
    assert np.abs((picture := Picture(correction)).in_data_units(picture.blocks())[:, 0]).max() < 0.1
    assert "Row 2 is class -1" in press(playground, "left") and playground.board.run.state.updates == 1
    assert "Update 1: Add row 1" in press(playground, "left")


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("li-hang", ""),
        ("xor", "--kernel rbf"),
        ("iris", ""),
        ("iris", "--multiclass all"),
        ("iris", "--multiclass one-vs-rest"),
        ("xor", "--kernel trees"),
        ("li-hang", "--margin 1"),
        ("or", "--tie positive"),
    ],
)
def test_words_and_picture_agree_in_every_frame(shell, source, settings):
    playground = opened(shell, f"load {source}", f"train 0 --seed 1 {settings}", screen=SMALL)
    for _ in range(12):
        text = press(playground, "right")
        is_drawn_wrong = re.search(r"\[(.)\]", text)[1] in "X○△"
        if re.search("is predicted|still wrong", text):
            assert is_drawn_wrong
        elif re.search("now right|still a mistake|lies within", text):
            assert not is_drawn_wrong
        else:
            assert re.search("a score of 0|ties with|wrong sign", text)


@pytest.mark.parametrize(("keys", "beats"), [("- - - - -", [True, False]), ("+ + + +", [False, False])])
def test_the_beats_merge_at_speed(shell, monkeypatch, keys, beats):
    monkeypatch.setattr(time, "monotonic", itertools.count(time.monotonic(), 10).__next__)
    playground = opened(shell, "load xor", "train 0 --order cyclic")
    press(playground, keys)
    assert [playground.tick() and "Mistake" in press(playground, "") for _ in beats] == beats
    assert playground.board.run.state.updates


@pytest.mark.parametrize("size", [(60, 24), (80, 24), (120, 36), (200, 50)])
@pytest.mark.parametrize("source", ["li-hang", "iris"])
def test_the_plot_takes_most_of_the_screen_and_z_gives_it_all(shell, source, size):
    playground = opened(shell, f"load {source}", "next --seed 1", screen=Screen(*size, wraps=True))
    columns, rows = Picture(press(playground, "")).size
    assert rows >= 15 and (columns + 2) * (rows + 2) > 0.54 * size[0] * size[1]
    columns, rows = Picture(press(playground, "z")).size
    assert columns >= size[0] - 7 and rows >= size[1] - 4
    assert "q leave" in press(playground, "z")


@pytest.mark.parametrize("settings", ["", "--batch"])
def test_three_classes_keep_their_frame_from_the_start(shell, settings):
    playground = opened(shell, "load iris", f"train 0 --seed 1 --start random {settings}", screen=SMALL)
    texts = [press(playground, keys) for keys in ("", "right", "right")]
    assert len({Picture(text).size for text in texts}) == 1
    assert max(width(line) for text in texts for line in text.splitlines()) <= 80


def test_a_run_that_repeats_says_so_once_it_has(shell):
    playground = opened(shell, "load xor", "train 0 --order cyclic")
    press(playground, "right right")
    assert "repeats" not in at_rest(playground)
    press(playground, "right " * 10)
    assert "The run repeats every 4" in at_rest(playground)


def test_the_brackets_change_the_rate_of_the_updates_to_come(shell):
    playground = opened(shell, "load li-hang", "next --order cyclic --rate 1")
    assert "rate 5" in press(playground, "] ] ] [")
    assert "w = (3, 3) - 5*(1, 1) = (-2, -2), b = -4" in press(playground, "right right")


def test_u_takes_back_one_edit_at_a_time_and_a_drag_is_one(shell):
    playground = opened(shell, "load li-hang", "train --order cyclic --rate 1")
    board, picture = playground.board, Picture(press(playground, ""))
    run, state = board.run, board.run.state
    playground.point_at(*picture.on_screen((1, 1)))
    playground.do(lambda: playground.press(is_right=False))
    for point in ((2, 1), (3, 2), (4, 2)):
        playground.point_at(*picture.on_screen(point))
    playground.do(playground.release)
    press(playground, "A A enter right right u")
    assert board.data.x.tolist() == [[3, 3], [4, 3], [4, 2]]
    press(playground, "u")
    assert board.data is shell.workspace.data and board.run is run and run.state is state
    assert "no edit to take back" in press(playground, "u")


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
        playground.do(lambda: playground.press(is_right=chance.random() < 0.5))
        if chance.random() < 0.7:  # or the next keys come in the middle of a drag
            playground.do(playground.release)
        lines = playground.lines()
        assert len(lines) == size[1] and ("".join(lines).isascii() or not screen.ascii)
        assert size[0] < 60 or max(map(width, lines)) <= size[0]
