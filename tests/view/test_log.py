"""The log and other tables line up and fit."""

import re
from pathlib import Path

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


@pytest.mark.parametrize(
    "rows", ["a,b,label\n1,2,x\n2,1,y\n", 'note,label\n"a b step c",x\n"row score d",y\n']
)
def test_an_exported_log_has_distinct_headings(shell, rows):
    shell.json(
        f"load {write('a.csv', rows)}" + " --text note" * ("note" in rows), "train", "export log log.csv"
    )
    heads = Path("log.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    assert len(set(heads)) == len(heads) > 9


def test_json_leaves_out_very_many_weights(shell):
    texts = (" ".join(f"w{row}x{word}" for word in range(1001)) for row in range(10))
    write("a.csv", "note,label\n" + "".join(f"{text},{row % 2}\n" for row, text in enumerate(texts)))
    trained = shell.json("load a.csv --text note", "train --order cyclic")
    for fields in (trained, shell.json("log epochs")["epochs"][0], shell.json("back")):
        assert "bias" in fields and not {"weights", "terms"} & {*fields}
    assert len(shell.json("model --all")["weights"]) == 10_010
