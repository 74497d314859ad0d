"""`trials`."""

import re

import numpy as np
import pytest


def test_trials_can_be_replayed_and_leave_the_run_alone(shell):
    before = shell.json("generate line --points 20 --seed 1", "train 9", "model")
    result = shell.json("trials 3 --seed 7 --updates 9")
    assert shell.json("model") == before
    runs = [
        shell.json(f"generate line --points 20 --seed {seed}", f"train --updates 9 --seed {seed}")
        for seed in (7_000_001, 7_000_002, 7_000_003)
    ]
    updates = [run["updates"] for run in runs]
    stderr = np.std(updates, ddof=1) / 3**0.5
    assert result["updates"] == pytest.approx(
        {"mean": np.mean(updates), "median": np.median(updates), "stderr": stderr}
    )
    assert result["hit_limit"] == sum(not run["separated"] for run in runs)
    assert shell.json(*result["replay"])["updates"] == max(updates)


def test_the_histogram_counts_every_trial(shell):
    text = shell.text("generate line --points 10", "trials 200 --seed 1").partition("test error")[0]
    assert sum(map(int, re.findall(r"(?m)^ *[\d-]+ +(\d+)", text))) == 200


def test_trials_draw_the_quantity_that_varies(shell):
    shell.json("generate line --noise 0.2 --seed 1", "export data a.csv", "load a.csv")
    text = shell.text("trials 200 --updates 50 --keep pocket --test a.csv --seed 1")
    bars = re.findall(r"(?m) (\d+) +█", text)
    assert (
        "test error" in text and "updates  runs" not in text and len(bars) > 3 and sum(map(int, bars)) == 200
    )
