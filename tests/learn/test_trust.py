"""The figures that `fit` reports hold on new rows, and its answers do not mislead."""

import re

import numpy as np
import pandas as pd
import pytest
from conftest import FIXTURES, table
from sklearn.metrics import precision_score, roc_auc_score

from perceptron_repl import PerceptronCV, progress
from perceptron_repl.learn import compile


def logistic_rows(count, seed, classes=2):
    """Return rows whose classes are drawn with known probabilities."""
    chance = np.random.default_rng(seed)
    x = chance.normal(size=(count, 3)).round(3)
    logits = x @ np.array([[0, 2, -1], [0, -1, 2], [0, 0.5, 0]])[:, :classes]
    truth = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return x, (chance.random((count, 1)) > truth.cumsum(axis=1)).sum(axis=1), truth


def test_copied_noise_is_no_better_than_a_guess(shell):
    result = shell.json(f"load {FIXTURES}/dupes-oversampled.csv", "fit --kernel auto --seed 1")
    assert "140 copied rows" in " ".join(result["notes"])
    assert (
        abs(result["cv_accuracy"] - shell.json(f"score {FIXTURES}/dupes-oversampled-fresh.csv")["accuracy"])
        < 0.1
    )


def test_the_few_rows_that_flags_allow_are_not_copies(shell):
    flags = np.random.default_rng(1).integers(2, size=(300, 3))
    result = shell.json(
        f"load {table(np.c_[flags, flags.sum(axis=1) % 2], 'a,b,c,label')}", "fit --kernel trees --seed 1"
    )
    assert result["cv_accuracy"] == 1 and "copied" not in " ".join(result["notes"])


def test_rows_that_drift_are_tested_in_blocks(shell):
    chance = np.random.default_rng(1)
    walks, labels = (
        chance.normal(size=(1200, 4)).cumsum(axis=0).round(2),
        chance.integers(2, size=40).repeat(30),
    )
    rows = np.c_[walks, labels]
    in_order = shell.json(f"load {table(rows, 'a,b,c,d,label')}", "fit --kernel rbf --seed 1")
    shuffled = shell.json(
        f"load {table(chance.permutation(rows), 'a,b,c,d,label')}", "fit --kernel rbf --seed 1"
    )
    assert "time order" in in_order["notes"][0] and "at random" in shuffled["notes"][0]
    assert in_order["cv_accuracy"] < 0.62 and shuffled["cv_accuracy"] > 0.75


@pytest.mark.parametrize("source", ["iris", "penguins", "breast-cancer"])
def test_rows_sorted_by_class_are_not_in_time_order(shell, source):
    assert "at random" in shell.json(f"load {source}", "fit")["notes"][0]


def test_occupancy_holds_on_later_days(shell, work_tables):
    result = shell.json(
        f"load {work_tables}/occupancy-train.txt --label Occupancy", "fit --kernel auto --seed 1"
    )
    assert result["kernel"] == "linear" and "time order" in result["notes"][0]
    assert shell.json(f"score {work_tables}/occupancy-test.txt")["accuracy"] > 0.975


def test_a_leak_is_found_whatever_a_sample_of_the_rows_holds(shell):
    chance = np.random.default_rng(1)
    labels = (chance.random(6000) < 0.2) * 1
    complained = np.where(np.arange(6000) % 4 + np.arange(6000) // 48 == 0, 1 - labels, labels)
    rows = zip(chance.normal(size=6000).round(3), complained, labels, strict=True)
    assert shell.json(f"load {table(rows, 'age,complained,label')}", "fit")["giveaways"] == ["complained"]


def test_the_leak_in_churn_is_named(shell, work_tables):
    assert shell.json(f"load {work_tables}/churn.csv --label Exited", "fit")["giveaways"] == ["Complain"]


def test_a_number_filled_in_for_one_class_is_a_leak(shell):
    assert shell.json(f"load {FIXTURES}/leak-gap-number.csv", "fit")["giveaways"] == ["price_paid"]


def test_one_wild_cell_ruins_nothing_and_is_pointed_out(shell):
    x, y, _ = logistic_rows(600, 1)
    clean = shell.json(f"load {table(np.c_[x, y], 'a,b,c,label')}", "fit --seed 1"), shell.json("1,0,0")
    x[16, 0] = 1e6 * (1 - 2 * y[16])
    wild = shell.json(f"load {table(np.c_[x, y], 'a,b,c,label')}", "fit --seed 1"), shell.json("1,0,0")
    assert abs(wild[0]["cv_accuracy"] - clean[0]["cv_accuracy"]) < 0.02
    assert re.search(r"a = -?1000000 in row 17", " ".join(wild[0]["notes"]))
    assert wild[1]["probabilities"] == pytest.approx(clean[1]["probabilities"], abs=0.05)
    assert shell.json("2e6,0,0")["score"] == pytest.approx(2e6 * wild[0]["weights"][0] + wild[0]["bias"])
    assert shell.json("score")["wrong"] == wild[0]["wrong"]


def test_one_wild_cell_among_the_phones(shell, work_tables):
    head, *rows = (line.split(",") for line in (work_tables / "phones.csv").read_text().splitlines())
    rows[5][head.index("ram")] += "000"
    result = shell.json(f"load {table(rows, ','.join(head))} --label price_range", "fit --seed 1")
    assert result["cv_accuracy"] > 0.95 and "in row 6" in " ".join(result["notes"])


def test_what_a_query_leaves_out_counts_as_average(shell):
    chance = np.random.default_rng(1)
    history, answered = chance.random((2, 800)) < [[0.5], [0.8]]
    labels = answered & (chance.random(800) < np.where(history, 0.95, 0.3))
    rows = zip(np.where(history, "y", "n"), np.where(answered, "often", ""), labels * 1, strict=True)
    shell.json(f"load {table(rows, 'history,how,label')}", "fit --seed 1")
    scores = [shell.json(f"history=y, how={how}")["score"] for how in ("often", "")]
    answer = shell.json("history=y")
    assert answer["label"] == "1" and answer["notes"] == ["Taken as average: how."]
    assert answer["score"] == pytest.approx(np.dot(scores, [answered.mean(), 1 - answered.mean()]))


def test_the_survey(shell, work_tables):
    shell.json(f"load {work_tables}/survey.csv --label treatment", "fit --seed 1")
    assert shell.json("family_history=yes")["label"] == "Yes"


def test_a_value_far_outside_training_is_named_with_the_range(shell):
    shell.json(f"load {FIXTURES}/scale-train-metres.csv", "fit", "save m.json", "load m.json")
    assert "notes" not in shell.json("2.05,30")
    for line in ("155,30", f"predict {FIXTURES}/scale-new-cm.csv"):
        assert re.search(r"height.* far outside its range in training, 1.51 to 2\.", shell.text(line))


def test_a_rare_flag_ranks_below_what_moves_most_scores(shell):
    chance = np.random.default_rng(1)
    level, is_rare = chance.normal(size=2000), chance.random(2000) < 0.01
    labels = (level + 3 * is_rare > chance.normal(size=2000)) * 1
    rows = zip(
        np.where(is_rare, "x", "y"), level.round(2), *chance.random((4, 2000)).round(2), labels, strict=True
    )
    result = shell.json(f"load {table(rows, 'rare,level,c,d,e,f,label')}", "fit --seed 1")
    assert np.argmax(np.abs(result["weights"])) == 0
    assert shell.text("fit --seed 1", "model").splitlines()[1].startswith("level")


def test_hr_needs_trees(shell, work_tables):
    shell.json(f"load {work_tables}/hr.csv --label left")
    assert shell.text("fit --seed 1", "model").splitlines()[1].startswith("satisfaction_level")
    result = shell.json("fit --kernel auto --seed 1")
    assert result["kernel"] == "trees" and result["cv_accuracy"] > 0.96


def test_the_report_leads_with_how_good_the_model_is(shell):
    text = shell.text("load breast-cancer", "fit --seed 1")
    assert text.startswith("Cross-validated accuracy") and "separated" not in text and text.count("\n") < 10


@pytest.mark.parametrize(("classes", "kernel"), [(2, "linear"), (3, "linear"), (2, "trees")])
def test_probabilities_are_near_the_true_ones(classes, kernel):
    with compile.forced(True):
        model = PerceptronCV(kernel, seed=1).fit(*logistic_rows(4000, 1, classes)[:2])
    x, y, truth = logistic_rows(4000, 2, classes)
    found, predicted = model.predict_proba(x), model.predict(x)
    assert np.abs(found - truth).mean() < 0.06 and (found.argmax(axis=1) == predicted).all()
    assert np.mean((predicted == y)[np.abs(found.max(axis=1) - 0.8) < 0.05]) == pytest.approx(0.8, abs=0.05)
    assert model.cv_accuracy_ == pytest.approx(model.score(x, y), abs=0.025)


def test_probabilities_go_wherever_an_answer_of_fit_does(shell):
    shell.json("generate blobs --seed 1", "fit --seed 1", "export data rows.csv")
    found = shell.json("60,60")["probabilities"]
    assert (
        0.95 < found["+1"] < 0.999 and sum(found.values()) == pytest.approx(1) and "sure" in shell.text("6,6")
    )
    listed = shell.json("predict rows.csv --out out.csv")["probabilities"]
    written = np.genfromtxt("out.csv", delimiter=",", skip_header=1)[:, -2:]
    assert written == pytest.approx(np.array([[each["-1"], each["+1"]] for each in listed]), abs=1e-4)
    shell.json("save m.json", "train 1")  # which makes it another model
    assert shell.json("60,60")["probabilities"] is shell.json("predict rows.csv")["probabilities"] is None
    assert shell.json("load m.json", "60,60")["probabilities"] == found


def test_precision_and_auc_are_scikit_learns(shell):
    x, y, _ = logistic_rows(300, 1)
    shell.json(f"load {table(np.c_[x.round(), y], 'a,b,c,label')}", "fit --seed 1")
    answers, result = shell.json("predict a.csv"), shell.json("score")
    assert result["auc"] == pytest.approx(roc_auc_score(y, answers["scores"]))
    assert list(result["precision"].values()) == pytest.approx(
        precision_score(y, list(map(int, answers["labels"])), average=None)
    )
    assert shell.json("load iris", "fit")["auc"] is None


def test_the_number_of_threads_changes_nothing(shell, monkeypatch):
    results = []
    for cores in (1, 3):
        monkeypatch.setattr(progress, "cores", lambda cores=cores: cores)
        with compile.forced(True):
            results.append(
                [shell.json("load penguins", "fit --kernel auto --seed 1"), shell.json("44,17,200,4000")]
            )
    assert results[0] == results[1]


def test_rows_that_share_an_id_are_not_tested_beside_each_other(shell):
    chance = np.random.default_rng(1)
    customers = np.c_[
        np.arange(100) + 500, chance.normal(size=(100, 3)).round(3), chance.integers(2, size=100)
    ]
    rows = chance.permutation(np.c_[chance.normal(size=600).round(3), customers.repeat(6, axis=0)])
    shell.json(f"load {table(rows, 'amount,customer_id,a,b,c,label')}", "add 1,1,1,1 1", "remove 3")
    assert shell.json("fit --kernel trees --seed 1")["cv_accuracy"] < 0.65
    tested = shell.json("test 0.3 --seed 1")["test_rows"]
    assert shell.json("fit --kernel trees --seed 1")["test_wrong"] > 0.3 * tested
    assert "share an id" in shell.text("test none", "fit")
    frame = pd.read_csv("a.csv")
    assert PerceptronCV("trees", seed=1).fit(frame.drop(columns="label"), frame["label"]).cv_accuracy_ < 0.65
