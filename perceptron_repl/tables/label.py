"""Which column is the label. Where two could be, the user is asked."""

import re

from perceptron_repl.data import classes
from perceptron_repl.data.limits import MAX_CLASSES
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.column import CATEGORY
from perceptron_repl.tables.features import FEW_ROWS, FEW_VALUES, is_date_column, is_id_head
from perceptron_repl.tables.options import AmbiguousInput
from perceptron_repl.tables.table import Table
from perceptron_repl.wording import listing

LABEL_HEADS = ("label", "class", "target")
_LAST_HEADS = ("class", "y", "outcome", "output", "out", "result")
_VERY_WIDE = 100  # among so many unnamed columns, as of pixels, a label is at one end
# These only put the lines of a question in order.
_TELLING_WORDS = (
    r"(?i)label|target|\bclass$|surviv|default|churn|attrit|exited|fraud|fail|fault|defect|diagnos|species|spam"
    r"|disease|death|died|approv|admit|accept|purchas|click|convert|respon|subscrib|\boutcome|\bresult|^left$"
)
_HINTING_WORDS = r"(?i)type|status|kind|categor|group|grade|quality|income|risk|^(is|has)[\W_]"


def find_label(table: Table, free: list[int]) -> int:
    """`free` are the columns that no option has given another role."""
    if not free:
        raise PerceptronError("No column is left for the label. Name one with --label.")
    last = next((column for column in reversed(free) if table[column].filled), free[-1])
    is_careful = table.header is not None and len(table) >= FEW_ROWS  # else too little tells rivals apart
    likely = _headed(table, free, last, is_careful) or _by_values(table, free, last, is_careful)
    if len(likely) != 1:
        raise _question(table, likely, last)
    return likely[0]


def _by_values(table: Table, free: list[int], last: int, is_careful: bool) -> list[int]:
    """The columns that could be the label, where no heading says."""
    if not table.header and len(free) > _VERY_WIDE:
        ends = [
            column for column in (free[0], last) if _may_be_label(table, column) and _recurs(table, column)
        ]
        free, last = (ends, ends[-1]) if ends else (free, last)
    is_last = _has_classes(table, last) and table.share_filled(last) >= 2 / 3
    is_class_elsewhere = any(table.keys[column] == "class" for column in free)
    is_rivalled = is_careful and (is_class_elsewhere or bool(_rivals(table, free, last)))
    if (is_last and not is_rivalled) or _heads_last(table, last, free):
        return [last]
    others = [column for column in free if column != last and _may_be_label(table, column)]
    # A last column of one class is a label too, unless that is plainly another: text, or the first.
    has_plain_label = any(column == free[0] or table[column].is_text for column in others)
    is_one_class = _is_one_side(table, last) and not has_plain_label
    return others + [last] * (is_last or is_one_class or _may_be_label(table, last))


def _headed(table: Table, free: list[int], last: int, is_careful: bool) -> list[int]:
    """The columns that a heading, or the file's format, makes the label."""
    headed = [column for column in free if table.keys[column] in LABEL_HEADS]
    if table.label in free:
        return list({table.label, *(column for column in headed if table[column].declared == CATEGORY)})
    if not is_careful:
        return headed
    if sure := [column for column in headed if table.keys[column] != "class" or column == last]:
        return sure
    unrivalled = [column for column in headed if not _rivals(table, free, column)]
    return unrivalled + [last] * _heads_last(table, last, free)


def _heads_last(table: Table, last: int, free: list[int]) -> bool:
    """Beside a column x, and another that holds classes, a y of many numbers is more likely a coordinate."""
    column = table[last]
    if table.keys[last] not in _LAST_HEADS or not column.filled or not column.has_at_most(MAX_CLASSES):
        return False
    if column.is_text or column.distinct <= 2:
        return column.distinct == 1 or _has_classes(table, last)
    is_coordinate = table.keys[last - 1 : last + 1] == ["x", "y"] and any(
        _is_rival(table, other) for other in free if other < last - 1
    )
    return column.is_whole and column.distinct <= max(FEW_VALUES, len(table) // 5) and not is_coordinate


def _has_classes(table: Table, place: int) -> bool:
    """Two values, or text that recurs. Text that is different on nearly every row is a name or a remark."""
    column = table[place]
    if not column.is_text:
        is_two_and_damage = column.word_cells <= column.number_cells and len(column.number_tally[0]) == 2
        return column.distinct == 2 or is_two_and_damage
    count = column.distinct
    recurs = 1 < count < len(table) and (count <= FEW_VALUES or 2 * count < len(table))
    return (count == 2 or recurs) and not is_date_column(column)


def _may_be_label(table: Table, place: int) -> bool:
    column = table[place]
    most = max(FEW_VALUES, min(MAX_CLASSES, len(table) // 5)) if column.is_text else FEW_VALUES
    if not column.has_at_most(min(most, len(table) - 1)) or column.distinct < 2 or not column.is_whole:
        return False
    return (
        table.share_filled(place) > 0.5 and not is_id_head(table.heads[place]) and not is_date_column(column)
    )


def _recurs(table: Table, place: int) -> bool:
    """Not as in a pixel at the edge of a picture: nearly always 0, with a few other values once each."""
    is_lone = table[place].counts == 1
    return 2 * int(is_lone.sum()) < len(is_lone)


def _is_one_side(table: Table, place: int) -> bool:
    column = table[place]
    return column.has_at_most(1) and any(map(classes.sides_around, column.values))


def _is_rival(table: Table, place: int) -> bool:
    column = table[place]
    return column.has_at_most(FEW_VALUES if column.is_text else 2) and _may_be_label(table, place)


def _rivals(table: Table, free: list[int], label: int) -> list[int]:
    return [column for column in free if column != label and _is_rival(table, column)]


def _question(table: Table, likely: list[int], last: int) -> PerceptronError:
    if not likely:
        examples = listing((table[last].text(row)[:20] for row in range(min(len(table), 3))), 3)
        return PerceptronError(
            f"No column holds a few classes, as a label does. The last, {table.title(last)}, has "
            f"{table[last].distinct:,} distinct values ({examples}). Name the label with --label."
        )
    first = next((place for place in range(table.width) if not is_id_head(table.heads[place])), 0)
    first = first + 1 if first not in likely and table[first].distinct == len(table) else first

    def likelihood(place: int) -> float:
        head = table.heads[place]
        by_name = 4 if re.search(_TELLING_WORDS, head) else 1 if re.search(_HINTING_WORDS, head) else 0
        by_place = 2.4 if place == last else 2 if place == first else 0
        return by_name + by_place + (0.5 if table[place].distinct == 2 else 0.5 * table[place].is_text)

    best = sorted(likely, key=likelihood, reverse=True)[:3]
    kinds = [f"{table.title(place)} ({listing((v[:20] for v in table[place].values), 3)})" for place in best]
    others = " For another, give --label its name." if len(likely) > 3 else ""
    question = f"Which column is the label: {', '.join(kinds[:-1])} or {kinds[-1]}?{others}"
    if last not in likely:
        question += f" The last, {table.title(last)}, has {table[last].distinct:,} distinct values."
    return AmbiguousInput(question, [{"label": table.handle(place)} for place in best])
