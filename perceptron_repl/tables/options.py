"""What a user can say about a file, and asking for it where two readings fit."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from perceptron_repl.data.features import GAP_MARKS
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.notation import Notation

if TYPE_CHECKING:
    from perceptron_repl.data.dataset import Schema
    from perceptron_repl.tables.table import Table


class Options(NamedTuple):
    """The options of `load`, as they were typed."""

    label: str | None = None
    features: str | None = None
    ignore: str | None = None
    text: str | None = None
    categories: str | None = None
    spellings: str | None = None
    classes: str | None = None
    positive: str | None = None
    gaps: str = "fill"
    missing: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def notation(self, decimal: str = ".", usual_marks: frozenset[str] = GAP_MARKS) -> Notation:
        """Return the file's notation, in which what was typed wins over what the file suggests."""
        if self.missing is not None:
            usual_marks = frozenset({"", *(mark.strip().lower() for mark in self.missing.split(","))})
        return Notation(self.decimal or decimal, self.decimal is not None, usual_marks)


def listed(names: str | None) -> list[str]:
    return [] if names is None else list(map(str.strip, names.split(",")))


class Request(NamedTuple):
    """What a file is read for."""

    options: Options
    like: "Schema | None" = None  # for a second file: that of the model's own data
    keeps_text: bool = False  # to write the cells out again
    is_glance: bool = False  # at the first lines only
    # If given, a reader may hand a long table over in parts, to save memory, and return only the last.
    take_part: "Callable[[Table], None] | None" = None


class AmbiguousInput(PerceptronError):
    """Each of `answers` holds options that settle it, the likeliest first. `catalog` makes lines of them."""

    def __init__(self, question: str, answers: Sequence[Mapping[str, str]]) -> None:
        super().__init__(question)
        self.answers = answers
