"""Spreadsheets."""

import re
import zipfile

import openpyxl
import pytest
from tables.helpers import FIXTURES


@pytest.mark.parametrize(
    ("name", "rows"), [("far.xlsx", 12), ("far.ods", 12), ("styled.xlsx", 12), ("merged.xlsx", 6)]
)
def test_far_and_merged_cells(shell, name, rows):
    assert shell.json(f"load {FIXTURES / name}")["rows"] == rows


def rewritten(name, part, change):
    with zipfile.ZipFile(FIXTURES / name) as old, zipfile.ZipFile(name, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each).decode()) if each == part else old.read(each))
    return name


def test_a_far_cell_on_the_tables_own_sheet_is_refused(shell):
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    rewritten("far.xlsx", "xl/worksheets/sheet1.xml", lambda text: text.replace("</sheetData>", far))
    rewritten(
        "far.ods",
        "content.xml",
        lambda text: text.replace('</table:table><table:table table:name="notes">', ""),
    )
    for line in ("load far.xlsx", "load far.ods", f"load {FIXTURES / 'far.xlsx'} --sheet notes"):
        assert "far from the table" in shell.error(line)


def test_merged_cells_in_ods(shell):
    label = '<table:table-cell office:value-type="float" office:value="{}"/></table:table-row>'
    merged = label.replace("<table:table-cell", '<table:table-cell table:number-rows-spanned="2"')

    def merge(text):
        text = text.replace(label.format(0), merged.format(0), 1)
        return text.replace(label.format(1), "<table:covered-table-cell/></table:table-row>", 1)

    assert shell.json(f"load {rewritten('far.ods', 'content.xml', merge)}")["classes"] == {"0": 7, "1": 5}


def test_percent_cells_in_ods(shell):
    def as_percent(text):
        return re.sub(
            r'(<table:table-row><table:table-cell office:value-type=)"float"', r'\1"percentage"', text
        )

    plain = shell.json(f"load {FIXTURES / 'far.ods'}")["means"]
    read = shell.json(f"load {rewritten('far.ods', 'content.xml', as_percent)}")
    assert read["means"] == pytest.approx([100 * plain[0], *plain[1:]])


def test_a_chosen_sheet(shell):
    path = FIXTURES / "two-sheets.xlsx"
    assert "not `Test`; --sheet" in shell.text(f"load {path}")
    tested = shell.json(f"load {path} --sheet test")
    assert tested["means"] != shell.json(f"load {path}")["means"]
    assert shell.json("train", f"score {path} --sheet Test")["rows"] == tested["rows"]
    assert "Did you mean `Test`" in shell.error(f"load {path} --sheet Tes")
    assert "no workbook" in shell.error("load iris --sheet Test")


@pytest.mark.parametrize("options", ["", "--decimal ,"])
def test_a_sheets_numbers_are_in_no_doubt(shell, options):
    book = openpyxl.Workbook()
    for row in (["n", "ok", "label"], [2.155, True, "a"], [812, False, "b"]):
        book.active.append(row)
    book.save("a.xlsx")
    shell.json(f"load a.xlsx {options}")
    assert shell.workspace.data.x.tolist() == [[2.155, 1], [812, 0]]
