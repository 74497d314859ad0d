"""Every other command, at one size and at ten times it, to see how its time grows."""

import contextlib
import io
from functools import partial

import numpy as np

from benchmarks.measure import duration, heading, mixed_table, noisy, noisy_classes, race, row, write_csv
from perceptron_repl.shell.completion import completions
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.session import execute
from perceptron_repl.shell.workspace import Workspace

TRAINED = ("load {file}", "train --epochs 1")
MIXED = ("load {mixed}", "fit")
JOBS = [  # N, lines to prepare, the line to time
    (100_000, (), "load {file}"),
    (100_000, (), "load {mixed}"),
    (100_000, (), "load {arff}"),
    (100_000, (), "load {libsvm}"),
    (100_000, (), "generate --points {rows}"),
    (100_000, TRAINED, "fit"),
    (100_000, MIXED, "fit"),
    (100_000, MIXED, "fit --balance"),
    (500, ("load {wide_category}",), "fit"),
    (1_000, TRAINED, "fit --kernel auto"),
    (10_000, TRAINED, "train --keep pocket --updates 1000"),
    (100_000, TRAINED, "train 1000 --order random-mistake"),
    (100_000, TRAINED, "train --batch --epochs 20"),
    (100_000, TRAINED, "train --margin 1 --epochs 20"),
    (100_000, TRAINED, "check"),
    (100_000, ("generate line --points {rows} --dims 4",), "check"),
    (1_000, ("generate --points 40 --dims {rows}",), "check"),
    (100_000, TRAINED, "score {file}"),
    (100_000, ("load {classes}", "train --epochs 1"), "score"),
    (100_000, MIXED, "predict {mixed} --out {out} --force"),
    (1_000, ("generate --dims {rows}", "train", "export data {out} --force"), "predict {out}"),
    (100_000, (*MIXED, "n0=1, t1=kind_10"), "why"),
    (100_000, TRAINED, "export data {out} --force"),
    (100_000, TRAINED, "export log {out} --force"),
    (100_000, ("generate --points {rows} --noise 0.05", "train 999"), "export plot {svg} --force"),
    (100_000, TRAINED, "plot errors"),
    (100_000, (), "load {file} --label \t"),
]


def do(workspace, line):
    if line.endswith("\t"):
        assert list(completions(workspace, line[:-1]))
        return
    with contextlib.redirect_stdout(io.StringIO()):
        assert not execute(workspace, line)


def as_arff(path, rows, seed):
    head = "".join(f"@attribute x{place} numeric\n" for place in range(4))
    body = write_csv(path, *noisy(rows, 4, seed)).read_text().partition("\n")[2]
    path.write_text(f"@relation made\n{head}@attribute class {{-1,1}}\n@data\n{body}")


def as_libsvm(path, rows, seed):
    x, y = noisy(rows, 4, seed)
    np.savetxt(path, np.column_stack([y, x]), "%d 1:%.6f 3:%.6f 4:%.6f 9:%.6f")


MAKERS = {
    "file": lambda path, rows, seed: write_csv(path, *noisy(rows, 4, seed)),
    "classes": lambda path, rows, seed: write_csv(path, *noisy_classes(rows, 4, 100, seed)),
    "mixed": mixed_table,
    "wide_category": lambda path, values, seed: mixed_table(path, 15_000, seed, sizes=(2, values)),
    "arff": as_arff,
    "libsvm": as_libsvm,
}


def files_for(lines, size, seed, folder):
    paths = {name: folder / f"{name}-{size}" for name in MAKERS if f"{{{name}}}" in "".join(lines)}
    for name, path in paths.items():
        if not path.exists():
            MAKERS[name](path, size, seed)
    return {"rows": size, "out": folder / "out.csv", "svg": folder / "out.svg", **paths}


def run(seed, folder):
    heading("Line", "After", "N", "Time", "Ten times N")
    shown = {name: name.upper() for name in MAKERS} | {"rows": "N", "out": "OUT", "svg": "OUT.svg"}
    for size, before, line in JOBS:
        times = []
        for each_size in (size, 10 * size):
            names, workspace = (
                files_for([*before, line], each_size, seed, folder),
                Workspace(Console(False, False)),
            )
            for each in before:
                do(workspace, each.format(**names))
            times += race(partial(do, workspace, line.format(**names)), rounds=1)
        lines = (
            each.format(**shown).replace("\t", "<Tab>").removesuffix(" --force")
            for each in (line, *before[:1])
        )
        row(*[*(f"`{each}`" for each in lines), ""][:2], f"{size:,}", *map(duration, times))
