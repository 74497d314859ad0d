"""`watch` in a real pseudo-terminal."""

import re
import time

from terminal import LEFT, RIGHT, Terminal


def test_watch_and_its_keys():
    terminal = Terminal("xor")
    terminal.press("watch --order cyclic\r", "update 2:")
    terminal.press(" ", "paused")
    terminal.settle()
    update = int(terminal.wait(r"update (\d+):")[1])
    terminal.press(RIGHT, f"update {update + 1}:")
    terminal.press(LEFT + LEFT, f"update {update - 1}:")
    terminal.press("++ ", "10 updates/s")
    terminal.press("-", "5 updates/s")
    terminal.screen.resize(30, 100)
    terminal.child.setwinsize(30, 100)
    terminal.wait("┌─{90,}┐")
    terminal.press(" ", "paused")
    terminal.settle()
    update = terminal.wait(r"update (\d+):")[1]
    terminal.press("q", rf"\| {update} updates? \|")
    terminal.leave()


def test_watch_sends_only_what_changed():
    terminal = Terminal()
    terminal.press("generate line --seed 3\rwatch --seed 1\r", "update 1:")
    terminal.press("++", "10 updates/s")
    first, start = int(terminal.wait(r"update (\d+):")[1]), len(terminal.raw)
    frames = int(terminal.wait(r"update ([3-9]\d):")[1]) - first
    print(f"{(len(terminal.raw) - start) / frames:.0f} bytes a frame")
    assert len(terminal.raw) - start < frames * 1500 and not re.search(rb"\x1b\[2?J", terminal.raw[start:])
    terminal.press("++++", r"Separated.*\nfinished")
    time.sleep(0.7)  # long enough for progress to be shown, were it not silenced
    terminal.press(LEFT, "paused")
    assert b"Ctrl-C stops" not in terminal.raw
    terminal.press("q", "x1,x2>")
    terminal.leave()
