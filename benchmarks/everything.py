"""Every other command, at one size and at ten times it, to see how its time grows."""

import contextlib
import io
from functools import partial

from benchmarks.measure import duration, heading, noisy, race, row, write_csv
from perceptron_repl.shell.completion import completions
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.session import execute
from perceptron_repl.shell.workspace import Workspace

TRAINED = ("load {file}", "train --epochs 1")
JOBS = [  # rows, lines to prepare, the line to time
    (100_000, (), "load {file}"),
    (100_000, (), "load {gappy}"),
    (100_000, (), "generate --points {rows}"),
    (100_000, TRAINED, "fit"),
    (10_000, TRAINED, "train --keep pocket --updates 1000"),
    (100_000, TRAINED, "train 1000 --order first-mistake"),
    (100_000, TRAINED, "train 1000 --order random-mistake"),
    (1_000, TRAINED, "train --kernel rbf --epochs 10"),
    (100_000, TRAINED, "check"),
    (100_000, ("generate line --points {rows} --dims 4",), "check"),
    (100_000, TRAINED, "score {file}"),
    (100_000, TRAINED, "predict {file} --out {out} --force"),
    (100_000, TRAINED, "export data {out} --force"),
    (100_000, TRAINED, "export log {out} --force"),
    (100_000, TRAINED, "plot errors"),
    (100_000, (), "load {file} --label \t"),
]


def do(workspace, line):
    if line.endswith("\t"):
        assert list(completions(workspace, line[:-1]))
        return
    with contextlib.redirect_stdout(io.StringIO()):
        assert not execute(workspace, line)


def files_of(rows, seed, folder):
    file, gappy = folder / f"{rows}.csv", folder / f"{rows}-gappy.csv"
    if not file.exists():
        lines = write_csv(file, *noisy(rows, 4, seed)).read_text().splitlines()
        lines[1::50] = ["NA" + line[line.index(",") :] for line in lines[1::50]]
        gappy.write_text("\n".join(lines))
    return {"file": file, "gappy": gappy, "rows": rows, "out": folder / "out.csv"}


def run(seed, folder):
    heading("Line, on 4 features", "Rows", "Time", "Ten times the rows")
    for rows, before, line in JOBS:
        times = []
        for size in (rows, 10 * rows):
            names, workspace = files_of(size, seed, folder), Workspace(Console(False, False))
            for each in before:
                do(workspace, each.format(**names))
            times += race(partial(do, workspace, line.format(**names)), rounds=1)
        shown = line.format(file="FILE", gappy="FILE_WITH_GAPS", rows="N", out="OUT").replace("\t", "<Tab>")
        separable = ", separable" if before and "generate" in before[0] else ""
        row(f"`{shown.removesuffix(' --force')}`{separable}", f"{rows:,}", *map(duration, times))
