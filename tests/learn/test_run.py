"""Seeded property tests: what must hold for any data and settings."""

import random
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from perceptron_repl import Perceptron, progress
from perceptron_repl.data.dataset import Recipe
from perceptron_repl.data.generate import generate
from perceptron_repl.learn.run import MOST_CHECKPOINTS, Run
from perceptron_repl.learn.settings import ABOUT, Settings

ORDERS = [*ABOUT["order"].words, "1,3,3,2"]


def small_problem(shell, chance, units=("1", "0.1", "0.5", "0.001", "1000", "100000")):
    """Few distinct values, so that ties are common."""
    unit, width = float(chance.choice(units)), chance.randint(1, 3)
    points = [
        [round(chance.randint(-3, 3) * unit, 6) for _ in range(width)] for _ in range(chance.randint(3, 7))
    ]
    labels = [1, -1, *(chance.choice([1, -1]) for _ in points[2:])]
    shell.typed(zip(points, (f"{label:+}" for label in labels), strict=True))
    return points, labels


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("extra", ["", "--keep pocket", "--keep average", "--scale", "--kernel rbf"])
def test_any_path_to_a_step_gives_the_same_state(shell, order, extra):
    chance = random.Random(order + extra)
    shell.json(f"generate --points 12 --noise 0.25 --seed {chance.randrange(99)}")
    options = f"--order {order} --seed 5 {extra}"
    for _ in range(3):
        shell.json(f"next {options}")
        for _ in range(8):
            verb, most = chance.choice([("next", 5), ("back", 5), ("goto", 300), ("train", 50)])
            moved = shell.json(f"{verb} {chance.randint(0, most)}")
        straight = shell.json(f"train {moved['steps']} {options}")
        assert moved | {"log": []} == straight | {"log": []}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("scale", ["", "--scale"])
def test_dual_equals_primal(shell, order, scale):
    chance = random.Random(order + scale)
    for seed in range(20):
        small_problem(shell, chance)
        tie, keep = chance.choice(ABOUT["tie"].words), chance.choice(ABOUT["keep"].words)
        line = f"train 60 --order {order} --seed {seed} --tie {tie} --keep {keep} {scale}"
        primal, dual = shell.json(line), shell.json(f"{line} --form dual")
        assert dual["log"] == [entry | {"score": pytest.approx(entry["score"])} for entry in primal["log"]]
        assert [*dual["weights"], dual["bias"]] == pytest.approx([*primal["weights"], primal["bias"]])
        updates = Counter(entry["row"] for entry in primal["log"] if entry["updated"])
        assert dual["alpha"] == pytest.approx([0.1 * updates[row + 1] for row in range(len(dual["alpha"]))])


@pytest.mark.parametrize("order", ABOUT["order"].words)
def test_updates_never_exceed_novikoffs_bound(shell, order):
    for seed in range(12):
        shell.json(f"generate {['line', 'blobs'][seed % 2]} --points 15 --dims {seed % 4 + 1} --seed {seed}")
        assert (
            0 < shell.json(f"train --order {order} --seed {seed}")["updates"] <= shell.json("check")["bound"]
        )


def test_the_pocket_is_never_worse_than_the_last_weights(shell):
    for seed in range(30):
        shell.json(f"generate --points 30 --noise 0.2 --seed {seed}")
        pocket, last = (
            shell.json(f"train {seed * 9} --seed {seed} --keep {keep}") for keep in ("pocket", "last")
        )
        assert pocket["wrong"] <= last["wrong"]


@pytest.mark.parametrize("shape", [(300, 3), (150_000, 2), (4000, 800)])
def test_cyclic_runs_end_at_scikit_learns_weights(shape):
    from sklearn.linear_model import Perceptron as Peer

    chance = np.random.default_rng(1)
    x, y = chance.normal(size=shape), chance.integers(2, size=shape[0])
    ours, theirs = Perceptron(order="cyclic", rate=1, epochs=3), Peer(max_iter=3, tol=None, shuffle=False)
    np.testing.assert_allclose(ours.fit(x, y).coef_, theirs.fit(x, y).coef_)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_)


def test_a_long_run_goes_back_in_bounded_memory():
    pytest.importorskip("numba")
    data = generate(Recipe(seed=1, noise=0.05))
    run, straight = Run(data, Settings(seed=1)), Run(data, Settings(seed=1))
    straight.seek(1_234_567)
    tracemalloc.start()
    run.seek(30_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000 and len(run._checkpoints) <= MOST_CHECKPOINTS
    run.seek(1_234_567)
    assert (run.state.weights == straight.state.weights).all() and run.state[2:] == straight.state[2:]


@pytest.mark.parametrize(
    "line", ["train 300000", "train", "goto 300000", "fit", "trials 50", "generate --points 90000"]
)
def test_an_interrupted_line_leaves_a_true_state(shell, monkeypatch, line):
    shell.json("generate --noise 0.1 --seed 1", "train 5 --seed 1 --keep pocket")
    reports = iter(range(2))

    def interrupt(text):
        if next(reports, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(progress, "listeners", [interrupt])
        shell.json(line)
    kept = shell.json("model")
    assert (
        kept["weights"] == shell.json(f"train {kept['steps']} --seed 1 --keep pocket --log none")["weights"]
    )
    assert shell.json("data")["rows"] == 100
