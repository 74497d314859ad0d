"""Free text, sparse rows and the layer of trees, under the same rule."""

import os
import random
import re

import numpy as np
import pytest
from conftest import table, write
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Perceptron as Peer

from perceptron_repl import Perceptron, PerceptronCV
from perceptron_repl.data import limits

TELLING = {
    "spam": ["prize", "won", "free"],
    "ham": ["lunch", "mum", "later"],
    "work": ["report", "boss", "desk"],
}
PLAIN = ["you", "the", "call", "now", "have", "see", "at", "our", "for", "this", "one", "is"]


def messages(classes=2, count=120):
    chance, labels = random.Random(1), list(TELLING)[:classes] * (count // classes)
    words = ([*chance.sample(PLAIN, 8), chance.choice(TELLING[label])] for label in labels)
    return [" ".join(chance.sample(each, 9)) for each in words], labels


@pytest.fixture
def spam(shell):
    shell.json(f"load {table(zip(*messages(), strict=True), 'message,label')}", "fit --seed 1")
    return shell


@pytest.mark.parametrize("pairs", [False, True])
def test_words_train_as_scikit_learns_counts_of_them_do(pairs):
    texts, labels = messages()
    counter = CountVectorizer(binary=True, ngram_range=(1, 1 + pairs))
    peer = Peer(shuffle=False, max_iter=2, tol=None).fit(counter.fit_transform(texts).toarray(), labels)
    ours = Perceptron(order="cyclic", rate=1, epochs=2, pairs=pairs).fit(texts, labels)
    weights = zip((f"text:{name}" for name in counter.get_feature_names_out()), peer.coef_[0], strict=True)
    assert dict(zip(ours.terms_, ours.coef_[0], strict=True)) == dict(weights)


def test_a_sentence_is_answered_explained_and_saved(spam):
    answer = spam.json("You have WON a prize, call now")
    assert answer["label"] == "spam" and answer == spam.json('message="You have won a prize, call now"')
    found = spam.json("why")
    assert {each["feature"] for each in found["reasons"][:2]} == {"message:won", "message:prize"}
    assert found["average"] + sum(each["effect"] for each in found["reasons"]) == pytest.approx(
        answer["score"]
    )
    assert re.search(r"spam: ((prize|won|free), ){3}", spam.text("model"))
    assert "words of the training rows" in spam.text("save m.json")
    assert spam.json("load m.json", '"You have won a prize, call now"') == answer
    assert spam.json("score a.csv")["accuracy"] == 1 and "none of the words" in spam.text('"zebra"')


@pytest.mark.parametrize(
    "line",
    [
        "save me some lunch",
        "save money",
        "add me to the list",
        "clear skies",
        "load of fun",
        "Clear",
        "fine --really",
    ],
)
def test_a_sentence_is_never_run_as_a_command(spam, line):
    before = spam.workspace.now, os.listdir()
    assert '"quotes"' in spam.error(line) and (spam.workspace.now, os.listdir()) == before
    assert "label" in spam.json(f'"{line}"')


def test_a_command_is_never_taken_for_a_sentence(spam):
    assert "Did you mean `model`?" in spam.error("modle") and "`train 20`" in spam.error("20")
    assert "no command" in spam.error("trian --seed 1") and "cv_accuracy" in spam.json("fit")
    assert "`predict`" in spam.error("predcit a.csv") and spam.json("desk")["notes"]
    assert spam.json("2 free #1 prizes = won")["label"] == "spam"


@pytest.mark.parametrize(
    "words", [("很好吃", "太难吃", "好"), ("अच्छा है", "बुरा है", "अच्छा"), ("อร่อยมาก", "แย่มาก", "อร่อย")]
)
def test_any_script(words):
    good, bad, query = words
    assert Perceptron(order="cyclic").fit([good, bad], [1, 0]).predict([query, bad]).tolist() == [1, 0]


def test_text_beside_numbers_and_categories(shell):
    texts, labels = messages(3)
    rows = zip(["a", "b"] * 60, texts, np.random.default_rng(1).integers(1, 6, 120), labels, strict=True)
    result = shell.json(f"load {table(rows, 'shop,review,stars,label')}", "fit --kernel auto --seed 1")
    assert result["cv_accuracy"] > 0.9 and result["terms"][0] == "shop=a" and result["terms"][-1] == "stars"
    assert shell.json('review="the boss", stars=4')["label"] == shell.json('"the boss"')["label"] == "work"
    assert shell.json('"the boss", stars=4') == shell.json('review="the boss", stars=4')
    assert "stars" in shell.text("model") and "review:boss" in shell.text("why")


def test_very_many_terms_are_packed_and_left_out_of_json(shell):
    chance = random.Random(1)
    rows = ((" ".join(f"w{chance.randrange(9000)}" for _ in range(90)), row % 3) for row in range(90))
    assert "weights" not in shell.json(f"load {table(rows, 'text,label')}", "fit --seed 1")
    before = shell.json("model --all"), shell.json("predict a.csv")
    assert len(before[0]["terms"]) == len(before[0]["weights"][0]) > limits.MOST_TERMS_LISTED
    assert (shell.json("save m.json", "load m.json", "model --all"), shell.json("predict a.csv")) == before


def test_a_text_past_the_limit_is_refused(spam):
    assert "limit of 100,000 characters" in spam.error("a " * 50_001)


def test_sparse_rows_train_as_their_dense_twins_do(shell):
    chance = np.random.default_rng(1)
    x = chance.integers(1, 30, (400, 3000)) * (chance.random((400, 3000)) < 0.005) / 10
    y, x[0, -1] = chance.integers(3, size=400), 1
    lines = (
        f"{label} " + " ".join(f"{at + 1}:{row[at]}" for at in np.flatnonzero(row))
        for row, label in zip(x, y, strict=True)
    )
    result = shell.json(
        f"load {write('a.svm', chr(10).join(lines))}", "train --order cyclic --epochs 1 --log none"
    )
    assert not shell.workspace.data.rows.dense.size
    dense = Perceptron(order="cyclic", epochs=1).fit(x, y)
    assert result["weights"] == dense.coef_.tolist()
    assert shell.json("x3000=2")["score"] == pytest.approx(max(2 * dense.coef_[:, -1] + dense.intercept_))


@pytest.mark.parametrize(("name", "least"), [("sms.tsv", 0.98), ("waimai.csv", 0.88)])
def test_public_texts(shell, texts, name, least):
    assert shell.json(f"load {texts / name}", "fit --seed 1")["cv_accuracy"] > least


def test_trees_learn_xor_and_are_saved_whole(shell):
    result = shell.json("generate xor --seed 1", "fit --kernel trees --seed 1")
    assert result["cv_accuracy"] > 0.9 and result["weights"] is result["alpha"] is None
    lines = "1,1", "-1,1", "why", "model"
    before = [shell.json(line) for line in lines]
    assert [each["label"] for each in before[:2]] == ["-1", "+1"] and "random trees" in shell.text("model")
    shell.json("save m.json", "load m.json")
    assert [shell.json(line) for line in lines] == before


def test_trees_are_the_plain_rule_on_their_leaves(shell):
    chance = np.random.default_rng(1)
    rows = zip(chance.choice([*"abc"], 60), chance.normal(size=60), chance.integers(2, size=60), strict=True)
    shell.json(
        f"load {table(rows, 'kind,size,label')}", "train 180 --kernel trees --trees 8 --order cyclic --rate 1"
    )
    data, forest = shell.workspace.data, shell.workspace.outcome.model.inputs.layer
    terms = [x := data.rows.to_dense()]
    for tree, depth in enumerate(forest.depths):
        answers = x[:, forest.columns[:depth, tree]] > forest.thresholds[:depth, tree]
        terms.append(np.eye(2**depth)[answers @ 2 ** np.arange(depth)] * forest.leaf_value)
    peer = Peer(shuffle=False, max_iter=3, tol=None).fit(np.hstack(terms), data.targets)
    assert shell.json("predict a.csv")["scores"] == pytest.approx(peer.decision_function(np.hstack(terms)))


def test_trees_that_see_labels_do_not_flatter_the_folds():
    chance = np.random.default_rng(1)
    model = PerceptronCV("trees", seed=1).fit(chance.normal(size=(200, 300)), chance.integers(2, size=200))
    assert model.cv_accuracy_ < 0.6


def test_the_figure_for_rare_sparse_numbers_holds_on_new_rows():
    chance = np.random.default_rng(0)
    telling = chance.normal(size=(2500, 5))
    x = sparse.hstack([telling, sparse.random(2500, 20_000, 0.002, random_state=chance)]).tocsr()
    y = telling.sum(axis=1) > 0
    model = PerceptronCV(seed=1).fit(x[:500], y[:500])
    assert model.cv_accuracy_ == pytest.approx(model.score(x[500:], y[500:]), abs=0.03)
    assert model.cv_accuracy_ > 0.9


def test_a_word_that_training_saw_is_no_mistyped_command(shell):
    shell.json("clear", 'add "good film" +1', 'add "bad film" -1', "train")
    assert shell.json("good")["label"] == "+1"
    assert "no word of 1 row" in shell.text(f"predict {table([['good'], ['zebra']], 'text')}")
