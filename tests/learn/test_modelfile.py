"""Saved models."""

import json
import os
import random
import re
from pathlib import Path

import numpy as np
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
        "--start random --bias fixed --margin 1/3 --batch",
    ],
)
@pytest.mark.parametrize("steps", [0, 377])
@pytest.mark.parametrize("classes", ["", "--positive versicolor"])
def test_a_saved_model_answers_exactly_as_before(shell, settings, steps, classes):
    shell.json(f"load iris --features 1,3 {classes}", f"train {steps} {settings}")
    lines = ("model", "5.1,2", "0,0", "predict iris", "score iris")
    before = [shell.json(line) | {"gram": None} for line in lines]
    shell.json("save m.json", "load m.json")
    assert [shell.json(line) | {"gram": None} for line in lines] == before
    assert Perceptron.load("m.json").decision_function([[5.1, 2]]).max() == before[1]["score"]
    assert "needs data" in shell.error("train")


def test_files_of_format_1_open(shell):
    assert shell.json(f"load {FIXTURES}/format-1-line.json", "0.6,1.1") == {
        "label": "-1",
        "score": 0,
        "probabilities": None,
    }
    assert shell.json("model")["weights"] == [0.3, 0.2]
    assert shell.json(f"load {FIXTURES}/format-1-curve.json", "1,0") == {
        "label": "+1",
        "score": 1,
        "probabilities": None,
    }
    assert shell.json("model")["alpha"] == [8, 6, 6, 5]


def test_a_newer_or_cut_file_gets_a_clear_message(shell):
    text = (FIXTURES / "format-1-line.json").read_text()
    assert "newer version" in shell.error(
        f"load {write('a.json', json.dumps(json.loads(text) | {'format': 4}))}"
    )
    assert "damaged" in shell.error(f"load {write('a.model', text[:-30])}")


@pytest.mark.parametrize(
    "name", ["format-1-line.json", "format-1-curve.json", "format-2.json", "format-3.json"]
)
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
            assert all(
                "\x1b" not in shell.attempt(line)[1] for line in ("model", "1,1", "age=1", "why", "score xor")
            )
        else:
            refused += 1
    assert refused > 180


def test_a_full_disk_leaves_the_old_file(shell, monkeypatch):
    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    assert "No space left" in shell.error("train 5", f"save {write('m.json', 'old')} --force")
    assert os.listdir() == ["m.json"] and Path("m.json").read_text() == "old"


def test_scaled_and_averaged_files_of_format_1_answer_as_they_did(shell):
    for name, query, label, score in (
        ("rest", "5,3,1.5,0.2", "setosa", 0.2051119459992699),
        ("rest", "6.5,3,5.5,2", "not setosa", -0.5397977638721911),
        ("rbf", "0,1", "-1", -0.06239611260104522),
        ("rbf", "1.5,-0.3", "+1", 0.02778108558172219),
    ):
        answer = shell.json(f"load {FIXTURES}/format-1-{name}.json", query)
        assert answer == {"label": label, "score": pytest.approx(score, rel=1e-12), "probabilities": None}
        assert shell.json("save again.json --force", "load again.json", query) == answer
    assert shell.json(f"predict {write('a.csv', 'x1,x2' + os.linesep + '0,' + os.linesep + '0,1')}")[
        "labels"
    ] == [None, "-1"]


def test_a_file_of_format_2_opens(shell):
    document = json.loads((FIXTURES / "format-2.json").read_text())
    answer = shell.json(f"load {FIXTURES}/format-2.json", "town=Leeds, member=true")
    filled_age = document["typical"]["medians"][0]
    scores = np.array(document["weights"]) @ [filled_age, 0, 1, 0, 1] + document["bias"]
    assert list(answer["scores"].values()) == pytest.approx(scores) and answer["label"] == "high"
    assert shell.json("model")["terms"] == ["age", "town=Hull", "town=Leeds", "town=York", "member"]


def test_settings_that_come_or_go_do_not_shut_a_model_out(shell):
    shell.json("train 20 --seed 1", "save m.json")
    before, document = shell.json("2,5"), json.loads(Path("m.json").read_text())
    del document["settings"]["margin"]
    document["settings"]["momentum"] = 0.5
    assert shell.json(f"load {write('m.json', json.dumps(document))}", "2,5") == before


def test_weights_edited_by_hand_are_the_ones_that_count(shell):
    shell.json("fit --seed 1", "save m.json")
    document = json.loads(Path("m.json").read_text()) | {"weights": [1, 2], "bias": 3}
    assert shell.json(f"load {write('m.json', json.dumps(document))}", "2,5")["score"] == 15


def test_only_a_curved_model_holds_rows_and_it_says_so(shell):
    shell.typed([((1.2345, 2), "a"), ((3, 4.6789), "b"), ((5, 1), "a"), ((2, 7), "b")])
    assert "rows" not in shell.text("fit", "save m.json") and "1.2345" not in Path("m.json").read_text()
    assert re.search(r"file holds \d training rows", shell.text("train --kernel rbf", "save m.json --force"))


def test_a_file_of_format_3_opens(shell):
    document = json.loads((FIXTURES / "format-3.json").read_text())
    answer = shell.json(f"load {FIXTURES}/format-3.json", 'town=York, age=30, member=yes, note="late again"')
    words = ["note:late", "note:again", "note:late again"]
    terms = shell.json("model")["terms"]
    rarity = np.array(
        [
            (term in words) / spread
            for term, spread in zip(terms, document["working"]["scaling"][1], strict=True)
        ]
    )
    given = {"town=York": 1, "age": 30, "member": 1}
    score = (
        document["weights"] @ (rarity / np.linalg.norm(rarity) + [given.get(term, 0) for term in terms])
        + document["bias"]
    )
    assert answer["score"] == pytest.approx(score) and score > 0
    slope, floor = document["probabilities"]["slopes"][1], document["probabilities"]["floor"]
    assert answer["probabilities"]["yes"] == pytest.approx(
        (1 - floor) / (1 + np.exp(-slope * score)) + floor / 2
    )
