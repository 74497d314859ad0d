"""The Python API."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_repl import Perceptron, PerceptronError
from perceptron_repl.tables import catalog

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, 0]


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
    model = Perceptron(steps=500, seed=3, scale=True, keep="pocket").fit(data.x, data.targets)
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
        data.x, data.targets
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
