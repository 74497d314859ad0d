"""Gives the lecture of the docs, as it is written there, in a real pseudo-terminal."""

import re
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from picture import Picture
from terminal import RIGHT, Terminal, click, drag

ACTION = r"(?i)(type|press|right click|click|drag) (`.*?`|\(.*?\)(?: to \(.*?\))?|\w+)"
KEYS = {"Space": " ", "Right": RIGHT}


def do(terminal, action, what):
    if action == "type":
        terminal.child.send(what.strip("`") + "\r")
        terminal.wait(r"q leave\s*$" if "watch" in what else r">\n.* \| .*\s*$")
        if "watch" in what:
            terminal.child.send("++++")  # the test need not play at a lecture's pace
    elif action == "press":
        terminal.child.send(KEYS.get(what, what.strip("`")))
        terminal.wait(r">\n.* \| .*\s*$" if what == "`q`" else "")
    else:
        terminal.wait("q leave")
        points = re.findall(r"\((.*?)\)", what)
        places = [Picture(terminal.screen).on_screen(np.array(point.split(","), float)) for point in points]
        sent = drag(*places) if action == "drag" else click(*places[0], is_right=action == "right click")
        terminal.press(sent, rf"row \d \({re.escape(points[-1])}\)(.|\n)*q leave")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
def test_the_lecture_goes_as_written(size):
    steps = re.findall(
        r"(?m)^\| (.*?) \| `(.*?)` \|", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    )
    terminal = Terminal(size=size)
    for actions, shown in steps:
        for action, what in re.findall(ACTION, actions):
            do(terminal, action.lower(), what)
        terminal.wait(re.escape(shown))
    terminal.leave()
    assert len(steps) > 10 and "<svg" in Path("xor.svg").read_text(encoding="utf-8")
