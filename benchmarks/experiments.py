"""A lab's curves and comparison, from start to exit, beside a scikit-learn script that does the same."""

from functools import partial
from pathlib import Path

from benchmarks.measure import duration, heading, noisy, noisy_classes, race, row, write_csv
from benchmarks.whole_process import call, ours, script

SETTINGS = "--epochs 20 --order shuffled --scale --seed 1"
JOBS = {  # our lines, and the script's rates
    "error curves": ([f"train {SETTINGS} --log none", "plot errors"], [0.1]),
    "three rates": ([f"compare rate 0.01 0.1 1 {SETTINGS}"], [0.01, 0.1, 1]),
}


def run(seed, folder):
    files = {
        "breast-cancer": Path(__file__).parent.parent / "datasets" / "breast-cancer.csv",
        "20,000 x 20": write_csv(folder / "middle.csv", *noisy(20_000, 20, seed)),
        "500,000 x 20": write_csv(folder / "large.csv", *noisy(500_000, 20, seed)),
        "100,000 x 20, 10 classes": write_csv(folder / "many.csv", *noisy_classes(100_000, 20, 10, seed)),
    }
    picture = folder / "curves.svg"
    heading("Job", "Data", "Ours", "scikit-learn", "Ratio")
    for job, (lines, rates) in JOBS.items():
        for name, path in files.items():
            commands = (
                ours(f"load {path}", "test 0.3 --seed 1", *lines, f"export plot {picture} --force"),
                script("lab", path, picture, *rates),
            )
            own, peer = race(*(partial(call, command) for command in commands), rounds=3)
            row(job, name, duration(own), duration(peer), f"{peer / own:.1f}x")
