"""`help`, and the lines that messages suggest."""

import re

import pytest
from conftest import write

from perceptron_repl.shell.command import COMMANDS
from perceptron_repl.shell.commands.results import SETTING
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.topics import TOPICS
from perceptron_repl.view.text import Screen


@pytest.mark.parametrize("topic", ["", "settings", *COMMANDS, *{**TOPICS, **SETTING}])
def test_help_fits_one_screen(shell, monkeypatch, topic):
    monkeypatch.setattr(Console, "screen", Screen(wraps=True))
    lines = shell.text(f"help {topic}").splitlines()
    assert len(lines) <= 21 and max(map(len, lines)) <= 80


def test_help_does_not_say_that_an_average_stops(shell):
    assert "With `--keep average` it goes on" in shell.text("help train")


@pytest.mark.parametrize(
    ("line", "leads_to"),
    [
        ("help bias", "--bias fixed"),
        ("help threshold", "--start 0,0,-1"),
        ("help --rate", "twice eta"),
        ("help batch", "one update"),
        ("train --lr 0.5", "--rate"),
        ("next --eta 1", "--rate"),
        ("train --theta 1", "help threshold"),
        ("weights", "`model`"),
        ("help split", "test 0.3"),
        ("help validation", "test 0.3"),
        ("split 0.3", "`help test`"),
        ("help decay", "--decay update"),
        ("help one-vs-rest", "--multiclass one-vs-rest"),
    ],
)
def test_a_courses_words_lead_somewhere(shell, line, leads_to):
    assert leads_to in "".join(shell.attempt(line)[1:])


FILES = {
    "bad.csv": "x1,x2,label\n1,2,+1\n2,oops,-1\n3,1,-1\n",
    "noise.csv": "a,label\n" + "".join(f"{row * 7 % 11},{row % 2}\n" for row in range(60)),
    "rare.csv": "a,label\n" + "".join(f"{row * 7 % 11},{int(row % 9 == 0)}\n" for row in range(200)),
}
SITUATIONS = [
    *([f"help {topic}"] for topic in ["", "settings", *TOPICS]),
    ["load xor", "train"],
    ["load xor", "train --kernel poly --degree 1"],
    ["load xor", "check"],
    ["load and", "train --bias fixed"],
    ["load and", "check --bias fixed"],
    ["load and", "train --start 0,0,1 --bias fixed"],
    ["load penguins", "train 5"],
    ["load iris", "train"],
    ["load breast-cancer", "train 9", "model"],
    ["load breast-cancer", "fit", "1,2"],
    ["load noise.csv", "fit --seed 1"],
    ["load rare.csv", "fit --seed 1"],
    ["train", "score bad.csv"],
    ["train", "next"],
    ["train", "50"],
    ["train", "why"],
    ["train 20000"],
    ["load xor", "train 5000", "log epochs"],
    ["2,5"],
    ["clear", "train"],
    ["weights"],
    ["train --lr 1"],
]


@pytest.mark.parametrize("lines", SITUATIONS, ids="; ".join)
def test_the_lines_that_messages_suggest_run(shell, lines):
    for name, content in FILES.items():
        write(name, content)
    said = "".join([shell.attempt(line) for line in lines][-1][1:])
    quoted = [
        line
        for line in re.findall("`([^`]+)`", said)
        if line.split()[0] in COMMANDS or "," in line or "=" in line
    ]
    assert quoted or "oops" in said
    assert "--ignore" not in said
    now, state = shell.workspace.now, shell.workspace.now.run and shell.workspace.now.run.state
    for line in quoted:
        shell.workspace.now = now
        if state:
            now.run.state = state
        if line == "train 0 --start 1,-0.5,0.2":
            shell.attempt("clear")
        if line.startswith(("model", "plot ", "log epochs", "why")):
            shell.attempt("train 5")
            shell.attempt("2,5")
        if line not in ("load", "watch", "compare"):  # these are only named
            shell.text(line)
