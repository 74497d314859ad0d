"""Which rows each order visits."""

from collections import Counter

import numpy as np
import pytest


def visited(shell, order, steps, seed=1):
    return [entry["row"] for entry in shell.json(f"train {steps} --order {order} --seed {seed}")["log"]]


def test_orders_visit_the_rows_that_they_promise(shell):
    assert visited(shell, "cyclic", 10) == [1, 2, 3, 4, 5, 6, 7, 8, 1, 2]
    assert visited(shell, "1,3,3,2", 6) == [1, 3, 3, 2, 1, 3]
    assert all(880 < count < 1120 for count in Counter(visited(shell, "random", 8000)).values())
    epochs = np.reshape(visited(shell, "shuffled", 8000), (-1, 8))
    assert (np.sort(epochs) == np.arange(1, 9)).all()
    assert all(80 < count < 170 for place in epochs.T for count in np.bincount(place)[1:])
    firsts = Counter(visited(shell, "random-mistake", 1, seed)[0] for seed in range(400))
    assert len(firsts) == 8 and min(firsts.values()) > 28


def test_a_seed_means_the_same_rows_everywhere(shell):
    bits = np.random.PCG64([0, 4711]).random_raw(5).tolist()
    halves = [half for word in bits for half in (word % 2**32, word >> 32)]
    assert visited(shell, "random", 10, 4711) == [half * 8 // 2**32 + 1 for half in halves]


def test_shuffling_once_keeps_one_order(shell):
    epochs = np.reshape(visited(shell, "shuffled-once", 800), (-1, 8))
    assert (epochs == epochs[0]).all() and sorted(epochs[0]) == [*range(1, 9)] != epochs[0].tolist()


def test_the_balanced_order_gives_each_class_the_same_share(shell):
    shell.typed([([row], "a" if row < 8 else "bc"[row % 2]) for row in range(11)])
    rows = np.bincount(visited(shell, "balanced", 9000))[1:]
    assert rows == pytest.approx([375] * 8 + [1500, 3000, 1500], rel=0.15)
