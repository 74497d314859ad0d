"""The cells and lines of CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable, Sequence
from itertools import count

from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Floats
from perceptron_repl.tables.notation import is_formula


def text(cell: str) -> str:
    """Write text as a cell. A leading apostrophe keeps a spreadsheet from running it as a formula."""
    if not cell.isalnum():
        cell = strings.tidy(cell)
        if is_formula(cell):
            cell = "'" + cell
        if any(mark in cell for mark in ',;"'):
            cell = '"' + cell.replace('"', '""') + '"'
    return cell


def numbers(values: Floats) -> list[str]:
    """Write numbers exactly, with an empty cell for what is missing."""
    joined = "\n".join([*map(repr, (values + 0.0).tolist()), ""])
    return joined.replace(".0\n", "\n").replace("nan", "").split("\n")[:-1]


def computed(values: Floats, form: str = "%.12g") -> list[str]:
    """Write numbers without the noise in their last digits."""
    joined = f"{form}\n" * len(values) % tuple((values + 0.0).tolist())
    return joined.replace("nan", "").split("\n")[:-1]


def names(choices: Sequence[str], picks: Iterable[int]) -> list[str]:
    cells = [text(choice) for choice in choices]
    return [cells[pick] for pick in picks]


def lines(*columns: list[str]) -> str:
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def header(*heads: str) -> str:
    return ",".join(map(text, heads)) + "\n"


def distinct(heads: Sequence[str], own: Iterable[str]) -> list[str]:
    """Add a number to each heading that repeats an earlier one, or one of `own`."""
    taken, wanted, named = set(map(strings.key, own)), set(map(strings.key, heads)), []
    for head in heads:
        if strings.key(head) in taken:
            numbered = (f"{head}_{number}" for number in count(1))
            head = next(name for name in numbered if strings.key(name) not in taken | wanted)
        taken.add(strings.key(head))
        named.append(head)
    return named
