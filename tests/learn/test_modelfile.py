"""`fit`, saved models and the Python API."""

import json
import os
import random
from pathlib import Path

import pytest
from conftest import FIXTURES, write

from perceptron_repl import Perceptron


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "--scale --keep average",
        "--form dual",
        "--kernel poly",
        "--kernel rbf --scale",
        "--tie positive --order 1,2",
    ],
)
@pytest.mark.parametrize("steps", [0, 77])
def test_a_saved_model_answers_exactly_as_before(shell, settings, steps):
    shell.json("load iris --features 1,3", f"train {steps} {settings}")
    lines = ("model", "5.1,2", "0,0", "predict iris", "score iris")
    before = [shell.json(line) | {"gram": None} for line in lines]
    shell.json("save m.json", "load m.json")
    assert [shell.json(line) | {"gram": None} for line in lines] == before
    assert Perceptron.load("m.json").decision_function([[5.1, 2]])[0] == before[1]["score"]
    assert "needs data" in shell.error("train")


def test_files_of_format_1_open(shell):
    assert shell.json(f"load {FIXTURES}/format-1-line.json", "0.6,1.1") == {"label": "-1", "score": 0}
    assert shell.json("model")["weights"] == [0.3, 0.2]
    assert shell.json(f"load {FIXTURES}/format-1-curve.json", "1,0") == {"label": "+1", "score": 1}
    assert shell.json("model")["alpha"] == [8, 6, 6, 5]


def test_a_newer_or_cut_file_gets_a_clear_message(shell):
    text = (FIXTURES / "format-1-line.json").read_text()
    assert "newer version" in shell.error(
        f"load {write('a.json', json.dumps(json.loads(text) | {'format': 2}))}"
    )
    assert "damaged" in shell.error(f"load {write('a.model', text[:-30])}")


@pytest.mark.parametrize("name", ["format-1-line.json", "format-1-curve.json"])
def test_a_damaged_model_is_refused_or_works(shell, name):
    chance, refused = random.Random(name), 0
    for _ in range(300):
        place = document = json.loads((FIXTURES / name).read_text())
        key = chance.choice(list(place))
        while isinstance(place[key], dict | list) and place[key] and chance.random() < 0.7:
            place = place[key]
            key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
        place[key] = chance.choice([None, "x", -1, 1e308, 10**400, float("nan"), [], [[1]], {}, True, "\x1b"])
        write("m.json", json.dumps(document))
        if shell.attempt("load m.json")[0]:
            assert all("\x1b" not in shell.attempt(line)[1] for line in ("model", "1,1", "score xor"))
        else:
            refused += 1
    assert refused > 200


def test_a_full_disk_leaves_the_old_file(shell, monkeypatch):
    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    assert "No space left" in shell.error("train 5", f"save {write('m.json', 'old')} --force")
    assert os.listdir() == ["m.json"] and Path("m.json").read_text() == "old"
