"""Tables as people save them."""

import csv
import gzip
import io
import os
import random

import numpy as np
import openpyxl
import pytest
from conftest import write

CLEAN = "length,width,kind\n1.5,2.25,cat\n2.5,-1.5,cat\n5,6.75,dog\n7.125,8,dog\n"
BODY = CLEAN.partition("\n")[2]
POINTS = [[1.5, 2.25], [2.5, -1.5], [5, 6.75], [7.125, 8]]


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SHEET = [
    ["length", "width", "kind"],
    *([*point, kind] for point, kind in zip(POINTS, ["cat", "cat", "dog", "dog"], strict=True)),
]
SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas in quotes": each_line(
        lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("5\t6", "5\t\t6"),
    "ragged spaces": each_line(lambda line: "  " + line.replace(",", "   ", 1).replace(",", "\t")),
    "spaces after commas": CLEAN.replace(",", " , "),
    "markdown": each_line(lambda line: f"| {line.replace(',', ' | ')} |").replace(
        "\n", "\n|---|---|---|\n", 1
    ),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "title": "Pets, 2024\n\n" + CLEAN,
    "padded title": "Pets,,\nRows,4,\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units": CLEAN.replace("kind\n", "kind\ncm,cm,\n"),
    "comments": "# pets, by size, 2024\n" + CLEAN.replace("cat\n5", "cat\n# 9,9,dog\n\n5"),
    "commented header": "# " + CLEAN,
    "trailing delimiters": each_line(lambda line: line + ",") + ",,,\n,,,\n",
    "row names": "length,width,kind\n" + "".join(f'"{n}",{line}\n' for n, line in enumerate(BODY.split(), 1)),
    "index and id": ",patient_id,length,width,kind\n"
    + "".join(f"{n},{7 * n},{line}\n" for n, line in enumerate(BODY.split())),
    "remarks": each_line(lambda line: line + f',"on {line[:4]},\nsaid he"'),
    "other spellings": CLEAN.replace("-1.5", "−１.５")
    .replace("8,dog", "8e0, dog ")
    .replace("2.25,cat", "2.25,cat\0"),
    "workbook": workbook(SHEET),
    "workbook with notes and a title": workbook(
        [["Read me"]], [["Pets"], [], *([None, *row] for row in SHEET)]
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_a_resaved_file_reads_the_same(shell, form):
    read = shell.json(f"load {write('my pets.dat', SAME[form])}")
    assert (read["features"], read["classes"], read["skipped"]) == (
        ["length", "width"],
        {"cat": 2, "dog": 2},
        0,
    )
    assert shell.workspace.data.x.tolist() == POINTS


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("密度和含糖率", "gbk"), ("Größe für Äpfel", "cp1252"), ("Длина лепестка", "cp1251")],
)
def test_legacy_encodings(shell, name, encoding):
    assert (
        shell.json(f"load {write('a.csv', CLEAN.replace('length', name), encoding)}")["features"][0] == name
    )


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (CLEAN.replace("6.75", "six"), "Line 4, column width: `six`"),
        (BODY.replace("1.5,2", "oops,2"), "Line 1, column 1: `oops`"),
        (CLEAN.replace("6.75", "inf"), "Line 4, column width: `inf`"),
        (CLEAN.replace("6.75", "1e101"), "past the limit"),
        (CLEAN.replace("6.75", '"1,234"'), "`1,234` could be misread"),
        ("a\tb\tc\n1,234\t1\tx\n2,500\t2\ty\n", "`1,234` could be misread"),
        ("a,b,c\n5%,1,x\n0.07,2,y\n", "`5%` has the unit %"),
        (CLEAN.replace("5,6.75", "5"), "Line 4 has 2 cells"),
        (CLEAN.replace("2.25,cat", '2.25,"cat'), "Line 2 opens a quote"),
        ('x,note,c\n1,",1\n2,",0\n3,ok,1\n4,ok,0\n', "Line 2 opens a quote"),
        (CLEAN + "16,15.5,Total\n", "row of totals"),
        ("3,3 +1\n4,3 +1\n1,1 -1\n", "one number or two"),
        ("age;pay;buys\n25;32.000;yes\n31;980;no\n", "`32.000` could be misread"),
        ("a,kind,site,remark\n" + "1.5,p,x,\n2.5,q,y,\n" * 3 + "3.5,p,y,hot\n4.5,q,x,cold\n", "--label kind"),
        (CLEAN.replace("kind\n", "kind\ncm,mm,name\n"), "could each be the header"),
        (CLEAN.replace("dog", "cat"), "label"),
        ("1,2,0\n2,3,1\n3,3,0\n4,1,1\n5,5,l\n", "Line 5, column 3: `l`"),
        ("842302,1.5,a\n842517,2.5,b\n84300903,3.5,a\n", "load a.csv --ignore 1"),
        (CLEAN + CLEAN, "header comes again on line 6"),
        (("a,b\n" + "x,p\ny,q\n" * 9) * 2, "header comes again on line 20"),
        (b"PAR1\x15\x04", "Parquet"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
        (workbook(SHEET)[:-40], "damaged"),
        ("", "empty"),
        ("length,width,kind\n", "no rows"),
    ],
)
def test_a_doubtful_file_is_refused_by_its_cause(shell, content, says):
    assert says in shell.error(f"load {write('a.csv', content)}")


@pytest.mark.parametrize(("cells", "marks"), [("2.5,-1.5", "#NAME?,-1.5"), ("1.5,2.25", "-,-")])
def test_a_row_that_starts_with_a_gap_mark_is_no_comment_or_title(shell, cells, marks):
    read = shell.json(f"load {write('a.csv', CLEAN.replace(cells, marks))}")
    assert (read["rows"] + read["skipped"], read["filled"] + read["skipped"]) == (4, 1)


def test_the_first_row_is_data_unless_it_is_a_header(shell):
    assert shell.json(f"load {write('a.csv', BODY)}")["rows"] == 4
    for content, rows in (
        ("0,1,2\n" + BODY, 4),
        ("0,1,yes\n0,0,no\n1,1,no\n1,0,no\n", 4),
        ("x,y\n1,0\n2,1\n", 2),
    ):
        assert shell.json(f"load {write('a.csv', content)}")["rows"] == rows


@pytest.mark.parametrize(
    ("content", "rows", "features"),
    [
        ("30,64,\n30,62,1\n31,65,1\n34,59,2\n34,66,2\n", 4, "x1 x2"),
        ("1,2,cat\n2,3,dog\n3,4,dog\n5,1,bird\n6,1,bird\n", 5, "x1 x2"),
        ("hours,sleep,pass\n9,2,pass\n8,3,pass\n1,8,fail\n", 3, "hours sleep"),
        ("Training data\n3 3 1\n4 3 1\n1 1 -1\n", 3, "x1 x2"),
        ("# Class 1\n1.5 2 1\n2.5 3 1\n# Class 2\n0.5 1 2\n", 3, "x1 x2"),
        ("2021,2020,group\n" + BODY, 4, "2021 2020"),
        (",0,1,2\n0,1.5,2.5,1\n1,2.5,3.5,2\n", 2, "0 1"),
        (",a,y\n0,1.5,p\n1,2.5,q\n0,3.5,p\n", 3, "a"),
        ("a,y,,\n1.5,0,mean,2.5\n2.5,1,,\n3.5,1,,\n", 3, "a"),
        ('x,note,c\n1,"12 High St\nLeeds, Yorkshire, UK",1\n2,ok,0\n', 2, "x"),
        ("x,list,c\n1,a;1;2;3;4,p\n2,b;1;2;3;4,q\n", 2, "x"),
    ],
)
def test_what_stands_above_and_beside_the_data(shell, content, rows, features):
    read = shell.json(f"load {write('a.csv', content)}")
    assert (read["rows"], read["features"]) == (rows, features.split())


def test_a_hidden_sheet_is_passed_over(shell):
    book = openpyxl.load_workbook(io.BytesIO(workbook([[1, 2, "a"], [3, 4, "b"]] * 9, SHEET)))
    book.worksheets[0].sheet_state, book.active = "hidden", 1
    book.save("a.xlsx")
    assert shell.json("load a.xlsx")["rows"] == 4


@pytest.mark.parametrize(
    ("training", "second", "labels"),
    [
        ("0,1,2\n" + BODY, "1,0\n2,1\n7,6\n", ["cat", "dog"]),
        (BODY, "id,u,v\n90,1,2\n91,6,7\n", ["cat", "dog"]),
        (CLEAN, "length,width\n,\n6,7\n", ["dog", "dog"]),
    ],
)
def test_second_files_with_odd_tops(shell, training, second, labels):
    shell.json(f"load {write('a.csv', training)}", "train 0 --start 1,2,-10")
    assert shell.json(f"predict {write('b.csv', second)}")["labels"] == labels


def test_predictions_carry_the_other_columns_as_written(shell):
    write("b.csv", 'id,width,note,length\n007,2,"=1, é",1\n# a remark\n12345678901234567890,7,,6\n')
    shell.json(f"load {write('a.csv', CLEAN)}", "train 0 --start 1,2,-10", "predict b.csv --out out.csv")
    with open("out.csv", encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [
            ["row", "id", "note", "length", "width", "predicted", "score"],
            ["1", "007", "'=1, é", "1", "2", "cat", "-5"],
            ["2", "12345678901234567890", "", "6", "7", "dog", "10"],
        ]


def test_the_summary_states_every_choice(shell):
    rows = [
        f"{n + 1},{n * 1.5 if n not in (2, 7) else '?'},7,town {n % 3},{['Yes', 'no', 'no'][n % 3]}"
        for n in range(12)
    ]
    write(
        "a.csv",
        "Survey\nn;size;year;place;answer\n" + "\n".join(rows).replace(",", ";").replace("0;Yes", "0;yes", 1),
    )
    assert shell.text("load a.csv --label answer").splitlines() == [
        "Loaded a.csv: 12 rows, features size, year, place; classes Yes (4) and no (8).",
        "Label: answer.",
        "The positive class is Yes.",
        "Took `Yes`, `yes` as one class.",
        "Categories, with a weight for each value: place (3).",
        "Left out: n (a row counter).",
        "Filled 2 gaps with the training median: size (2).",
        "Header on line 2; cells parted by semicolons.",
        "Passed over as titles or comments: line 1.",
    ]
    assert "Skipped 2 rows with a missing value: lines 5, 10." in shell.text(
        "load a.csv --label 5 --gaps skip"
    )
    assert shell.json("data")["skipped"] == 2


@pytest.mark.parametrize(
    ("content", "options", "label", "classes", "positive"),
    [
        ("Target,a,b\n1,5,0\n0,6,1\n", "", "Target", {"1": 1, "0": 1}, "1"),
        ("1.5,10\n2.5,9\n", "", "column 2", {"10": 1, "9": 1}, "10"),
        ("1.5,1\n2.5,1.0\n3.5,+1\n4.5,-1\n", "", "column 2", {"+1": 3, "-1": 1}, "+1"),
        ("3,1.5\n1,2.5\n2,3.5\n1,4.5\n", "", "column 1", {"3": 1, "1": 2, "2": 1}, None),
        ("a,b,c\nx,1,p\ny,2,q\nz,3,q\n", "--label A --classes z,x --positive x", "a", {"x": 1, "z": 1}, "x"),
        ("1.5,+\n2.5,-\n", "", "column 2", {"+": 1, "-": 1}, "+"),
        ("1.5,a\n2.5,A\n", "", "column 2", {"a": 1, "A": 1}, "a"),
    ],
)
def test_labels_and_classes(shell, content, options, label, classes, positive):
    read = shell.json(f"load {write('a.csv', content)} {options}")
    assert (read["label"], read["classes"], read["positive"]) == (label, classes, positive)


def test_a_home_path(shell, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert shell.json(f"load ~/{write('a.csv', CLEAN)}")["rows"] == 4


def test_a_long_file_with_late_oddities(shell):
    chance = random.Random(1)
    rows = [[chance.random(), chance.randint(0, 99), chance.choice("ab")] for _ in range(60_000)]
    lines = [",".join(map(str, row)) for row in rows]
    lines[30_000], lines[40_000], lines[59_000] = "NA,1,a", "# a remark", '0.5,1,"é\nb"'
    rows[59_000] = [0.5, 1]
    del rows[40_000], rows[30_000]
    assert "line 30001" in shell.text(f"load {write('a.csv', os.linesep.join(lines))} --gaps skip")
    assert shell.workspace.data.x.tolist() == [row[:2] for row in rows]
    assert shell.json("data")["classes"]["é b"] == 1
    lines[-1] = "0.5,x,a"
    assert "Line 60001, column 2" in shell.error(f"load {write('a.csv', os.linesep.join(lines))}")


@pytest.mark.parametrize(
    "content",
    [
        "kind,WIDTH,note,length\ncat,2,a,1\ndog,7,b,\ndog,7,c,6\n",
        "width;length\n2;1\n;\n7;6\n",
        "1,2\n?,7\n6,7\n",
        "1,2,cat\n,7,dog\n6,7,dog\n",
    ],
)
def test_a_second_file_is_matched_and_keeps_its_rows(shell, content):
    shell.json(f"load {write('a.csv', CLEAN)} --gaps skip", "train 0 --start 1,2,-10")
    result = shell.json(f"predict {write('b.csv', content)} --out out.csv")
    assert (result["labels"], result["scores"]) == (["cat", None, "dog"], [-5, None, 10])
    with open("out.csv") as file:
        assert [row["predicted"] for row in csv.DictReader(file)] == ["cat", "", "dog"]


def test_scoring_a_second_file(shell):
    shell.json(f"load {write('a.csv', CLEAN)}", "train 0 --start 1,2,-10")
    write("b.csv", "kind,width,length\nCat,2,1\ncat,7,6\ndog,7,6\ndog,9,9\n")
    right = {"rows": 4, "wrong": 1, "accuracy": 0.75, "baseline": 0.5, "skipped": 0}
    assert shell.json("score b.csv").items() >= right.items()
    assert [line.split()[-2:] for line in shell.text("score b.csv").splitlines()[-2:]] == [
        ["2", "0"],
        ["1", "1"],
    ]
    for content, says in (
        ("length,depth\n1,2\n", "no column width"),
        ("1,2\n", "no label"),
        ("1,2,cat\n1,2,cow\n", "`cow`"),
    ):
        assert says in shell.error(f"score {write('b.csv', content)}")


def test_exports_read_back_and_hold_no_formulas(shell):
    shell.json(
        "generate line --seed 1", "train 5", "export data a.csv", "export log log.csv", "export plot plot.txt"
    )
    data = shell.workspace.data
    assert shell.json("load a.csv")["classes"] == data.counts and np.array_equal(
        shell.workspace.data.x, data.x
    )
    assert "already exists" in shell.error("export data a.csv")
    write("b.csv", '=A1,@b,kind\n-1,2,"=cmd|x,y"\n3,4,-2+3\n')
    shell.json("load b.csv", "train 4", "export data 1.csv", "export log 2.csv", "predict b.csv --out 3.csv")
    for name in ("1.csv", "2.csv", "3.csv"):
        with open(name) as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert {"'=A1", "'@b"} <= cells and not cells & {"=cmd|x,y", "-2+3", "'-1"}


def test_control_characters_never_reach_the_terminal(shell):
    write("a\x1b[2J.csv", "\x1b]0;x\x07,b\u202e,c\n1,2,\x1b[31mred\n3,4,\x9b2J\n")
    for line in (
        "load a\x1b[2J.csv",
        "data",
        "train 5",
        "next",
        "model",
        "score",
        "1,2",
        "load \x1b[H",
        "plot \x07 b",
    ):
        _, out, err = shell.attempt(line)
        assert (out + err).replace("\n", "").isprintable() and (out + err)


@pytest.mark.parametrize(
    ("unit", "says"),
    [
        (b"\0", "A line is over"),
        (b"\n", "10,000,000 rows"),
        (b"1,2,a\n", "10,000,000 rows"),
        (b"1," * 99 + b"a\n", "100 times its size"),
    ],
    ids=range(4),
)
def test_an_endless_archive_is_refused(shell, unit, says):
    member = gzip.compress(unit * (4_000_000 // len(unit)))
    assert says in shell.error(f"load {write('a.gz', member * 3000)}")


def test_too_many_cells_are_refused_before_the_rows_are_read(shell):
    text = ("1," * 999 + "a\n") * 300 + "reading would stop here\n" * 110_000
    assert "100,000,000 cells" in shell.error(f"load {write('a.csv', text)}")


def test_a_file_past_the_size_limit_is_refused(shell):
    with open("a.csv", "wb") as sparse:
        sparse.truncate(3_000_000_001)
    assert "3,000,000,000 bytes" in shell.error("load a.csv")


def test_a_sheet_with_a_far_cell_is_refused(shell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("a.xlsx")
    assert "limit" in shell.error("load a.xlsx")
