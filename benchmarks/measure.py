"""Data and timing that the suites share."""

import json
import os
import statistics
import time
from pathlib import Path

import numpy as np

from perceptron_repl.tables import catalog


def noisy(rows, features, seed):
    """Split by a hyperplane, then 5% of the labels flipped, so that nothing stops early."""
    random = np.random.default_rng([seed, rows, features])
    x = random.normal(size=(rows, features))
    y = np.where(x @ random.normal(size=features) > 0, 1, -1)
    y[random.permutation(rows)[: rows // 20]] *= -1
    return x, y


def noisy_classes(rows, features, classes, seed):
    """Each row has the class that a random model gives it, but for 5% that are moved to the next."""
    random = np.random.default_rng([seed, rows, features, classes])
    x = random.normal(size=(rows, features))
    directions = random.normal(size=(features, classes))
    y = (x @ (directions / np.linalg.norm(directions, axis=0))).argmax(axis=1)
    moved = random.permutation(rows)[: rows // 20]
    y[moved] = (y[moved] + 1) % classes
    return x, y


def mixed_table(path, rows, seed, gaps=0.01, sizes=(2, 3, 5, 8, 12)):
    """8 numeric columns, a text column of each size, gaps in three of them, and a noisy label."""
    import pandas

    random = np.random.default_rng([seed, rows])
    numbers = random.normal(size=(rows, 8))
    table = pandas.DataFrame(
        (numbers * 10.0 ** (np.arange(8) % 4)).round(3), columns=[f"n{n}" for n in range(8)]
    )
    score = numbers @ random.normal(size=8) + random.logistic(size=rows)
    for place, size in enumerate(sizes):
        codes = random.integers(size, size=rows)
        table[f"t{place}"] = np.array([f"kind_{place}{code}" for code in range(size)], object)[codes]
        score += random.normal(size=size)[codes]
    for name in ("n1", "n5", "t0"):
        table[name] = table[name].mask(random.random(rows) < gaps)
    table.assign(label=np.where(score > 0, "yes", "no")).to_csv(path, index=False)
    return path


def public_files(variable):
    """Yield each file, with the options of `load` for it, from the folders that this variable lists.

    They are not ours to ship. A folder's expected.json may give each file's label, ignore and sheet.
    """
    for folder in map(Path, filter(None, os.environ.get(variable, "").split(os.pathsep))):
        known = (
            json.loads((folder / "expected.json").read_text()) if (folder / "expected.json").exists() else {}
        )
        for path in sorted(folder.iterdir()):
            given = {name: known.get(path.name, {}).get(name) for name in ("label", "ignore", "sheet")}
            options = {
                name: ",".join(each) if name == "ignore" else str(each).removeprefix("column ")
                for name, each in given.items()
                if each
            }
            if path.suffix != ".json" and "-test." not in path.name:
                yield path, options


def public_sets(variable):
    return ((path.stem, catalog.load(str(path), **options)) for path, options in public_files(variable))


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
