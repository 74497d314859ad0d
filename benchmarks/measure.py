"""Data and timing that the suites share."""

import statistics
import time

import numpy as np


def noisy(rows, features, seed):
    """Split by a hyperplane, then 5% of the labels flipped, so that nothing stops early."""
    random = np.random.default_rng([seed, rows, features])
    x = random.normal(size=(rows, features))
    y = np.where(x @ random.normal(size=features) > 0, 1, -1)
    y[random.permutation(rows)[: rows // 20]] *= -1
    return x, y


def write_csv(path, x, y):
    header = ",".join([*(f"x{place + 1}" for place in range(x.shape[1])), "label"])
    np.savetxt(path, np.column_stack([x, y]), ["%.6f"] * x.shape[1] + ["%d"], ",", header=header, comments="")
    return path


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def race(*entrants, rounds=5):
    """Each one's median seconds. They take turns, after a round to warm up, so all meet the same machine."""
    times = [[] for _ in entrants]
    for _ in range(rounds + 1):
        for entrant, taken in zip(entrants, times, strict=True):
            turn = [timed(entrant)]
            while sum(turn) < 0.1:  # a short call is repeated: the last entrant's threads are still spinning
                turn.append(timed(entrant))
            taken.append(statistics.median(turn))
    return [statistics.median(taken[1:]) for taken in times]


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
