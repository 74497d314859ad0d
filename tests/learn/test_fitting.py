"""`fit`: its accuracy, and what it says of it."""

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Perceptron as Peer
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_repl import Perceptron
from perceptron_repl.tables import catalog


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
    ours, peer, logistic = (
        cross_val_score(model, data.x, data.targets, cv=splits).mean() for model in models
    )
    print(f"{source}: {ours:.1%}, {peer:.1%}, {logistic:.1%}")
    assert ours >= peer and ours >= logistic - 0.02
