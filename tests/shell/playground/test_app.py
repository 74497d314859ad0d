"""`watch` in a real pseudo-terminal."""

import os
import re
import shlex
import signal
import termios

import pytest
from conftest import PROGRAM, ROOT, write
from picture import Picture
from terminal import LEFT, RIGHT, Terminal, click, drag

PROMPT = r">\n.* \| "
ENDLESS_WORK = """
import threading
from perceptron_repl import progress
from perceptron_repl.shell.playground.player import Timeline
Timeline.look_ahead = lambda *_: progress.wait_for("Compiling", threading.Event().wait)
"""


def assert_screen_and_mouse_are_back(terminal):
    for mode in (b"1049", b"1000", b"1003", b"1006"):
        assert terminal.raw.rfind(b"\x1b[?%bl" % mode) > terminal.raw.rfind(b"\x1b[?%bh" % mode) >= 0


def watching(*arguments, line="watch --order cyclic --rate 1", then="q leave", **options):
    terminal = Terminal(*arguments, **options)
    terminal.press(line + "\r", then)
    return terminal


def test_the_keys_step_jump_and_set_the_speed():
    terminal = watching("li-hang")
    terminal.press("\x1b[F", "update 7 of 7  finished")
    terminal.press(LEFT * 4, "update 5 of 7  paused")
    terminal.wait(r"= \(3, 3\), b = -1")
    terminal.press("\x1b[H" + RIGHT * 2, "update 1 of 7  paused")
    terminal.press("- ", "0.5 updates/s")
    terminal.press("++++", "Separated(.|\n)*finished")
    terminal.press("?", "restart the training")
    terminal.press(LEFT + "q", r"\| 6 updates \|")
    terminal.leave()
    assert_screen_and_mouse_are_back(terminal)


def test_clicks_edit_the_rows_and_one_undo_takes_them_back():
    terminal = watching("li-hang", size=(120, 36))
    picture = Picture(terminal.screen)
    terminal.press(click(*picture.on_screen((2, 3))), r"row 4 \(2, 3\)")
    terminal.press(click(*picture.on_screen((3, 0)), is_right=True), r"row 5 \(3, 0\)")
    terminal.press("G", r"row 5 \(3, 0\) predicts -1, score -\d(.|\n)*Separated: all 5")
    terminal.press(click(*picture.on_screen((4, 3))), "Separated: all 4")
    terminal.press("q", r"li-hang, 4 rows \|.* 0 wrong")
    terminal.press("undo\r", r"li-hang, 3 rows \| not trained")
    terminal.leave()


def test_a_drag_moves_a_row_and_u_brings_it_back():
    terminal = watching("li-hang")
    picture = Picture(terminal.screen)
    terminal.press(drag(picture.on_screen((4, 3)), picture.on_screen((4, 1))), r"row 2 \(4, 1\)")
    terminal.press("u", r"─ \(4, 1\)")
    terminal.press(drag(picture.on_screen((3, 3)), picture.on_screen((2, 3))), r"row 1 \(2, 3\)")
    terminal.press("q", r"3 rows \|")
    terminal.press("data\r", r"1 +2 +3 +\+1\n *2 +4 +3 +\+1")
    terminal.leave()


def test_older_mouse_codes_are_understood():
    def x10(code, column, line):
        return "\x1b[M" + "".join(chr(32 + each) for each in (code, column + 1, line + 1))

    def urxvt(code, column, line):
        return f"\x1b[{32 + code};{column + 1};{line + 1}M"

    terminal = watching("li-hang")
    first, second, third = map(Picture(terminal.screen).on_screen, ((2, 2), (3, 1), (1, 3)))
    control_click = x10(16, *first) + x10(19, *first)
    terminal.press(control_click + urxvt(2, *second) + urxvt(3, *second), r"row 4 \(3, 1\)")
    terminal.press(x10(0, *third) + x10(3, *third), r"row 5 \(1, 3\)")
    terminal.press("q", r"5 rows \|")
    terminal.press("data\r", r"4 +3 +1 +-1\n *5 +1 +3 +\+1")
    terminal.leave()
    assert b"KeyError" not in terminal.raw


@pytest.mark.parametrize(("kind", "has_colour"), [("linux", True), ("vt100", False)])
def test_a_plain_terminal_gets_only_what_it_has(kind, has_colour):
    terminal = watching("li-hang", line="train --seed 1\rwatch", TERM=kind)
    terminal.press("q", PROMPT)
    terminal.press("tr\t", "trials")  # the menu of completions has colours of its own
    terminal.child.send("\x15")
    terminal.leave()
    codes = {
        int(code) for codes in re.findall(rb"\x1b\[([\d;]+)m", terminal.raw) for code in codes.split(b";")
    }
    assert not codes & {38, 48} and terminal.raw.isascii()
    assert bool(codes & {*range(30, 38), *range(40, 48)}) == has_colour


@pytest.mark.parametrize("size", [(60, 30), (140, 45), (25, 6)])
def test_it_fills_a_resized_window(size):
    terminal = watching("xor")
    terminal.press(" ", "paused")
    for columns, lines in (size, (100, 30)):
        terminal.screen.resize(lines, columns)
        terminal.screen.erase_in_display(2)
        terminal.child.setwinsize(lines, columns)
        terminal.wait(rf"\A(.*\n){{{lines - 1}}}.{{{columns - 8}}}q leave\Z")
    assert len(Picture(terminal.screen).find("●○xX")) == 4
    terminal.press("q", PROMPT)
    terminal.leave()


def test_a_finished_run_is_left_as_it_was():
    terminal = watching("li-hang", line="train --order cyclic\rwatch")
    terminal.press("g" + RIGHT * 2, "update 1 .*paused")
    terminal.press("q", r"\| 7 updates \| 0 wrong")
    terminal.leave()


@pytest.mark.parametrize(("label", "first"), [("+1", "Separated: the one"), ("cat", "Click to add")])
def test_rows_of_one_class(label, first):
    terminal = watching(line=f"clear\radd 1,1 {label}\rwatch")
    terminal.wait(first)
    terminal.press("++++c" + "W\r", "Separated: all 2")
    terminal.press("q", r"2 rows \|")
    terminal.leave()


def test_a_frame_sends_only_what_changed():
    terminal = watching(line="generate line --seed 3\rwatch --seed 1", size=(120, 36))
    terminal.press("g" + RIGHT * 40, r"update 20 of \d+  paused")
    start, pointed_at = len(terminal.raw), "nothing"
    for _ in range(10):
        pointed_at = re.escape(terminal.press("w", rf"(?!{pointed_at})(\([^(]*\)) predicts")[1])
    assert len(terminal.raw) - start < 10 * 400
    start = len(terminal.raw)
    for update in range(21, 26):
        terminal.press(RIGHT, "Mistake")
        terminal.press(RIGHT, f"Update {update} (.|\n)*update {update} of")
    assert len(terminal.raw) - start < 10 * 5000 and not re.search(rb"\x1b\[2?J", terminal.raw[start:])
    terminal.press("q", PROMPT)
    terminal.leave()


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_leaves_the_terminal_as_it_was_and_keeps_the_rows(ending):
    terminal = watching(line="clear\rwatch")
    terminal.press("w\rddc\r", r"row 2 \(")
    terminal.child.kill(ending)
    terminal.assert_left_as_found(128 + ending)
    assert_screen_and_mouse_are_back(terminal)
    terminal = Terminal()
    terminal.press("load last\r", r"2 rows \|")
    terminal.leave()


def test_slow_work_says_so_and_can_be_left(tmp_path):
    write("sitecustomize.py", ENDLESS_WORK)
    terminal = watching(
        "xor", PYTHONPATH=os.pathsep.join(map(str, (tmp_path, ROOT))), then=r"Compiling \(q leaves\)"
    )
    terminal.press("q", PROMPT)
    terminal.leave()
    assert_screen_and_mouse_are_back(terminal)


def test_text_cannot_be_watched():
    write("reviews.csv", "review,label\ngreat value,good\nbroke at once,bad\n")
    terminal = watching(line="load reviews.csv --text review\rwatch", then="too many terms to draw")
    terminal.leave()


def test_ctrl_z_suspends_and_fg_redraws(monkeypatch):
    # Only a shell with job control can suspend its child.
    monkeypatch.setattr("terminal.PROGRAM", ["bash", "--norc", "--noediting", "-i"])
    terminal = Terminal(PS1="iterations> ")
    terminal.press(shlex.join([*PROGRAM, "xor"]) + "\r", "not trained")
    terminal.press("watch\r", "q leave")
    terminal.press(" \x1a", "Stopped")
    assert_screen_and_mouse_are_back(terminal)
    assert termios.tcgetattr(terminal.child.child_fd) == terminal.modes
    terminal.screen.erase_in_display(2)
    terminal.press("fg\r", "paused.*q leave")
    terminal.press(click(*Picture(terminal.screen).on_screen((0.5, 0.5))), "row 5")
    terminal.press("q", r"5 rows \|")
    terminal.child.send("q\r")
    terminal.child.close(force=True)
