"""`fit`, saved models and the Python API."""

import json
import os
import pickle
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import write
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Perceptron as Peer
from sklearn.model_selection import GridSearchCV, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_repl import Perceptron, PerceptronError
from perceptron_repl.tables import catalog

FIXTURES = Path(__file__).parent.parent / "fixtures"
X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, 0]


@pytest.mark.parametrize("source", ["and", "eight-points", "iris"])
def test_fit_gets_easy_data_all_right(shell, source):
    shell.json(f"load {source}")
    assert [shell.json(f"fit --seed {seed}")["wrong"] for seed in range(20)] == [0] * 20


def test_fit_prints_the_line_that_repeats_it(shell):
    result = shell.json("load breast-cancer", "fit")
    assert 0.95 < result["cv_accuracy"] < 0.99 and result["baseline"] == pytest.approx(357 / 569)
    assert shell.json(result["line"])["weights"] == result["weights"]


def test_cross_validation_does_not_see_the_answers(shell):
    result = shell.json("generate line --points 60 --dims 100 --noise 0.5 --seed 1", "fit --seed 1")
    assert result["wrong"] < 3 and result["cv_accuracy"] < 0.7


@pytest.mark.parametrize(
    "source", ["breast-cancer", "data_banknote_authentication.txt", "sonar.all-data", "hw1_18_train.dat"]
)
def test_fit_holds_its_own_beside_scikit_learn(request, source):
    data = catalog.load(
        source if source in catalog.BUNDLED else str(request.getfixturevalue("samples") / source)
    )
    models = (
        Perceptron(order="shuffled", keep="average", scale=True, seed=1),
        Peer(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    )
    splits = ShuffleSplit(30, test_size=0.3, random_state=0)
    ours, peer, logistic = (cross_val_score(model, data.x, data.y, cv=splits).mean() for model in models)
    print(f"{source}: {ours:.1%}, {peer:.1%}, {logistic:.1%}")
    assert ours >= peer and ours >= logistic - 0.02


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


@pytest.mark.parametrize("labels", [(0, 1), (-1.0, 2.5), ("1", "2"), ("no", "yes"), (False, True)])
def test_any_two_labels_come_back_as_they_went_in(labels):
    y = [labels[side] for side in Y]
    model = Perceptron(seed=1).fit(X, y)
    model.save("m.json")
    for each in (model, Perceptron.load("m.json"), pickle.loads(pickle.dumps(model))):
        assert repr(each.predict(X).tolist()) == repr(y) and each.score(X, y) == 1
    assert (model.coef_.shape, model.intercept_.shape, tuple(model.classes_)) == ((1, 2), (1,), labels)


def test_python_and_the_prompt_make_the_same_run(shell):
    result = shell.json("load penguins", "train 500 --seed 3 --scale --keep pocket")
    data = shell.workspace.data
    model = Perceptron(steps=500, seed=3, scale=True, keep="pocket").fit(data.x, data.y)
    assert (model.coef_[0].tolist(), model.n_updates_) == (result["weights"], result["updates"])


def test_data_frames_are_matched_by_name():
    frame = pd.DataFrame({"a": [3, 4, 1], "b": [30, 30, 10]})
    model = Perceptron(seed=1).fit(frame, pd.Series(["y", "y", "n"]))
    assert (model.decision_function(frame[["b", "a"]]) == model.decision_function(frame.to_numpy())).all()
    with pytest.raises(PerceptronError, match="no column b"):
        model.predict(frame.rename(columns={"b": "c"}))


def test_it_works_inside_scikit_learn():
    data = catalog.load("breast-cancer")
    pipeline = make_pipeline(StandardScaler(), Perceptron(epochs=3, seed=1))
    search = GridSearchCV(pipeline, {"perceptron__keep": ["last", "average"]}, scoring="roc_auc").fit(
        data.x, data.y
    )
    assert search.best_score_ > 0.98


@pytest.mark.parametrize(
    ("settings", "x", "y", "says"),
    [
        ({}, [[1, np.nan], [2, 2]], [0, 1], r"X\[0, 1\] is nan"),
        ({}, [[1e101], [2]], [0, 1], "1e\\+100"),
        ({}, [1, 2], [0, 1], "rows and columns"),
        ({}, [["a"], ["b"]], [0, 1], "numbers"),
        ({}, X, [0, 1], "one label for each"),
        ({}, X, [0, 1, 2], "exactly two"),
        ({}, X, [1, 1, 1], "exactly two"),
        ({}, X, [1, np.nan, 1], "exactly two"),
        ({}, X, ["a", None, "a"], "missing"),
        ({"rate": -1}, X, Y, "rate"),
        ({"epochs": 1.5}, X, Y, "epochs"),
        ({"order": "sorted"}, X, Y, "order"),
    ],
)
def test_bad_input_names_its_cause(settings, x, y, says):
    with pytest.raises(PerceptronError, match=says):
        Perceptron(**settings).fit(x, y)
