"""Times perceptron-repl beside its peers, in turn, and prints the ratios: `python -m benchmarks`."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks import (
    accuracy,
    everything,
    experiments,
    in_process,
    playground,
    sparse,
    tables,
    whole_process,
)
from perceptron_repl import Perceptron
from perceptron_repl.learn import compile

SUITES = {
    "api": in_process.run,
    "shapes": in_process.fresh_shapes,
    "classes": in_process.many_classes,
    "cv": in_process.cross_validated,
    "kernel": in_process.curves,
    "program": whole_process.run,
    "playground": playground.run,
    "experiments": experiments.run,
    "tables": tables.run,
    "commands": everything.run,
    "sparse": sparse.run,
    "accuracy": accuracy.tables,
    "text": accuracy.text,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
parser.add_argument(
    "--seed", type=int, default=random.randrange(10_000), help="for the data; fresh by default"
)
arguments = parser.parse_args()
with compile.forced(True):  # so that no figure holds the first compilation
    for order, keep in (("shuffled", "last"), ("random", "pocket")):
        Perceptron(order=order, keep=keep).fit([[0], [1]], [0, 1])
for name in arguments.suites or SUITES:
    print(f"\n{name}, seed {arguments.seed}\n")
    with tempfile.TemporaryDirectory() as folder:
        SUITES[name](arguments.seed, Path(folder))
