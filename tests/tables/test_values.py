"""Values read as people mean them: codes, units and gap marks."""

import json
import string

import openpyxl
import pytest
from conftest import write
from tables.helpers import FIXTURES, asked, measured, table


def first_column(shell):
    return shell.workspace.data.x[:, 0].tolist()


@pytest.mark.parametrize(
    "codes", [["K", "k", "Q", "q"], ["0117", "117", "V450", "E880"], ["0117", "117"], ["3.1", "3.10", "3.2"]]
)
def test_a_feature_keeps_common_codes_apart(shell, codes):
    table(code=codes, label=lambda row: row % len(codes) == 0)
    assert sorted(shell.json("load a.csv")["categories"]["code"]) == sorted(codes)
    assert "--spellings merge" in shell.text("data")
    assert shell.json("train --seed 1", "score a.csv")["wrong"] == 0
    assert [shell.json(f"code={code}")["label"] for code in codes[:2]] == ["True", "False"]
    assert len(shell.json("load a.csv --spellings merge")["categories"].get("code", [])) < len(codes)


@pytest.mark.parametrize(("usual", "slip"), [("K", "k"), ("0117", "117"), ("A1", "a1")])
def test_a_rare_spelling_of_a_code_is_merged_and_named(shell, usual, slip):
    column = [slip, *[usual, "X"] * 12]
    table(rows=25, code=column, label=column)
    read = shell.json("load a.csv")
    assert read["categories"] == {"code": [usual, "X"]} and read["classes"] == {usual: 13, "X": 12}
    assert sum(f"`{usual}`, `{slip}`" in note for note in read["notes"]) == 2
    assert len(shell.json("load a.csv --spellings keep")["classes"]) == 3


def test_words_and_plain_numbers_always_merge(shell):
    table(said=["Yes", "yes.", "No", "no"], label=["1", "1.0", "+1", "0"])
    read = shell.json("load a.csv")
    assert (read["categories"], read["classes"]) == ({"said": ["No", "Yes"]}, {"+1": 18, "0": 6})
    assert list(shell.json("load a.csv --spellings keep")["classes"]) == ["1", "1.0", "+1", "0"]
    table(code=["+1", "1.0"], label="ab")
    assert shell.json("load a.csv --spellings keep", "train --seed 1", "score a.csv")["wrong"] == 0


@pytest.mark.parametrize(
    ("names", "merged"),
    [(string.ascii_letters, 26), (["0117", "117", "0450"], 2), (["3.1", "3.10", "3.2"], 2)],
)
@pytest.mark.parametrize("head", ["label", "kind"])
def test_a_label_of_common_codes_asks(shell, names, merged, head):
    table(rows=5 * len(names), size=measured, **{head: names})
    keep, merge = asked(shell, "load a.csv")
    assert (keep, merge) == ("load a.csv --spellings keep", "load a.csv --spellings merge")
    assert shell.json(keep)["classes"] == dict.fromkeys(names, 5)
    assert len(shell.json(merge)["classes"]) == merged


@pytest.mark.parametrize("names", [("007", "042"), ("2.50", "3.75")])
def test_a_class_is_written_back_as_the_file_spelled_it(shell, names):
    shell.json(f"load {table(size=[-1, 1], label=names)}", "train")
    lines = shell.text(f"predict {write('b.csv', 'size~-5~5'.replace('~', chr(10)))} --out o.csv")
    with open("o.csv") as file:
        assert lines and [line.split(",")[2] for line in file] == ["predicted", *names]


def test_numbers_can_be_read_as_categories(shell):
    table(zone=["01", "02", "10"], size=measured, label=[0.5, 1.5, 2.5])
    read = shell.json("load a.csv --categories zone,label")
    assert (read["categories"], len(read["classes"])) == ({"zone": ["01", "02", "10"]}, 3)
    assert shell.json("train", "zone=2, size=1")["label"] == "1.5"
    assert "both" in shell.error("load a.csv --categories zone --text zone")


@pytest.mark.parametrize("mark", [".", "-", "None", "#DIV/0!", "n.a."])
def test_a_gap_mark_among_counts_is_a_gap(shell, mark):
    table(visits=[1, mark, 2, 9], town="p", label=["no", "no", "no", "yes"])
    assert f"Took for gaps: visits (`{mark}`)." in shell.json("load a.csv")["notes"]
    assert first_column(shell)[:4] == [1, 2, 2, 9]
    write("b.csv", f"town,visits\np,13\np,{mark}\n")
    assert shell.json("train 0 --start 1,0,0", "predict b.csv")["scores"] == [13, 2]
    assert mark in shell.json('load a.csv --missing ""')["categories"]["visits"]


@pytest.mark.parametrize(
    ("form", "unit"),
    [
        ("{:.2f} CHF", "CHF"),
        ("{} kg", "kg"),
        ("${}", "$"),
        ('"${:,}"', "$"),
        ("{:.1f}%", "%"),
        ('"{:,.1f}"', ""),
    ],
)
@pytest.mark.parametrize(
    "values", [[50, 1250, 7], list(range(900, 3300, 100))], ids=["recurring", "distinct"]
)
def test_a_shared_unit_and_thousands_marks_are_read(shell, form, unit, values):
    table(price=[form.format(value) for value in values], label="ab")
    assert (f"Units: price ({unit})." in shell.json("load a.csv")["notes"]) == bool(unit)
    assert first_column(shell)[: len(values)] == values
    shell.json("train 0 --start 1,0", "save m.json", "load m.json")
    assert [shell.json(f"price={typed}")["score"] for typed in (form.format(2500), 2500)] == [2500, 2500]
    write("b.csv", f"n,price\n1,{form.format(4321)}\n2,8\n")
    assert shell.json("predict b.csv")["scores"] == [4321, 8]
    assert "not a number" in shell.error("price=5 lb")
    assert "Line 2, column price: `5 lb`" in shell.error(
        f"predict {write('b.csv', 'n,price~1,5 lb'.replace('~', chr(10)))}"
    )


def test_a_far_value_with_a_unit_can_be_a_gap(shell):
    table(mass=["1 kg", "2 kg", "9999 kg", "4 kg"], town="p", label="ab")
    assert shell.json(asked(shell, "load a.csv")[0])["filled"] == 6


def test_a_unit_takes_the_files_decimal_mark(shell):
    shell.json("load " + write("a.csv", "mass;price;label\n1,5 kg;1.200,50 €;a\n-2 kg;3 €;b\n"))
    assert shell.workspace.data.x.tolist() == [[1.5, 1200.5], [-2, 3]]
    assert "could be misread" in shell.error("load " + write("a.csv", "mass;label\n1.200 kg;a\n950 kg;b\n"))


@pytest.mark.parametrize(
    "cells", [["A11", "A12", "A14"], ["1st", "2nd", "3rd"], ["5 kg", "7 lb"], ["1", "-"]]
)
def test_codes_and_mixed_units_stay_categories(shell, cells):
    assert sorted(shell.json(f"load {table(code=cells, label='ab')}")["categories"]["code"]) == sorted(cells)


def test_a_workbooks_percent_cells_are_read_as_they_show(shell):
    assert "Units: discount (%)." in shell.json(f"load {FIXTURES / 'percent-cells.xlsx'}")["notes"]
    assert first_column(shell)[:3] == [56, 6, 24]
    shell.json("fit --seed 1")
    assert [shell.json(f"discount={each}, age=40")["label"] for each in ("10%", "10", "60%")] == [
        "no",
        "no",
        "yes",
    ]
    book = openpyxl.Workbook()
    for row in (["a", "b", "label"], [0.125, 5, "p"], [1, 7, "q"]):
        book.active.append(row)
    for row in (2, 3):
        book.active[f"A{row}"].number_format, book.active[f"B{row}"].number_format = "0.0%", '0"%"'
    book.save("a.xlsx")
    shell.json("load a.xlsx")
    assert shell.workspace.data.x.tolist() == [[12.5, 5], [100, 7]]


@pytest.mark.parametrize("mark", [9999, 999, 999.9, -999.25, -32768])
def test_a_recurring_value_far_from_all_others_asks(shell, mark):
    table(
        rows=60, heat=lambda row: measured(row) if row % 10 else mark, wind=[1, "NA", 3], town="p", label="ab"
    )
    as_gap, as_value = asked(shell, "load a.csv")
    assert (as_gap, as_value) == (f"load a.csv --missing {mark},NA", "load a.csv --missing NA")
    assert (shell.json(as_gap)["filled"], shell.json(as_value)["filled"]) == (26, 20)


@pytest.mark.parametrize(
    "cells",
    [
        [0, 0, 0, 500],
        lambda row: 2000 + row % 9 if row % 5 else 0,
        lambda row: measured(row) if row else 9999,
    ],
    ids=["two values", "zero", "once"],
)
def test_other_far_values_raise_no_question(shell, cells):
    assert shell.json(f"load {table(rows=60, size=cells, label='ab')}")["filled"] == 0


@pytest.mark.parametrize("cell", ["37", "0.5", "often"])
def test_a_file_refuses_what_a_query_refuses(shell, cell):
    shell.json(f"load {table(smoker=[True, False], size=measured, label='ab')}", "train 5")
    assert "True or False" in shell.error(f"smoker={cell}, size=1")
    write("b.csv", f"smoker,size\n1,1\nyes,1\n{cell},1\n")
    assert f"Line 4, column smoker: `{cell}` is not True or False" in shell.error("predict b.csv")


def test_a_word_added_to_numeric_classes_loads_back(shell):
    shell.json("load and", "add 2,2 maybe", "export data e.csv")
    assert shell.json("load e.csv --label label")["classes"] == {"-1": 3, "+1": 1, "maybe": 1}
    assert "likely a slip: `maybe`" in shell.text("data")
    assert asked(shell, "load e.csv")[-1] == "load e.csv --categories label"


def test_a_header_may_start_with_a_brace(shell):
    assert shell.json("load " + write("a.csv", "{a},b,label\n1,2,p\n3,4,q\n"))["features"] == ["{a}", "b"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_records_are_refused_by_name(shell, name):
    rows = [{"a": 1, "label": "p"}, {"a": 2, "label": "q"}]
    for text in ("\n".join(map(json.dumps, rows)), json.dumps(rows, indent=1)):
        assert "This is JSON" in shell.error(f"load {write(name, text)}")


def test_data_lists_every_column_that_was_left_out(shell):
    people = {f"person_{number}": "P{}".format for number in range(20)}
    assert "`data` lists" in " ".join(
        shell.text(f"load {table(**people, size=measured, label='ab')}").split()
    )
    assert all(name in shell.text("data") for name in people)


@pytest.mark.parametrize("marks", [("-999", "9999"), ("997", "998", "999")])
def test_several_far_marks_are_asked_about_together(shell, marks):
    cells = [*(str(15 + row % 11) for row in range(60)), *marks * 4]
    write("a.csv", "temp,label\n" + "".join(f"{cell},{row % 2}\n" for row, cell in enumerate(cells)))
    assert f"--missing {','.join(marks)}" in shell.error("load a.csv")


def test_recurring_addresses_stay_out_of_a_model(shell):
    rows = (f"user{row % 9}@example.com,{row % 7},{row % 2}\n" for row in range(40))
    write("a.csv", "contact,size,label\n" + "".join(rows))
    assert shell.json("load a.csv")["features"] == ["size"]
