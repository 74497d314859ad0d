"""How smooth `watch` is: the wait for a key's answer, and the bytes that a frame sends."""

import os
import statistics
import sys
import time

import pexpect

from benchmarks.measure import duration, heading, row

RIGHT = "\x1b[C"
KEYS = 20


def until_silent(child):
    """Return what comes before the program has been silent for a moment."""
    received = b""
    while child.expect([pexpect.TIMEOUT, "(?s).+"], timeout=0.3):
        received += child.after
    return received


def steps(folder, source, seed):
    """Step at 120x36. Return the seconds from each key to its answer's first byte, and each answer's size."""
    terminal = {"TERM": "xterm-256color", "COLORTERM": "", "LC_ALL": "C.UTF-8", "XDG_STATE_HOME": str(folder)}
    child = pexpect.spawn(
        sys.executable, ["-m", "perceptron_repl"], env=os.environ | terminal, dimensions=(36, 120)
    )
    child.delaybeforesend = None
    child.send(f"{source}\rwatch --seed {seed}\r ")
    child.expect("paused")
    time.sleep(2)  # with many rows numba loads now, which holds up a key once
    until_silent(child)
    waits, sizes = [], []
    for _ in range(KEYS):
        began = time.perf_counter()
        child.send(RIGHT)
        child.expect("(?s).+")
        waits.append(time.perf_counter() - began)
        sizes.append(len(child.after) + len(until_silent(child)))
    child.close(force=True)
    return waits, sizes


def run(seed, folder):
    heading("A step in `watch`", "Median wait", f"Slowest of {KEYS}", "Median bytes")
    noisy = f"--noise 0.05 --seed {seed}"
    for name, source in (
        ("200 rows", f"generate line --points 200 {noisy}"),
        ("100,000 rows", f"generate line --points 100000 {noisy}"),
        ("iris", "load iris"),
    ):
        waits, sizes = steps(folder, source, seed)
        row(
            name, duration(statistics.median(waits)), duration(max(waits)), f"{statistics.median(sizes):,.0f}"
        )
