"""`fit`: its accuracy, and what it says of it."""

import re

import numpy as np
import pytest
from conftest import table
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Perceptron as Peer
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_repl import PerceptronCV
from perceptron_repl.tables import catalog


@pytest.mark.parametrize("source", ["and", "eight-points", "iris --positive setosa"])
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
        PerceptronCV(seed=1),
        Peer(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    )
    splits = ShuffleSplit(30, test_size=0.3, random_state=0)
    ours, peer, logistic = (
        cross_val_score(model, data.x, data.targets, cv=splits).mean() for model in models
    )
    print(f"{source}: {ours:.1%}, {peer:.1%}, {logistic:.1%}")
    assert ours >= peer and ours >= logistic - 0.02


@pytest.mark.parametrize(
    "options", ["--balance", "--kernel rbf", "--kernel poly", "--kernel trees", "--kernel auto --balance"]
)
def test_every_kind_of_fit_prints_the_line_that_repeats_it(shell, options):
    result = shell.json("load penguins", f"fit {options}")
    again = shell.json(f"{result['line']} --log none")
    assert again == {field: result[field] for field in again} and result["cv_accuracy"] > 0.9


def test_iris_has_three_answers(shell):
    result = shell.json("load iris", "fit")
    assert list(result["recall"]) == result["classes"] == ["setosa", "versicolor", "virginica"]
    assert np.mean(list(result["recall"].values())) == pytest.approx(result["cv_accuracy"])
    answer = shell.json("6.5,3,5.5,2")
    assert answer["label"] == max(answer["scores"], key=answer["scores"].get) == "virginica"


@pytest.mark.parametrize(("kind", "kernel"), [("circles", "rbf"), ("blobs", "linear")])
def test_auto_takes_a_curve_only_where_it_helps(shell, kind, kernel):
    result = shell.json(f"generate {kind} --seed 1", "fit --kernel auto --seed 1")
    assert (result["kernel"], result["cv_accuracy"]) == (kernel, 1)


def test_a_rare_class_is_found_with_balance(shell):
    chance = np.random.default_rng(1)
    rare = np.arange(2000) % 25 == 0
    rows = zip(*chance.normal(rare, size=(2, 2000)).round(3), rare * 1, strict=True)
    shell.json(f"load {table(rows, 'a,b,label')}")
    assert "`fit --balance`" in shell.text("fit --seed 1")
    assert (
        shell.json("fit --seed 1")["recall"]["1"]
        < 0.3
        < 0.6
        < shell.json("fit --balance --seed 1")["recall"]["1"]
    )


@pytest.mark.parametrize("leak", [["no", "yes"], [3.5, 7], ["False", "True"]])
def test_a_column_that_gives_the_label_away_is_named(shell, leak):
    chance = np.random.default_rng(1)
    rows = [
        (chance.integers(80), chance.choice(["m", "f"]), leak[label], label)
        for label in chance.integers(2, size=90)
    ]
    assert shell.json(f"load {table(rows, 'age,sex,alive,label')}", "fit")["giveaways"] == ["alive"]
    assert "alive alone gives the label away" in shell.text("fit") and "`--ignore alive`" in shell.text("fit")
    assert shell.json("load a.csv --ignore alive", "fit")["giveaways"] == []


def test_a_large_table_is_tested_on_one_fold_and_says_so(shell):
    text = shell.text("generate --points 300000 --noise 0.1 --seed 1", "fit --seed 1")
    assert re.search(r"one fold of 30,000 rows left out of training: (89|90)\.", text)


def test_the_titanic(shell, tables):
    result = shell.json(f"load {tables}/titanic-train.csv --label Survived", "fit --seed 1")
    labels = shell.json(f"predict {tables}/titanic-test.csv")["labels"]
    assert 0.77 < result["cv_accuracy"] < 0.82 and len(labels) == 418 and set(labels) == {"0", "1"}


def test_machine_failures_are_found_with_balance(shell, tables):
    result = shell.json(
        f'load {tables}/machine-failures.csv --label "Machine failure"', "fit --balance --seed 1"
    )
    assert result["recall"]["1"] > 0.7


def test_a_value_that_training_did_not_see_counts_as_an_average_one(shell):
    chance = np.random.default_rng(1)
    rows = [
        (f"M{row % 3}", level, int(level > 1.5)) for row, level in enumerate(chance.normal(size=600).round(2))
    ]
    shell.json(f"load {table(rows, 'machine,level,label')}", "fit --seed 1")
    seen = [shell.json(f"M{number},1")["score"] for number in range(3)]
    assert shell.json("M9,1")["score"] == shell.json("level=1")["score"] == pytest.approx(np.mean(seen))
