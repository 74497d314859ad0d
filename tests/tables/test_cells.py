"""NumPy's reading of cells, against Python's own."""

import csv
import io
import math
import random

import numpy as np
import pytest

from perceptron_repl.tables.cells import Cells, regular_rows, spell


def python_reads(text):
    try:
        return float(text) if abs(float(text)) <= 1e100 else math.nan
    except ValueError:
        return math.nan


@pytest.mark.parametrize("form", ["{!r}", "{:.0f}", "{:.3f}", "{:.9f}", "{:+.14f}", "{:.18e}", "{:g}"])
@pytest.mark.parametrize("mark", ".,")
def test_numbers_are_exactly_those_of_float(form, mark):
    chance = random.Random(form)
    texts = [form.format(chance.gauss(0, 1) * 10 ** chance.randint(-9, 16)) for _ in range(8000)]
    values = Cells.of(text.replace(".", mark) for text in texts).numbers(mark)[0]
    assert values.tolist() == list(map(float, texts))


def test_what_is_no_number_is_never_taken_for_one():
    chance = random.Random(1)
    texts = [
        "".join(chance.choices("0123456789" * 2 + "+-.e,x", k=chance.randint(0, 18))) for _ in range(20_000)
    ]
    values, right = Cells.of(texts).numbers(".")[0], np.array(list(map(python_reads, texts)))
    is_read = ~np.isnan(values)
    assert np.array_equal(values[is_read], right[is_read]) and is_read.sum() > 3000


def test_a_number_is_spelled_as_it_was_written():
    chance = random.Random(4)
    forms = (f"{{:{chance.choice(['', '+', '05', '09'])}.{chance.randint(0, 4)}f}}" for _ in range(3000))
    texts = [form.format(chance.random() * 10 ** chance.randint(0, 8)) for form in forms]
    assert list(map(spell, *Cells.of(texts).numbers("."))) == texts


def test_duplicates_have_the_same_text():
    chance = random.Random(2)
    stems = ["", "é", "a" * 7, "a" * 15, "a" * 70]
    texts = [chance.choice(stems) + str(chance.randint(0, 3000)) for _ in range(30_000)]
    duplicates = Cells.of(texts).duplicates().tolist()
    assert [texts[other] for other in duplicates] == texts and len(set(duplicates)) < 20_000


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_rows_are_parted_as_the_csv_module_wrote_them(quoting):
    chance, text = random.Random(3), io.StringIO()
    rows = [
        ["".join(chance.choices('ab,"é1', k=chance.randint(0, 5))) for _ in range(3)] for _ in range(2000)
    ]
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows(rows)
    cells = regular_rows(text.getvalue().encode(), ",", 3)
    assert cells.shaped(-1).texts() == [cell for row in rows for cell in row]


@pytest.mark.parametrize("text", ["1,2\n3\n", "1,2,3\n4\n", '1,a"b\n2,c"d\n', '1,"a\n2,b"\n', "1,2\n\n3,4\n"])
def test_irregular_lines_are_left_alone(text):
    assert regular_rows(text.encode(), ",", 2) is None
