"""Real tables, through the whole process, beside pandas with scikit-learn."""

import sys

import pandas

from benchmarks.measure import heading, mixed_table, public_files, row
from benchmarks.whole_process import call, compare, megabytes, ours, script


def large(seed, folder):
    table = mixed_table(folder / "mixed.csv", 1_000_000, seed)
    out = folder / "out.csv"
    mine = ours(f"load {table}", "fit", f"predict {table} --out {out} --force")
    theirs = script("pipeline", table, "label", table, out)
    compare(
        "A million mixed rows: load, `fit`, `predict --out`; pandas with logistic regression", mine, theirs, 2
    )
    figures = []
    for command in (mine, theirs):
        size, answers = megabytes(command), pandas.read_csv(out)
        figures.append((size, (answers["label"] == answers["predicted"]).mean()))
    row("Its peak memory", *(f"{size} MB" for size, _ in figures), f"{figures[1][0] / figures[0][0]:.2f}x")
    row("Its accuracy", *(f"{accuracy:.2%}" for _, accuracy in figures), "")

    by_pandas = [sys.executable, "-c", f"import pandas; pandas.read_csv({str(table)!r})"]
    compare("`load` of that table; `pandas.read_csv` with its import", ours(f"load {table}"), by_pandas, 5)
    whole = mixed_table(folder / "whole.csv", 1_000_000, seed, gaps=0)
    compare("`load` of it; `load` of it without gaps", ours(f"load {table}"), ours(f"load {whole}"), 5)


def small(folder):
    """The peer is handed each table as clean CSV, and makes one fit where `fit` makes six and a plot."""
    for path, options in public_files("TABLES"):
        load = f'load "{path}"' + "".join(f' --{name} "{value}"' for name, value in options.items())
        clean = folder / "clean.csv"
        call(ours(load, f"export data {clean} --force"))
        theirs = script("pipeline", clean, pandas.read_csv(clean).columns[-1])
        compare(f"`fit` on {path.name}", ours(load, "fit"), theirs, 3)


def run(seed, folder):
    heading("Work; beside", "Ours", "Theirs", "Ratio")
    large(seed, folder)
    small(folder)
