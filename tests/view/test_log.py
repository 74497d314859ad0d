"""The log and other tables line up and fit."""

import re

import pytest
from conftest import write

from perceptron_repl.view.text import width


@pytest.mark.parametrize("columns", [30, 60, 80, 200])
@pytest.mark.parametrize(
    "source", ["load and", "load iris", "load breast-cancer", "generate --noise 0.1 --seed 1", "load c.csv"]
)
def test_the_log_is_aligned_and_fits(shell, monkeypatch, source, columns):
    write("c.csv", "密度,含糖率,好瓜\n0.697,0.46,是的\n0.774,0.376,是的\n0.243,0.267,否\n")
    monkeypatch.setenv("COLUMNS", str(columns))
    head, *lines = shell.text(source, "train 30 --seed 1", "log").splitlines()
    assert max(map(width, [head, *lines])) <= columns and len(lines) == 30
    assert not re.search(r"\d{8}|e-1", "".join(lines))
    score_end = width(head[: re.search("score|lead", head).end()])
    assert all(
        score_end in (width(line[: cell.end()]) for cell in re.finditer(r"\S+", line)) for line in lines
    )


def test_chinese_names_line_up_in_tables(shell):
    write("c.csv", "密度,含糖率,好瓜\n0.697,0.46,是的\n0.774,0.376,是的\n0.243,0.267,否\n")
    for line in ("data", "score"):
        table = shell.text("load c.csv", "train", line).splitlines()[-3:]
        assert len(set(map(width, table))) == 1


def test_a_large_batch_run_does_not_list_every_mistake(shell):
    text = shell.text("generate --points 500 --noise 0.1 --seed 1", "train --batch --epochs 30")
    assert "`log epochs`" in text and len(text.splitlines()) < 30
    assert len(shell.json("train --batch --epochs 2 --log updates")["log"]) > 500
