"""Right values from textbooks, published homework solutions and independent solvers."""

import json
import os
import re
from itertools import product

import pytest
from conftest import write

BY_HAND = "--order cyclic --rate 1"
LI_HANG = [  # row, weights and bias, alpha
    (1, [3, 3, 1], [1, 0, 0]),
    (3, [2, 2, 0], [1, 0, 1]),
    (3, [1, 1, -1], [1, 0, 2]),
    (3, [0, 0, -2], [1, 0, 3]),
    (1, [3, 3, -1], [2, 0, 3]),
    (3, [2, 2, -2], [2, 0, 4]),
    (3, [1, 1, -3], [2, 0, 5]),
]


def line_of(result):
    return [*result["weights"], result["bias"]]


def test_classic_random_samples_then_queries(shell):
    result = shell.json("train 200 --tie negative --seed 1")
    assert len(result["log"]) == 200 and result["separated"]
    assert [shell.json(query)["label"] for query in ("2,5", "6,1", "1.5,6")] == ["+1", "-1", "+1"]
    assert "Expected 2 values" in shell.error("1,2,3")
    assert shell.json("train 0 --seed 1")["steps"] == 0


@pytest.mark.parametrize("points", [100, 101, 10_000])
def test_classic_two_clouds(shell, points):
    assert shell.json(f"generate blobs --points {points} --seed 2")["rows"] == points
    result = shell.json(f"train {BY_HAND} --start 0,1,0")
    across, up, bias = line_of(result)
    assert result["separated"]
    assert f"slope {-across / up:.6g}, intercept {-bias / up:.6g}" in shell.text("model")


def test_classic_fit_and_predict_class(shell):
    x, y = [[0, 0], [0, 2], [2, 0], [2, 2], [1, 1]], [-1, 1, -1, 1, 1]
    weights = [0, 0, 0]  # in tenths, which keeps them exact
    for _, (point, label) in product(range(10), zip(x, y, strict=True)):
        predicted = 1 if weights[0] * point[0] + weights[1] * point[1] + weights[2] >= 0 else -1
        weights = [
            weight + (label - predicted) * value for weight, value in zip(weights, [*point, 1], strict=True)
        ]
    shell.typed(zip(x, y, strict=True))
    result = shell.json("train --epochs 10 --order cyclic --rate 0.2 --tie positive")
    assert line_of(result) == [weight / 10 for weight in weights]


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_li_hang_update_by_update(shell, form):
    shell.json("load li-hang", f"train 0 {BY_HAND} --form {form}")
    for row, line, alpha in LI_HANG:
        result = shell.json("next")
        assert (result["log"][0]["row"], line_of(result)) == (row, line)
        assert result["alpha"] == (alpha if form == "dual" else None)
    assert shell.json("next")["updates"] == 7
    assert shell.json("model")["gram"] == ([[18, 21, 6], [21, 25, 7], [6, 7, 2]] if form == "dual" else None)
    assert "no line" in shell.text("back 3")


def test_li_hang_in_other_orders(shell):
    assert line_of(shell.json("load li-hang", "train --rate 1 --order 1,3,3,3,2,3,3,3,1,3,3")) == [2, 1, -5]
    ends = {tuple(line_of(shell.json(f"train --rate 1 --seed {seed}"))) for seed in range(150)}
    assert ends == {(1, 0, -2), (1, 1, -3), (2, 1, -5), (3, 1, -5)}
    found = shell.json("check")
    assert (found["radius"] ** 2, found["margin"] ** 2, found["bound"]) == pytest.approx((26, 2 / 9, 117))


def test_and_gate_with_its_ties(shell):
    result = shell.json("load and", "train --order cyclic")
    assert (result["updates"], line_of(result)) == (18, [0.3, 0.2, -0.4])
    assert shell.json("0.6,1.1") == {"label": "-1", "score": 0, "probabilities": None}
    assert shell.json("0.6,1.1000001")["label"] == "+1"


@pytest.mark.parametrize(("points", "updates", "error"), [(10, (8, 13), 0.11), (100, (90, 135), 0.013)])
def test_caltech(shell, points, updates, error):
    result = shell.json(f"generate line --points {points}", "trials 1000 --order random-mistake --seed 1")
    assert updates[0] < result["updates"]["mean"] < updates[1]
    assert result["test_error"]["mean"] == pytest.approx(error, rel=0.12)


def test_ntu_15_and_16(shell, samples):
    result = shell.json(f"load {samples}/hw1_15_train.dat", f"train {BY_HAND} --tie negative")
    assert (result["updates"], result["log"][-1]["row"]) == (45, 136)
    assert line_of(result) == pytest.approx([3.0841436, -1.583081, 2.391305, 4.5287635, -3])
    assert 38 < shell.json("trials 2000 --order shuffled --tie negative --seed 1")["updates"]["mean"] < 42


@pytest.mark.parametrize(
    ("keep", "updates", "error"), [("pocket", 50, 0.133), ("last", 50, 0.357), ("pocket", 100, 0.115)]
)
def test_ntu_18_to_20(shell, samples, keep, updates, error):
    options = f"--order random-mistake --tie negative --keep {keep} --updates {updates} --seed 1"
    result = shell.json(
        f"load {samples}/hw1_18_train.dat", f"trials 2000 {options} --test {samples}/hw1_18_test.dat"
    )
    assert result["test_error"]["mean"] == pytest.approx(error, rel=0.04)


def test_sonar(shell, samples):
    pytest.importorskip("numba")
    result = shell.json(f"load {samples}/sonar.all-data", f"train {BY_HAND} --epochs 300000")
    assert (result["updates"], result["separated"], -(-result["steps"] // 208)) == (2_729_231, True, 275_226)
    assert shell.json("check")["margin"] == pytest.approx(0.00107931, rel=1e-5)


@pytest.mark.parametrize(
    ("source", "margin"), [("breast-cancer", 4.13707e-05), ("iris --classes setosa,versicolor", 0.749117)]
)
def test_margins(shell, source, margin):
    found = shell.json(f"load {source}", "check")
    assert found["margin"] == pytest.approx(margin, rel=1e-5) and found["is_largest"]


def test_a_label_of_0_does_not_cancel_the_update(shell):
    result = shell.json(f"load {write('a.csv', '1,1,0' + os.linesep + '2,2,1')}", f"train {BY_HAND}")
    assert (line_of(result), result["updates"]) == ([1, 1, -3], 11)
    assert [shell.json(query)["label"] for query in ("1,1", "2,2")] == ["0", "1"]


def test_the_bias_moves_once_an_update(shell):
    shell.typed([((2, 1), "+1"), ((-1, -2), "-1")])
    assert line_of(shell.json(f"train {BY_HAND}")) == [2, 1, 1]


def test_the_limit_is_not_shown_as_success(shell):
    shell.typed([((100, 100), "-1"), ((101, 101), "+1")])
    text = shell.text("train")
    assert "Not separated" in text and "is separable" in text and "--scale" in text
    assert shell.json(f"train {BY_HAND} --epochs 99999")["updates"] == 40_403
    assert shell.json("train --scale")["separated"]


def test_the_rate_does_not_matter_from_a_zero_start(shell):
    shell.json("generate line --noise 0.1 --seed 3")
    slow, fast = (shell.json(f"train 3000 --seed 1 --rate {rate}") for rate in (0.1, 1))
    assert [entry["updated"] for entry in slow["log"]] == [entry["updated"] for entry in fast["log"]]
    assert line_of(slow) == pytest.approx([value / 10 for value in line_of(fast)])


def test_a_measurement_is_not_taken_for_the_label(shell):
    write(
        "a.csv",
        "kind,batch,weight\n" + "".join(f"{'ab'[n % 2]},{n % 3},{n * 0.6 + 0.1:.1f}\n" for n in range(30)),
    )
    message = shell.error("load a.csv")
    assert all(part in message for part in ("weight", "load a.csv --label kind", "load a.csv --label batch"))


def test_public_files_are_read_as_listed(shell, samples):
    for name, right in json.loads((samples / "expected.json").read_text(encoding="utf-8")).items():
        if "rows" in right:
            read = shell.json(f"load {samples / name} {right['options']}")
            assert (read["rows"], read["classes"]) == (right["rows"], right["classes"]), name
            assert [mean * read["rows"] for mean in read["means"]] == pytest.approx(right["feature_sums"]), (
                name
            )
            assert right["separable"] in (None, shell.json("check")["separable"]), name
    assert shell.json(f"load {samples}/heart_scale")["rows"] == 270
    assert "--ignore 1" in shell.error(f"load {samples}/wdbc.data")
    shell.json(f"load {samples}/oil_decimal_comma.csv", "fit")
    assert len(shell.json(f"predict {samples}/oil_decimal_comma_unlabelled.csv")["labels"]) == 10


def test_banknotes_from_file_to_query(shell, samples):
    assert "distance from the boundary" in shell.text(
        f"load {samples}/data_banknote_authentication.txt", "train --seed 1"
    )
    assert shell.json("3.6216,8.6661,-2.8073,-0.44699")["label"] == "0"


def test_iris_petals(shell):
    shell.text("load iris --features petal_length,petal_width", "train --seed 1")
    assert shell.text("1.4,0.2").startswith("setosa  score")


AND = [((0, 0), -1), ((0, 1), -1), ((1, 0), -1), ((1, 1), "+1")]
LI_HANG_ROWS = [((3, 3), "+1"), ((4, 3), "+1"), ((1, 1), -1)]


@pytest.mark.parametrize(
    ("rows", "settings", "updates", "line"),
    [
        ([((-1, -1), "+1"), ((1, 0), -1), ((-1, 1.5), "+1")], f"{BY_HAND} --bias fixed", 2, [-2, 0.5, 0]),
        ([((-1, -1), "+1"), ((1, 0), -1), ((-1, 10), "+1")], f"{BY_HAND} --bias fixed", 6, [-6, 5, 0]),
        (AND, "--order cyclic --start 1.2,0.6,-1 --bias fixed --rate 0.5 --tie positive", 1, [0.7, 0.6, -1]),
        (AND, BY_HAND, 18, [3, 2, -4]),
        ([((0, 1), "+1")], "--start 0.4,-0.1,-0.2 --rate 0.5", 1, [0.4, 0.4, 0.3]),
        (AND, "--order 4,3,2,1 --rate 1 --margin 0.2", 22, [2, 3, -4]),
        (LI_HANG_ROWS, "--order cyclic --rate 0.5 --margin 2", 25, [1.5, 1.5, -5.5]),
        (LI_HANG_ROWS, "--rate 1 --batch", 12, [3, 1, -7]),
        (AND, f"{BY_HAND} --batch", 9, [2, 2, -3]),
        ([(["1/3"], -1), (["2/3"], "+1")], "--order cyclic --rate 1/3", 13, [5 / 9, -1 / 3]),
    ],
)
def test_other_courses_conventions(shell, rows, settings, updates, line):
    shell.typed(rows)
    result = shell.json(f"train {settings}")
    assert (result["updates"], line_of(result), result["separated"]) == (updates, line, True)


@pytest.mark.parametrize("form", ["primal", "dual"])
@pytest.mark.parametrize(
    ("rows", "updates", "weights", "bias"),
    [
        (
            [((2, 0), "a"), ((0, 2), "b"), ((-1, -1), "c"), ((3, 1), "a")],
            3,
            [[3, -1], [-2, 2], [-1, -1]],
            [-1, 0, 1],
        ),
        ([([1], "a"), ([2], "b"), ([3], "c")], 65, [[-4], [-1], [5]], [7, 3, -10]),
    ],
)
def test_many_classes(shell, form, rows, updates, weights, bias):
    shell.typed(rows)
    result = shell.json(f"train {BY_HAND} --form {form}")
    assert [result[field] for field in ("updates", "weights", "bias", "classes")] == [
        updates,
        weights,
        bias,
        list("abc"),
    ]
    assert shell.json("check")["separable"]


def test_the_epochs_of_the_and_gate(shell):
    assert shell.json("load and", f"train {BY_HAND}")["epoch"] == 8
    epochs = shell.json("log epochs")["epochs"]
    assert [each["updates"] for each in epochs] == [2, 3, 3, 2, 2, 3, 2, 1]
    counts = {"epoch": 1, "updates": 2, "wrong": 2, "mistakes": 3, "test_wrong": None}
    assert epochs[0] == counts | {"norm": pytest.approx(2**0.5), "weights": [1, 1], "bias": 0}
    head, *rows, _ = map(str.split, shell.text("log epochs").splitlines())
    assert head[2:5] == ["wrong", "ties", "|w|"] and rows[-1] == ["8", "1", "0", "0", "3.606", "3", "2", "-4"]
    assert [row[0] for row in rows if row[2:4] == ["0", "0"]] == ["8"]
    assert "epoch 9 is the first clean one" in shell.text(f"train {BY_HAND}")


THREE_CLASSES = [((2, 0), "a"), ((0, 2), "b"), ((-1, -1), "c"), ((3, 1), "a")]


@pytest.mark.parametrize("form", ["primal", "dual"])
@pytest.mark.parametrize(
    ("rows", "rule", "updates", "weights", "bias"),
    [
        ([((-1, -1), 1), ((0, 0), 2), ((1, 1), 3)], "all", 4, [[-1, -1], [0, 0], [2, 2]], [-1, 0, -2]),
        (THREE_CLASSES, "one-vs-rest", 3, [[3, -1], [-1, 3], [-2, 0]], [-1, -1, -1]),
    ],
)
def test_other_rules_for_many_classes(shell, form, rows, rule, updates, weights, bias):
    shell.typed(rows)
    result = shell.json(f"train {BY_HAND} --multiclass {rule} --form {form}")
    assert (result["updates"], result["weights"], result["bias"]) == (updates, weights, bias)


def test_one_update_of_many_classes_from_one_row(shell):
    line = 'next --start "2,-6,9,0; 3,-5,9,0; 9,9,-3,0" --bias fixed --rate 1'
    shell.typed([((-3, 2, 5), 2)])
    assert re.findall(r"score of \d = .* = (.*)", shell.text(line)) == ["27", "26", "-24"]
    assert shell.json("model")["weights"] == [[5, -8, 4], [0, -3, 14], [9, 9, -3]]


def test_given_weights_without_rows(shell):
    answer = shell.json("clear", "train 0 --start 1,-0.5,0.2", "2,3")
    assert (answer["label"], answer["score"]) == ("+1", 0.7)


@pytest.mark.parametrize(
    ("decay", "updates", "line"),
    [("epoch", 7, [1, 2 / 3, -4 / 3]), ("update", 5, [11 / 20, 5 / 12, -47 / 60])],
)
def test_a_falling_rate(shell, decay, updates, line):
    result = shell.json("load and", f"train {BY_HAND} --decay {decay}")
    assert (result["updates"], line_of(result)) == (updates, pytest.approx(line, rel=1e-12))


def test_words(shell):
    rows = {"good fun film": "+1", "bad dull film": "-1", "not good": "-1", "fun not dull": "+1"}
    shell.typed(([f'"{text}"'], label) for text, label in rows.items())
    result = shell.json(f"train {BY_HAND}")
    weights = {"fun": 4, "bad": -2, "good": -1, "not": -1, "film": 0, "dull": 0}
    assert (result["updates"], result["bias"]) == (9, -1)
    assert dict(zip(result["terms"], result["weights"], strict=True)) == {
        f"text:{word}": weight for word, weight in weights.items()
    }


def test_the_geometric_margin(shell):
    assert shell.json("load li-hang", "check")["geometric_margin"] == pytest.approx(2**0.5)
    assert re.search(r"geometric margin.* 1\.41421\.\nNovikoff's margin.* 0\.471405", shell.text("check"))


def test_ntu_16_shuffling_once(shell, samples):
    result = shell.json(
        f"load {samples}/hw1_15_train.dat", "trials 2000 --order shuffled-once --tie negative --seed 1"
    )
    assert 38 < result["updates"]["mean"] < 42
