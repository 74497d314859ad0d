"""Gives the lecture of the docs, as it is written there, in a real pseudo-terminal."""

import re
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from picture import Picture
from terminal import RIGHT, Terminal, click

KEYS = {"Space": " ", "Right": RIGHT}


def do(terminal, action, what):
    if action == "type":
        terminal.child.send(what.strip("`") + "\r")
        terminal.wait(r"q leave\s*$" if "watch" in what else r">\n.* \| .*\s*$")
    elif action == "press":
        terminal.child.send(KEYS.get(what, what.strip("`")))
        terminal.wait(r">\n.* \| .*\s*$" if what == "`q`" else "")
    else:
        terminal.wait("q leave")
        place = Picture(terminal.screen).on_screen(np.array(what.strip("()").split(","), float))
        terminal.press(click(*place, is_right=action == "right click"), rf"row \d {re.escape(what)}")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
def test_the_lecture_goes_as_written(size):
    steps = re.findall(
        r"(?m)^\| (.*?) \| `(.*?)` \|", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    )
    terminal = Terminal(size=size)
    for actions, shown in steps:
        for action, what in re.findall(r"(?i)(type|press|right click|click) (`.*?`|\(.*?\)|\w+)", actions):
            do(terminal, action.lower(), what)
        terminal.wait(re.escape(shown))
    terminal.leave()
    assert len(steps) > 10 and "<svg" in Path("xor.svg").read_text(encoding="utf-8")
