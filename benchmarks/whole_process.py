"""The installed program, from start to exit, beside scripts that do the same."""

import os
import subprocess
import sys
from pathlib import Path

import pexpect

from benchmarks.measure import duration, heading, noisy, race, row, write_csv

PROGRAM = str(Path(sys.executable).with_name("perceptron-repl"))
# As a user has it: an unbuffered Python would flatter us beside a loop that prints.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
# A child's peak memory starts at its parent's, so a small go-between measures it.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak // (1024**2 if sys.platform == "darwin" else 1024))"""


def ours(*lines):
    return [PROGRAM, *(word for line in lines for word in ("-c", line))]


def script(name, *arguments):
    return [sys.executable, str(Path(__file__).parent / "peers" / f"{name}.py"), *map(str, arguments)]


def call(command, typed=b""):
    return subprocess.run(command, input=typed, stdout=subprocess.PIPE, env=ENVIRONMENT, check=True).stdout


def megabytes(command):
    return int(call([sys.executable, "-c", _PEAK, *command]))


def first_prompt(folder):
    child = pexpect.spawn(PROGRAM, env=ENVIRONMENT | {"TERM": "xterm", "XDG_STATE_HOME": str(folder)})
    child.expect("iterations>")
    return child


def compare(work, mine, theirs, rounds, typed=b""):
    show(work, *race(lambda: call(mine, typed), lambda: call(theirs), rounds=rounds))


def show(work, mine, theirs):
    row(work, duration(mine), duration(theirs), f"{theirs / mine:.2f}x")


def run(seed, folder):
    heading("Work; beside", "Ours", "Theirs", "Ratio")
    figure = script("one_figure", folder / "figure.png")
    compare("100 iterations, plot, one query; one matplotlib figure", ours(), figure, 15, b"100\n2,5\nq\n")

    imports, children = [sys.executable, "-c", "import numpy, prompt_toolkit"], []
    times = race(lambda: children.append(first_prompt(folder)), lambda: call(imports), rounds=15)
    show("To the first prompt; importing numpy and prompt_toolkit", *times)
    for child in children:
        child.close(force=True)

    call(ours("train", f"save {folder}/model.json"))
    query = [*ours("2,5"), str(folder / "model.json")]
    compare("A saved model, one query; importing numpy", query, [sys.executable, "-c", "import numpy"], 15)

    for points in (10, 100):
        trials = ours(f"generate line --points {points}", f"trials 1000 --order random-mistake --seed {seed}")
        compare(f"`trials 1000`, {points} points; a NumPy script", trials, script("homework", points), 5)

    small = write_csv(folder / "small.csv", *noisy(100, 2, seed))
    logged = ours(f"load {small}", "train 1000000 --log all")
    compare("A million logged steps into a pipe; a plain loop", logged, script("print_steps", small), 3)

    big = write_csv(folder / "big.csv", *noisy(1_000_000, 2, seed))
    for order in ("cyclic", "random"):
        mine, theirs = (
            ours(f"load {big}", f"train --epochs 100 --order {order}"),
            script("big_file", big, order),
        )
        compare(f"Million-row CSV, 100 epochs, {order}; pandas with scikit-learn", mine, theirs, 3)
    row("Its peak memory", f"{megabytes(mine)} MB", f"{megabytes(theirs)} MB", "")

    sizes = (megabytes(ours(f"load {small}", f"train {steps}")) for steps in (100_000_000, 1_000_000))
    row("Peak memory of 100 million steps; of 1 million", *(f"{size} MB" for size in sizes), "")
    curve = ours(f"generate circles --points 10000 --seed {seed}", "train --kernel rbf")
    row("Peak memory of `train --kernel rbf` on 10,000 rows of `circles`", f"{megabytes(curve)} MB", "", "")
