"""The errors that users can put right."""

from collections.abc import Sequence


class PerceptronError(ValueError):
    """Something the user can put right. The message names the cause and says what to do."""


class Question(PerceptronError):
    """Two readings fit. Each of `lines` settles it when typed; the likeliest comes first."""

    def __init__(self, question: str, lines: Sequence[str]) -> None:
        super().__init__("\n".join([question, *(f"  {line}" for line in lines)]))
        self.question, self.lines = question, tuple(lines)
