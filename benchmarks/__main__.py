"""Times perceptron-repl beside its peers, in turn, and prints the ratios: `python -m benchmarks`."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks import everything, in_process, whole_process

SUITES = {"api": in_process.run, "program": whole_process.run, "commands": everything.run}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
parser.add_argument(
    "--seed", type=int, default=random.randrange(10_000), help="for the data; fresh by default"
)
arguments = parser.parse_args()
for name in arguments.suites or SUITES:
    print(f"\n{name}, seed {arguments.seed}\n")
    with tempfile.TemporaryDirectory() as folder:
        SUITES[name](arguments.seed, Path(folder))
