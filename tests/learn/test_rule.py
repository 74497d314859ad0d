"""Every step, under any mix of settings, is the one that exact fractions give, interpreted or compiled."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from conftest import FIXTURES, HAS_NUMBA
from reference import Reference, degree_two

from perceptron_repl.learn import compile
from perceptron_repl.learn.order import ORDERS

UNITS = ["1", "0.1", "0.5", "0.001", "1000", "100000", "1/3", "2/7", "0.0000000001"]
RULES = list(product(["best", "all", "one-vs-rest"], [None, None, "epoch", "update"]))
ODD_CELLS = ["0.3333333333", "1.0000001", "999999999", "-1e15", "0.12345678901234568", "1/7"]


def typed(value):
    return str(value) if 10**20 % value.denominator else f"{float(value)!r}"


def some_rows(chance):
    """Few distinct values, so that ties are common, and at times one that is unlike all the others."""
    unit, width, classes = Fraction(chance.choice(UNITS)), chance.randint(1, 3), chance.choice([2, 2, 3, 4])
    rows = chance.randint(max(classes, 3), 7)
    points = [[chance.randint(-3, 3) * unit for _ in range(width)] for _ in range(rows)]
    if Fraction(1, 1000) < unit <= 1 and chance.random() < 0.5:
        chance.choice(points)[chance.randrange(width)] = Fraction(chance.choice(ODD_CELLS))
    labels = [*range(classes), *(chance.randrange(classes) for _ in points[classes:])]
    chance.shuffle(labels)
    return points, labels, classes


def is_modest(points):
    """Say whether floats have digits enough for these values under a kernel, or a falling rate."""
    return max(max(abs(value), value.denominator) for point in points for value in point) <= 1000


def some_settings(chance, order, size):
    settings = {
        "rate": Fraction(chance.choice(["0.1", "0.3", "1", "0.07", "1/3"])),
        "tie": chance.choice(["mistake", "negative", "positive"]),
        "margin": Fraction(chance.choice(["0", "0", "0", "0.2", "1", "2/3"])),
        "fixed": chance.random() < 0.3,
        "batch": order in ("cyclic", "shuffled", "shuffled-once") and chance.random() < 0.4,
    }
    keep = chance.choice(["last", "pocket", "average"])
    line = f"--order {order} --rate {typed(settings['rate'])} --tie {settings['tie']} --keep {keep}"
    line += f" --margin {typed(settings['margin'])}" + " --bias fixed" * settings["fixed"]
    line += " --batch" * settings["batch"]
    variant = chance.choice(["", "", "--start", "--start", "--start random", "--form dual", "--kernel poly"])
    if variant == "--start":
        settings["start"] = [Fraction(chance.randint(-9, 9), 10) for _ in range(size)]
        variant += " " + ",".join(map(typed, settings["start"]))
    return settings, keep, f"{line} {variant}"


def vectors_of(result):
    return np.column_stack([np.atleast_2d(result["weights"]), np.atleast_1d(result["bias"])])


@pytest.mark.parametrize("batch", range(4))
@pytest.mark.parametrize("order", [*ORDERS, "1,3,3,2"])
def test_every_step_is_the_one_on_paper(shell, order, batch):
    chance = random.Random(f"{order} {batch}")
    for seed in range(30):
        points, labels, classes = some_rows(chance)
        shell.typed((map(typed, point), "abcd"[label]) for point, label in zip(points, labels, strict=True))
        settings, keep, options = some_settings(
            chance, order, (len(points[0]) + 1) * (1 if classes == 2 else classes)
        )
        if is_modest(points):
            rule, decay = RULES[(seed + batch) % len(RULES)]
            settings |= {"multiclass": rule, "decay": decay}
            options += f" --multiclass {rule}" + f" --decay {decay}" * bool(decay)
        if "--kernel" in options:
            if not is_modest(points):
                continue
            points = list(map(degree_two, points))
        if "--start random" in options:
            drawn = vectors_of(shell.json(f"train 0 {options} --seed {seed}")).ravel().tolist()
            settings["start"] = [Fraction(str(value)) for value in drawn]
            assert all(abs(value) <= 0.5 and 100 % value.denominator == 0 for value in settings["start"])
        with compile.forced(compiled=False):
            result = shell.json(f"train 40 {options} --seed {seed}")
        if HAS_NUMBA:
            with compile.forced(compiled=True):
                assert shell.json(f"train 40 {options} --seed {seed}") == result
        assert_matches(result, Reference(points, labels, classes, **settings), order, keep, (points, options))


def assert_matches(result, paper, order, keep, case):
    for step, entry in enumerate(result["log"], 1):
        row = entry["row"] - 1
        predicted, scores = paper.predict(row), paper.scores(row)
        score = float(scores[1 if paper.classes == 2 else predicted])
        assert entry["score"] == pytest.approx(score, rel=1e-6, abs=0), case
        assert (entry["step"], entry["predicted"]) == (step, "abcd"[predicted]), case
        if order.endswith("mistake"):
            assert row in paper.mistakes()[: 1 if order == "first-mistake" else None], case
        assert entry["updated"] == paper.visit(row), case
    assert len(result["log"]) == 40 or (order.endswith("mistake") and not paper.mistakes()), case
    kept = paper.kept(keep)
    if result["weights"] is not None:
        assert vectors_of(result) == pytest.approx(np.array(kept, float), rel=1e-9, abs=1e-30), case
    assert (result["updates"], result["separated"]) == (paper.updates, not paper.mistakes(kept)), case
    assert result["wrong"] == sum(
        paper.predict(row, kept) != label for row, label in enumerate(paper.labels)
    ), case


def test_one_long_decimal_does_not_stall_the_run(shell):
    shell.typed([((1.9, 2.3), "+1"), ((0.6, 2.6), "-1"), ((0.3333333333, 1), "+1")])
    result = shell.json("train --order cyclic --rate 1")
    assert (result["updates"], result["separated"]) == (7, True)


def test_a_long_run_in_between_changes_nothing(shell):
    shell.typed([((2.5, 0.2), "-1"), ((3, 1.9), "-1"), ((2, 1.6), "+1"), ((0.3333333333, 0.7), "+1")])
    first = shell.json("train 100 --order cyclic --rate 1")
    again = shell.json(f"train {50_000_000 if HAS_NUMBA else 50_000}", "goto 100")
    for result in (first, again):
        assert (result["updates"], result["weights"], result["bias"]) == (8, [-2.5, 3.9], 0)


def test_thirds_written_in_full_are_thirds(shell):
    shell.json(f"load {FIXTURES}/thirds.csv")
    data, result = shell.workspace.data, shell.json("train 3000 --seed 1")
    points = [[Fraction(round(3 * value), 3) for value in row] for row in data.x.tolist()]
    paper = Reference(points, data.targets.tolist(), 2, Fraction(1, 10), "mistake")
    assert [entry["updated"] for entry in result["log"]] == [
        paper.visit(entry["row"] - 1) for entry in result["log"]
    ]


@pytest.mark.parametrize("huge", [99999, 10**6])
def test_one_huge_point_in_both_classes_spoils_no_other_score_of_a_kernel(shell, huge):
    shell.typed([([-0.3], "+1"), ([-0.9], "-1"), ([-2.2], "-1"), ([huge], "+1"), ([huge], "-1")])
    log = shell.json("train 6 --order 4,5,1,2,3,1 --rate 1 --kernel poly --degree 3")["log"]
    second, third = 1.27**3 + 1, 1.66**3 - 2.98**3
    assert [entry["score"] for entry in log[2:5]] == pytest.approx([0, second, third])
    assert shell.json("-2.2")["score"] == pytest.approx(third + 1.66**3 + 1)
