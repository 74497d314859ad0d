"""Tables that come down a pipe."""

import gzip
import json
import os
import threading

import pytest
from conftest import program, write

ROWS = "a,label\n1,no\n5,yes\n"


def test_standard_input_and_output():
    done = program("-c", "load -", "--json", typed=ROWS)
    assert json.loads(done.stdout)["classes"] == {"no": 1, "yes": 1}
    done = program(
        write("a.csv", ROWS), "-c", "train 0 --start 1,-3", "-c", "predict - --out -", typed="a\n4\n"
    )
    assert done.stdout == "row,a,predicted,score\n1,4,yes,1\n"


def test_standard_input_cannot_bring_both_lines_and_a_table():
    done = program(typed="load -\n" + ROWS)
    assert done.returncode == 1 and "-c" in done.stderr


def test_an_endless_line_is_refused():
    assert "A line is over" in program("-c", "load -", typed="1" * 5_000_000).stderr


@pytest.mark.parametrize("content", [ROWS.encode(), gzip.compress(ROWS.encode())], ids=["plain", "packed"])
def test_a_named_pipe(shell, content):
    os.mkfifo("pipe")
    threading.Thread(target=write, args=("pipe", content), daemon=True).start()
    assert shell.json("load pipe")["rows"] == 2
