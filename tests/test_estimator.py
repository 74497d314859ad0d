"""The Python API."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import FIXTURES
from scipy.io import loadmat, savemat
from sklearn import config_context
from sklearn.linear_model import Perceptron as Peer
from sklearn.metrics import top_k_accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from perceptron_repl import Perceptron, PerceptronCV, PerceptronError
from perceptron_repl.learn import compile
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
    assert (model.coef_.tolist(), model.n_updates_) == (result["weights"], result["updates"])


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
        ({}, [[1, np.inf], [2, 2]], [0, 1], r"X\[0, 1\] is inf"),
        ({}, [[1j], [2]], [0, 1], "Complex"),
        ({}, [[1e101], [2]], [0, 1], "1e\\+100"),
        ({}, [1, 2], [0, 1], "rows and columns"),
        ({}, X, [0, 1], "one label for each"),
        ({}, X, [0.5, 1.5, 2.7], "continuous"),
        ({}, X, ["a", "a", "a"], "only one class"),
        ({}, X, [1, np.nan, 1], "missing"),
        ({}, [[row] for row in range(101)], range(101), "limit of 100"),
        ({"kernel": "rbf", "form": "primal"}, X, Y, "kernel='rbf' cannot go with form='primal'"),
        ({"batch": True, "order": "first-mistake"}, X, Y, "batch=True scores every row"),
        ({"batch": "no"}, X, Y, "on or off"),
        ({}, X, ["a", np.nan, "b"], "missing"),
        ({"start": [1]}, X, Y, "^start takes 2 weights"),
        ({}, X, ["a", None, "a"], "missing"),
        ({"rate": -1}, X, Y, "^rate must be"),
        ({"epochs": 1.5}, X, Y, "epochs"),
        ({"order": "sorted"}, X, Y, "order"),
    ],
)
def test_bad_input_names_its_cause(settings, x, y, says):
    with pytest.raises(PerceptronError, match=says) as failure:
        Perceptron(**settings).fit(x, y)
    assert "--" not in str(failure.value)


CHECKS_THAT_FAIL = {
    "check_estimators_unfitted": "it wants NotFittedError, and we do not depend on scikit-learn",
    "check_supervised_y_2d": "it wants DataConversionWarning for a column of labels, which we just take",
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "model", [Perceptron(seed=1, epochs=20, keep="last"), PerceptronCV(seed=1)], ids=repr
)
def test_scikit_learns_own_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"}
    assert len(results) > 45 and failed.keys() == CHECKS_THAT_FAIL.keys(), failed


def test_a_data_frame_with_text_and_gaps(shell):
    frame = pd.DataFrame(
        {
            "age": [20, None, 61, 45, 33, 70],
            "town": ["a", "b", None, "b", "a", "c"],
            "member": [True, False] * 3,
        }
    )
    y = ["low", "mid", "high", "mid", "low", "high"]
    model = Perceptron(seed=1, scale=True).fit(frame, y)
    assert model.terms_ == ("age", "town=a", "town=b", "town=c", "town=missing", "member")
    assert model.feature_names_in_.tolist() == list(frame) and model.predict(frame).tolist() == y
    assert model.decision_function(frame)[1] == pytest.approx(
        model.coef_ @ [45, 0, 1, 0, 0, 0] + model.intercept_
    )
    model.save("m.json")
    assert (
        list(shell.json("load m.json", "town=b, member=false")["scores"].values())
        == model.decision_function(frame)[1].tolist()
    )


def test_a_mask_is_a_gap_and_a_pickle_holds_no_rows():
    x = np.ma.masked_equal([[1.0, 9], [2, -1], [8, 1], [7.25, 3]], -1)
    model = Perceptron(seed=1).fit(x, [0, 0, 1, 1])
    assert model.decision_function(x)[1] == model.decision_function([[2, 3]])[0]
    assert np.float64(7.25).tobytes() not in pickle.dumps(model)


@pytest.mark.parametrize("classes", [[0, 1], [10, 9, 100], ["b", "A", "c"]])
def test_partial_fit_goes_on_where_it_left_off(classes):
    chance = np.random.default_rng(1)
    x, y = chance.integers(-9, 9, size=(60, 3)) / 10, np.array(classes * 30)[:60]
    whole, parts = Perceptron(order="cyclic", steps=60).fit(x, y), Perceptron(order="cyclic")
    for rows in np.split(np.arange(60), [1, 20]):
        parts.partial_fit(x[rows], y[rows], classes=classes)
    assert (parts.coef_ == whole.coef_).all() and (parts.predict(x) == whole.predict(x)).all()
    assert (parts.n_updates_, parts.n_steps_) == (whole.n_updates_, 60)
    with pytest.raises(PerceptronError, match="first partial_fit"):
        parts.partial_fit(x[:1], [y[0] * 2 + y[1] * 3])


def test_partial_fit_is_scikit_learns():
    chance = np.random.default_rng(1)
    ours, theirs = Perceptron(order="cyclic", rate=1), Peer(shuffle=False)
    for _ in range(3):
        x, y = chance.normal(size=(30, 4)), chance.integers(2, size=30)
        assert ours.partial_fit(x, y, [0, 1]).coef_ == pytest.approx(theirs.partial_fit(x, y, [0, 1]).coef_)


def test_changing_the_array_afterwards_changes_no_median():
    x = np.array([[1.0, 9], [2, 3], [8, 1]])
    model = Perceptron(seed=1).fit(x, [0, 0, 1])
    x[:] = 100
    assert model.decision_function([[np.nan, 5]]) == model.decision_function([[2, 5]])


def test_labels_of_another_kind_are_not_scored_as_all_wrong():
    with pytest.raises(PerceptronError, match="the classes are no, yes"):
        Perceptron().fit(X, ["yes", "yes", "no"]).score(X, Y)


def test_names_and_dates_in_a_data_frame_are_left_out():
    frame = pd.DataFrame(
        {"who": [f"Person {row}" for row in range(20)], "size": [*range(1, 20), 0], "sex": list("mf") * 10}
    )
    frame["joined"] = pd.date_range("2024", periods=20, tz="UTC")
    model = Perceptron(seed=1).fit(frame, frame["size"] > 9)
    assert model.feature_names_in_.tolist() == ["size", "sex"] and model.score(frame, frame["size"] > 9) == 1


@pytest.mark.parametrize("y", [["+1"] * 3, np.ones(3, np.uint8), [0.0] * 3])
def test_one_class_trains_if_its_name_says_its_side(y):
    assert Perceptron().fit(X, y).predict(X).tolist() == list(y)


@pytest.mark.parametrize("names", [["1", "2", "10"], ["b", "A", "C"]])
def test_classes_are_in_numpys_order(names):
    data = catalog.load("iris")
    y = np.array(names)[data.targets]
    model = PerceptronCV(seed=1).fit(data.x, y)
    assert model.classes_.tolist() == sorted(names)
    assert model.decision_function(data.x) == pytest.approx(data.x @ model.coef_.T + model.intercept_)
    for scores in (model.decision_function(data.x), model.predict_proba(data.x)):
        assert top_k_accuracy_score(y, scores, k=1) == model.score(data.x, y) > 0.9
    started = Perceptron(start=np.c_[model.coef_, model.intercept_], steps=0).fit(data.x, y)
    assert (started.predict(data.x) == model.predict(data.x)).all()


def test_a_saved_positive_class_that_sorts_first_turns_the_scores_round(shell):
    shell.typed([([1], "+"), ([2], "+"), ([-1], "-"), ([-2], "-")])
    shell.json("fit", "save m.json")
    model = PerceptronCV.load("m.json")
    assert model.classes_.tolist() == ["+", "-"] and model.predict([[3]]).tolist() == ["+"]
    assert (
        model.coef_[0, 0] < 0 > model.decision_function([[3]])[0] and model.predict_proba([[3]])[0, 0] > 0.5
    )


def test_labels_are_matched_as_at_the_prompt(shell):
    training, test = (pd.read_csv(FIXTURES / f"stop-{part}.csv") for part in ("train", "test"))
    model = PerceptronCV(seed=1).fit(training[["age", "job"]], training["label"])
    at_prompt = shell.json(
        f"load {FIXTURES}/stop-train.csv", "fit --seed 1", f"score {FIXTURES}/stop-test.csv"
    )
    assert model.score(test, test["label"]) == at_prompt["accuracy"] > 0.9
    shell.typed([([1], "True"), ([-1], "False")])
    shell.json("train", "save m.json")
    assert Perceptron.load("m.json").score([[2], [-2], [3]], [True, False, False]) == 2 / 3


def test_perceptron_cv_is_the_command_fit(shell):
    result, data = shell.json("load penguins", "fit --seed 3 --balance"), catalog.load("penguins")
    shell.json("save m.json")
    fitted = PerceptronCV(balance=True, seed=3).fit(data.x, np.array(data.schema.classes)[data.codes])
    for model in (fitted, PerceptronCV.load("m.json")):
        assert (model.coef_.tolist(), model.cv_accuracy_) == (result["weights"], result["cv_accuracy"])
        assert model.get_params() == {"kernel": "linear", "balance": True, "seed": 3}
    shell.json("train 5", "save m.json --force")
    with pytest.raises(PerceptronError, match="no probabilities"):
        PerceptronCV.load("m.json")


def test_partial_fit_refuses_a_value_that_its_first_call_lacked():
    model = Perceptron().partial_fit([["red"]], [1], classes=[0, 1])
    with pytest.raises(PerceptronError, match="x1=blue"):
        model.partial_fit([["blue"]], [0])


def test_pipelines_with_sparse_output_and_metadata_routing():
    X, y = [["a"], ["b"], ["c"]], [0, 1, 0]
    with config_context(enable_metadata_routing=True):
        assert make_pipeline(OneHotEncoder(), Perceptron(seed=1)).fit(X, y).score(X, y) == 1


def test_arrays_that_are_unaligned_or_name_their_byte_order():
    x, y = np.random.default_rng(1).normal(size=(100, 2)), [0, 1] * 50
    Path("x.bin").write_bytes(bytes(4) + x.tobytes())
    savemat("x.mat", {"x": x})
    for compiled in (False, True):
        for given in (np.memmap("x.bin", float, "r", 4, x.shape), loadmat("x.mat")["x"], x.astype(">f8")):
            with compile.forced(compiled):
                found, wanted = (Perceptron(seed=1, epochs=2).fit(each, y).coef_ for each in (given, x))
            assert (found == wanted).all()
