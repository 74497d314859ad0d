"""Columns of free text."""

import csv
import json
import random

import pytest
from conftest import SAMPLES, write
from tables.helpers import measured, table

WORDS = ["the", "film", "was", "long", "and", "its", "plot", "had", "many", "turns", "for", "me"]


def sentence(row, length=9):
    return " ".join([("bad", "good")[row % 2], *random.Random(row).choices(WORDS, k=length - 1)])


def person(row):
    return f"Ann Lee{chr(97 + row % 26)}{chr(97 + row // 26)}"


def test_long_text_is_a_feature_and_names_are_only_offered(shell):
    table(who=person, home="{} Long Street Flat 4 Leeds".format, review=sentence, size=measured, label=[0, 1])
    read = shell.json("load a.csv")
    assert (read["features"], read["texts"], read["means"][0]) == (["review", "size"], ["review"], None)
    assert "`--text who,home`" in " ".join(read["notes"])
    assert shell.json("load a.csv --text who")["texts"] == ["who", "review"]
    assert shell.json("load a.csv --features size --text who")["features"] == ["size", "who"]


def test_short_text_is_a_feature_alone_or_as_the_title_of_a_long_one(shell):
    def title(row):
        return sentence(row + 50, 4).title()

    assert shell.json(f"load {table(title=title, label=[0, 1])}")["texts"] == ["title"]
    assert shell.json(f"load {table(title=title, size=measured, label=[0, 1])}")["texts"] == []
    assert shell.json(f"load {table(title=title, body=sentence, label=[0, 1])}")["texts"] == ["title", "body"]
    assert "--text" in shell.error(f"load {table(word='w{}x'.format, label=[0, 1])}")


def test_recurring_sentences_are_a_category_only_as_a_short_list(shell):
    assert shell.json(f"load {table(said=lambda row: sentence(row % 4), label=[0, 1])}")["texts"] == []
    table(rows=600, header=False, label=["ham", "spam"], said=lambda row: sentence(row % 150))
    assert shell.json("load a.csv")["texts"] == ["x1"]


def test_text_without_spaces(shell):
    table(review=lambda row: "送餐很快味道也不错" * 9 + chr(0x4E00 + row), size=measured, label=[0, 1])
    assert shell.json("load a.csv")["texts"] == ["review"] and "送餐很快" in shell.text("data")


@pytest.mark.parametrize("rows", [12, 12_000])
@pytest.mark.parametrize("line", ["{text}\t{label}\n", "{label}\t{text}\n"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_stray_quotes_between_tabs_are_characters(shell, rows, line, end):
    forms = ['"{}', "{}, 5, 6; 7", '{}"', '"So" {}', "{}"]
    texts = [forms[row % 5].format(sentence(row)) for row in range(rows)]
    lines = (line.format(text=text, label=("ham", "spam")[row % 2]) for row, text in enumerate(texts))
    shell.json(f"load {write('a.txt', ''.join(lines) + end)}")
    assert shell.workspace.data.values.others[0].texts.tolist() == texts


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("order", [1, -1])
def test_quoted_texts_may_run_over_lines(shell, delimiter, order):
    texts = [f'Hi, "you"\n{sentence(row)}, yes;\t1\nbye, {row}' for row in range(30)]
    with open("a.csv", "w", newline="") as file:
        rows = [["body", "kind"], *([text, "ab"[row % 2]] for row, text in enumerate(texts))]
        csv.writer(file, delimiter=delimiter).writerows(row[::order] for row in rows)
    shell.json("load a.csv")
    assert list(map(str.split, shell.workspace.data.values.others[0].texts)) == list(map(str.split, texts))


@pytest.mark.parametrize(
    "content",
    [
        "good, so good\nbad\n",
        "good film for me\nbad plot for me\n",
        'review\n"good, 1"\nbad\n',
        "review\ngood, 1\nbad, 2\n",
        "id,Review\n7,good\n8,bad\n",
        "good film\t1\nbad film\t0\n",
    ],
)
def test_second_files_of_text(shell, content):
    shell.json(f"load {table(rows=200, review=sentence, label=[0, 1])}", "train --seed 1")
    assert shell.json(f"predict {write('b.txt', content)} --out o.csv")["labels"] == ["1", "0"]


def test_text_is_shown_and_exported(shell):
    table(review=lambda row: f'"=1, {sentence(row, 30)}"', size=measured, label=[0, 1])
    shell.json("load a.csv")
    before = shell.workspace.data.values.others[0].texts.tolist()
    assert "=1, bad" in shell.text("data") and max(map(len, shell.text("data").splitlines())) <= 80
    shell.json("export data b.csv", "load b.csv")
    assert shell.workspace.data.values.others[0].texts.tolist() == before


def test_a_text_past_the_limit_is_named(shell):
    table(review=lambda row: sentence(row, 40_000 if row == 3 else 9), label=[0, 1])
    assert "Line 5, column review: the text is past the limit of 100,000" in shell.error("load a.csv")


@pytest.mark.skipif(not (SAMPLES.parent / "texts").is_dir(), reason="the public texts are not here")
def test_public_texts(shell):
    folder = SAMPLES.parent / "texts"
    for name, entry in json.loads((folder / "expected.json").read_text()).items():
        read = shell.json(f"load {folder / name}")
        label = entry["label"] if isinstance(entry["label"], str) else f"column {entry['label']}"
        texts = [each if isinstance(each, str) else f"x{each}" for each in entry["texts"]]
        assert (read["rows"], read["label"], read["texts"]) == (entry["rows"], label, texts), name
