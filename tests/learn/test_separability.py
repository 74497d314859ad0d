"""`check`: its answers, proofs and margins."""

import random

import numpy as np
import pytest


@pytest.mark.parametrize(
    "source",
    [
        "load xor",
        "load iris --classes versicolor,virginica",
        "generate --points 30000 --noise 0.0001 --seed 1",
    ],
)
def test_the_witness_is_small_and_proves_it(shell, source):
    from scipy.optimize import linprog

    rows = np.array(shell.json(source, "check")["witness"]) - 1
    x, y = shell.workspace.data.x[rows], 2 * shell.workspace.data.targets[rows] - 1
    folded = np.column_stack([x, np.ones(len(x))]) * y[:, None]
    assert len(rows) <= x.shape[1] + 2
    assert linprog(np.zeros(folded.shape[1]), -folded, -np.ones(len(x)), bounds=(None, None)).status == 2


@pytest.mark.parametrize(
    "values", [(0, 1e-12, 1e6), (1e99, 2e99, 3e99), (1e15, 1e15 + 1, 1e15 + 2), (0, 1e-200, 1)]
)
def test_check_never_calls_separable_data_inseparable(shell, values):
    shell.typed(zip(zip(values), "abb", strict=True))
    succeeded, out, err = shell.attempt("check")
    assert "\nSeparable" in out if succeeded else "No answer could be verified" in err


def test_a_far_row_does_not_hide_a_gap(shell):
    shell.typed([([0], "a"), ([1], "b"), ([1e10], "b")])
    assert shell.json("check")["geometric_margin"] == pytest.approx(0.5)


@pytest.mark.parametrize("hair", ["0.50000000000001", "0.5000000001", "0.500001"])
def test_a_near_miss_is_no_proof(shell, hair):
    shell.typed([((0, 0), "a"), ((1, 1), "a"), ((0.5, hair), "b"), ((0, 1), "b")])
    succeeded, out, _ = shell.attempt("check", as_json=True)
    assert '"separable": true' in out if succeeded else "No answer could be verified" in out


def test_a_touch_on_paper_is_a_proof(shell):
    shell.typed([((0.1, 0.2), "a"), ((0.3, 0.6), "a"), ((0.2, 0.4), "b"), ((0, 1), "b")])
    assert shell.json("check") == {"separable": False, "witness": [1, 2, 3]}


@pytest.mark.parametrize("bias", ["learn", "fixed"])
@pytest.mark.parametrize("classes", [2, 3, 4])
def test_check_agrees_with_scipy(shell, classes, bias):
    from scipy.optimize import linprog

    chance, answers = random.Random(classes), set()
    for _ in range(40):
        points = [
            [chance.randint(-4, 4) / 10 for _ in range(2)] for _ in range(classes + chance.randint(0, 3))
        ]
        labels = [row if row < classes else chance.randrange(classes) for row in range(len(points))]
        constraints = [
            np.outer(np.eye(classes)[label] - np.eye(classes)[other], [*point, bias == "learn"]).ravel()
            for point, label in zip(points, labels, strict=True)
            for other in range(classes)
            if other != label
        ]
        solved = linprog(
            np.zeros(3 * classes), -np.array(constraints), -np.ones(len(constraints)), bounds=(None, None)
        )
        shell.typed(zip(points, labels, strict=True))
        assert shell.json(f"check --bias {bias}")["separable"] == (solved.status == 0), (points, labels)
        answers.add(solved.status)
    assert answers == {0, 2}


def test_the_classes_that_overlap_are_named(shell):
    assert shell.json("load iris", "check")["overlaps"] == [["versicolor", "virginica"]]
    assert "versicolor with virginica" in shell.text("check")


@pytest.mark.parametrize("options", ["blobs", "line --points 300 --dims 5", "line --points 12 --dims 400"])
def test_the_geometric_margin_is_that_of_a_hard_margin_svm(shell, options):
    from sklearn.svm import SVC

    found = shell.json(f"generate {options} --seed 2", "check")
    machine = SVC(kernel="linear", C=1e9, tol=1e-7).fit(shell.workspace.data.x, shell.workspace.data.targets)
    assert found["geometric_margin"] == pytest.approx(1 / np.linalg.norm(machine.coef_), rel=1e-3)
    assert found["is_largest"] and found["margin"] <= found["geometric_margin"]
