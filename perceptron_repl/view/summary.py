"""A dataset in words, and its first rows."""

from perceptron_repl.data import spelling
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.view.text import (
    FULL_DIGITS,
    Screen,
    number,
)
from perceptron_repl.wording import counted, listing

_MOST_CELLS_SHOWN = 200_000


def describe(data: Dataset, lead: str) -> list[str]:
    schema = data.schema
    counts = [f"{name} ({count:,})" for name, count in data.counts.items()]
    classes = " and ".join(counts) if len(counts) == 2 else listing(counts)
    features = listing(schema.features, 12) if len(schema.features) <= 12 else listing(schema.features, 3)
    lines = [f"{lead}: {counted(len(data), 'row')}, features {features}; classes {classes}."]
    choices, (negative, positive) = list(data.notes), schema.sides
    if len(counts) > 2:
        pair = spelling.quoted(",".join(schema.classes[:2]))
        choices.append(
            f"Training {positive} against the rest ({negative}); "
            f"to change that, load with `--positive CLASS` or `--classes {pair}`."
        )
    elif len(counts) == 2 and (negative, positive) not in (("-1", "+1"), ("-1", "1")):
        choices.append(f"The positive class is {positive}.")
    return [*lines, " ".join(choices)] if choices else lines


def first_rows(screen: Screen, data: Dataset, most: int | None) -> list[str]:
    usual = 16 if len(data) <= 16 else 8
    shown = min(len(data), usual if most is None else most, _MOST_CELLS_SHOWN // data.x.shape[1])
    rows = [["row", *data.schema.features, data.schema.label]]
    for row in range(shown):
        values = (number(value, FULL_DIGITS) for value in data.x[row])
        rows.append([str(row + 1), *values, data.schema.classes[data.codes[row]]])
    lines = screen.table(rows, keep_last=1)
    if shown < len(data):
        lines.append(f"... and {counted(len(data) - shown, 'more row')}; `data N` shows N")
    return lines
