"""The prompt in a real pseudo-terminal."""

import re
import signal

import pytest
from conftest import write
from terminal import UP, Terminal


@pytest.mark.parametrize("size", [(80, 24), (300, 80)])
def test_the_main_job_fits_one_screen(size):
    terminal = Terminal(size=size)
    terminal.press("100\r", r"x1,x2>\n eight-points, 8 rows \| step 100 \| \d+ updates \| 0 wrong")
    lines = terminal.text.splitlines()
    assert lines[2].startswith("x2") and "\nw = (" in terminal.text and "Separated" in lines[-3]
    assert len(re.findall(rb"\d +\d +\d +\d +[-+]1 ", terminal.raw)) == 100
    terminal.press("2,5\r", r"\+1  score.*\nx1,x2>")
    assert b"\x1b[6n" not in terminal.raw
    terminal.leave()


def test_a_tiny_window():
    terminal = Terminal(size=(30, 8))
    terminal.press("100\r", r"Separated(.|\n)*x1,x2>")
    terminal.press("watch\r", "q leave")
    terminal.press("q", "x1,x2>\n.*step")
    terminal.press("train\r2,5\r", r"\+1  score.*\nx1,x2>")
    terminal.leave()


@pytest.mark.parametrize(
    ("env", "absent"),
    [
        ({"TERM": "dumb"}, rb"\x1b"),
        ({"TERM": None}, rb"\x1b"),
        ({"NO_COLOR": "1"}, rb"38;5|\[3\dm"),
        ({"LANG": "C"}, rb"[\x80-\xff]"),
    ],
)
def test_lesser_terminals(env, absent):
    terminal = Terminal(**env)
    terminal.press("100\r", r"Separated.*\nx1,x2>")
    terminal.press("oops\r", r"no command.*\nx1,x2>")
    terminal.press("watch\r", "`next` shows(.|\n)*\nx1,x2>" if "TERM" in env else "q leave")
    terminal.press("2,5\r" if "TERM" in env else "q", r"(\+1  score|rows are).*\n(.*\n)?x1,x2>")
    terminal.child.sendeof()
    terminal.assert_left_as_found()
    assert not re.search(absent, terminal.raw)


def test_history_lasts_and_tab_completes():
    terminal = Terminal()
    terminal.press("load pen\t", "load penguins")
    terminal.press("\r", "penguins, 342 rows")
    terminal.leave()
    terminal = Terminal()
    terminal.press("lo", "iterations> load penguins")
    terminal.press("\x03", r"iterations>\n")
    terminal.press(UP, r"iterations> load penguins\n eight")
    terminal.press("\r", "penguins, 342 rows")
    terminal.leave()


def test_an_unwritable_home(tmp_path):
    terminal = Terminal(HOME=str(tmp_path / write("file", "") / "home"), XDG_STATE_HOME=None)
    terminal.press("5\r", "x1,x2>")
    terminal.leave()


@pytest.mark.parametrize("wrapping", ["{}", "\x1b[200~{}\x1b[201~\r"])
def test_a_paste_of_many_lines(wrapping):
    terminal = Terminal()
    lines = ["clear", *(f"add {n},{n % 7} {'ab'[n % 2]}" for n in range(60)), "train 3"]
    terminal.press(wrapping.format("\r".join(lines) + "\r"), r"typed, 60 rows \| step 3")
    terminal.leave()


def test_an_invalid_byte():
    terminal = Terminal()
    terminal.press(b"a\xff\r", "no command.*\niterations>")
    terminal.leave()


def test_ctrl_c_stops_a_run_and_keeps_the_model():
    terminal = Terminal("xor")
    terminal.press("train 9000000000\r", r"Step [\d,]+.*Ctrl-C stops")
    step = terminal.press("\x03", r"model is kept, at step ([\d,]+).*\nx1,x2>")[1]
    terminal.wait(rf"\| step {step} \|")
    terminal.press("1,1\r", "score.*\nx1,x2>")
    terminal.leave()


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
@pytest.mark.parametrize(
    ("line", "shows"), [("5", "x1,x2>"), ("watch", "q leave"), ("train 9000000000", "Ctrl-C stops")]
)
def test_a_signal_leaves_the_terminal_as_it_was(ending, line, shows):
    terminal = Terminal("xor")
    terminal.press(line + "\r", shows)
    terminal.child.kill(ending)
    terminal.assert_left_as_found(128 + ending)


def test_a_lost_connection_ends_it():
    terminal = Terminal("xor")
    terminal.press("watch\r", "q leave")
    terminal.child.ptyproc.fileobj.close()
    assert terminal.child.wait() != 0


def test_enter_repeats_next_and_back():
    terminal = Terminal("li-hang")
    terminal.press("next --order cyclic --rate 1\r", r"\| 1 update \|.*--order cyclic --rate 1")
    terminal.press("\r\r", r"\| 3 updates \|")
    terminal.press("back\r\r", r"\| 1 update \|")
    terminal.press("model\r\r2,5\r", r"score \d+\nx1,x2>\n.*\| 1 update \|")
    terminal.leave()


def test_enter_takes_the_likeliest_answer_to_a_question():
    write(
        "a.csv",
        "Survived,age,port\n" + "".join(f"{row % 2},{row * 1.5},{'SCQ'[row % 3]}\n" for row in range(30)),
    )
    terminal = Terminal("a.csv")
    label = terminal.wait(r"iterations> load a.csv --label (\w+)")[1]
    terminal.press("\r", f"Label: {label}")
    terminal.leave()


def test_new_data_is_drawn_before_any_training():
    terminal = Terminal()
    terminal.wait("(?s)●.*iterations>")
    terminal.press("load iris --features 3,4\r", "(?s)Loaded iris.*▲.*iterations>")
    terminal.leave()
