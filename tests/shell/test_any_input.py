"""Seeded random lines and damaged files: no traceback, and a failure changes nothing."""

import json
import random

import pytest
from conftest import write
from tables.test_reading import SAME

from perceptron_repl.shell.command import COMMANDS
from perceptron_repl.shell.completion import completions
from perceptron_repl.tables.catalog import BUNDLED

SIZES = ["0", "1", "-1", "0.5", "3", "1e100", "-1e100", "1e-100", "1e-320", "1e15", "123456.789"]
JUNK = [
    "",
    "nan",
    "1e999",
    "x1",
    "2,5",
    "1,2,3",
    '"',
    "'",
    "--",
    "--force",
    "猫",
    "\udcff",
    "\x1b[2J",
    "²",
    "9" * 5000,
    ".",
    "a/b",
    "#",
]
FILES = ["a.csv", "m.json", *list(BUNDLED)[:6]]


def random_line(chance):
    def numbers():
        return ",".join(chance.choice(SIZES) for _ in range(chance.choice([1, 2, 2, 2, 3, 3])))

    def value(parameter):
        if chance.random() < 0.08:
            return chance.choice(JUNK)
        if parameter.offers:
            return chance.choice(parameter.offers)
        if parameter.shown in ("FILE", "SOURCE"):
            return chance.choice(FILES)
        return {
            "X": chance.choice(SIZES),
            "W1,W2,B": numbers(),
            "X1,X2 CLASS": f"{numbers()} {chance.choice(['+1', '-1'])}",
        }.get(parameter.shown, str(chance.randint(0, 6)))

    if chance.random() < 0.15:
        return numbers()
    entry = COMMANDS[chance.choice([*COMMANDS, "generate", "add", "add", "add", "train", "train", "next"])]
    chosen = [
        each
        for each in entry.parameters
        if each.required or chance.random() < (0.15 if each.is_option else 0.7)
    ]
    parts = [f"{each.name * each.is_option} {value(each) * bool(each.shown)}" for each in chosen]
    return " ".join([entry.name, *parts, *["--epochs 2"] * (entry.name == "trials")])


def snapshot(shell):
    return [shell.attempt(line, as_json=True) for line in ("data", "model")]


@pytest.mark.parametrize("seed", range(12))
def test_random_sessions(shell, monkeypatch, seed):
    monkeypatch.setattr("perceptron_repl.learn.training.DEFAULT_EPOCHS", 5)
    chance, successes = random.Random(seed), 0
    monkeypatch.setenv("COLUMNS", str(chance.choice([20, 30, 80, 130])))
    monkeypatch.setenv("LINES", str(chance.choice([2, 8, 24])))
    for _ in range(120):
        line, as_json, before = random_line(chance), chance.random() < 0.3, snapshot(shell)
        list(completions(shell.workspace, line[: chance.randint(0, len(line))]))
        succeeded, out, err = shell.attempt(line, as_json)
        successes += succeeded
        assert "\x1b" not in out + err, line
        if as_json:
            assert ("error" in json.loads(out, parse_constant=pytest.fail)) != succeeded, line
        if not succeeded:
            assert snapshot(shell) == before, line
    assert successes > 30


@pytest.mark.parametrize("form", SAME)
def test_damaged_files(shell, form):
    chance, whole = random.Random(form), SAME[form]
    for _ in range(25):
        content = bytearray(whole if isinstance(whole, bytes) else whole.encode())
        for _ in range(chance.randint(1, 4)):
            place = chance.randrange(len(content) + 1)
            patch = chance.choice(
                [b"", b'"', b",", b"\n", b"\t", b"#", b"\0", b"\x1b", b"e999", chance.randbytes(2)]
            )
            content[place : place + chance.choice([0, 1, 5, 30])] = patch
        write("a.csv", bytes(content))
        for line in ("load a.csv", "train 9", "predict a.csv", "score a.csv"):
            succeeded, out, err = shell.attempt(line)
            assert bool(err) != succeeded and "\x1b" not in out + err and "\0" not in out + err


def test_huge_values_train_or_are_refused_but_never_overflow(shell):
    shell.typed([((1e100, 1e100), "a"), ((-1e100, 5e99), "b"), ((1, 1), "b")])
    assert shell.json("train 50 --seed 1")["updates"] and shell.json("train --scale")["separated"]
    assert "overflow" in shell.error("train --kernel poly")
    assert "overflow" in shell.error("train --start 1e100,1,1 --rate 1e-100 --scale")
