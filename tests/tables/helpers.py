"""Small tables, and the questions that they raise."""

from pathlib import Path

from conftest import write

FIXTURES = Path(__file__).parent.parent / "fixtures"


def table(name="a.csv", rows=24, header=True, **columns):
    """A file whose columns are functions of the row's number, or lists of cells that repeat."""

    def cell(column, row):
        return str(column(row) if callable(column) else column[row % len(column)])

    lines = [",".join(cell(column, row) for column in columns.values()) for row in range(rows)]
    return write(name, "\n".join([",".join(columns)] * header + lines) + "\n")


def measured(row):
    return round(row * 0.37 % 5 + 0.01, 2)


def asked(shell, line):
    """The lines that a question offers. Each is seen to run, and then undone."""
    offered = [each.strip() for each in shell.error(line).splitlines() if each.startswith("  ")]
    assert 1 <= len(offered) <= 3
    before = shell.workspace.now
    for each in offered:
        shell.json(each)
        shell.workspace.now = before
    return offered
