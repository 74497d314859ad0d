"""The two lines under the plot, which say what its picture shows: a mistake, or its correction."""

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.explain import Explanation
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
from perceptron_repl.view.equation import weights_line
from perceptron_repl.view.plot.palette import MAGENTA, PAPER, RED, Colour, painted
from perceptron_repl.view.text import Screen, total, vector, width
from perceptron_repl.wording import counted, listing

WIDE = 76  # columns, from which a caption is not wrapped
WELCOME = [
    "Click to add a row. A right click adds one of the other class.",
    "Or move the cursor with w a s d, press Enter to add, and c to change class.",
]
_DIGITS = 4
_MOST_TERMS = 3  # that are written out


def _weights(screen: Screen, model: Model) -> str:
    """Return the weights in one line, as more would move the plot."""
    return screen.shorten("  ".join(weights_line(screen, model)), screen.width)


def standing_still(screen: Screen, run: Run) -> list[str]:
    """Return the caption where there is no update to show."""
    where = (
        f"Step {run.state.step:,} made no update."
        if run.state.step
        else "No update yet. Training starts from these weights:"
    )
    return [where, _weights(screen, run.model_at(run.state))]


class Caption:
    """The words for the two beats of one update."""

    def __init__(self, screen: Screen, run: Run, step: Explanation) -> None:
        self._screen, self._run, self._step = screen, run, step
        self._names = [screen.shorten(name, 12) for name in run.data.schema.answers]
        self._own, self._rival = self._names[step.label], self._names[step.rival]
        self._row, self._is_two_sided = f"row {step.row + 1:,}", len(self._names) == 2
        self._encoded = run.data.rows.take(slice(step.row, step.row + 1))

    def mistake(self) -> list[str]:
        step = self._step
        if self._run.settings.batch:
            rows = listing((row + 1 for row in step.rows), 8)
            headline = f"Epoch {step.epoch:,} finds {counted(len(step.rows), 'mistake')}: row {rows}."
            return [self._titled("Mistake", RED, headline), "The batch rule adds them up as one update."]
        headline = f"{self._row.capitalize()} is class {self._own}, but {self._fault()}."
        scores = self._scores(step.before.class_scores(self._encoded)[0])
        if self._is_two_sided and not step.is_dual and len(step.inputs) <= _MOST_TERMS:
            scores = self._if_room(f"x = {self._vector(step.point)}, so score = {self._sum()}", scores)
        return [self._titled("Mistake", RED, headline), scores]

    def correction(self) -> list[str]:
        step, data = self._step, self._run.data
        verdict = step.after.judge(data.subset(np.array(step.rows)))
        if self._run.settings.batch:
            mended = verdict.rows - verdict.mistakes
            headline = f"Add up {counted(verdict.rows, 'mistake')}. That puts {mended:,} right."
            detail = _weights(self._screen, step.after)
        else:
            result = (
                "now right" if verdict.separated else "still wrong" if verdict.wrong else "still a mistake"
            )
            headline = f"{self._remedy()}. It is {result}."
            detail = "Now " + self._scores(step.after.class_scores(self._encoded)[0])
            if self._is_two_sided and (step.is_dual or len(step.inputs) <= _MOST_TERMS):
                detail = self._if_room(f"{self._change()}. {detail}", self._change(), detail)
        return [self._titled(f"Update {step.update:,}", MAGENTA, headline), detail]

    def _titled(self, title: str, colour: Colour, text: str) -> str:
        screen = self._screen
        title = painted(screen, f" {title} ", PAPER, colour) if screen.colour else f"{title}:"
        text = screen.shorten(text, screen.width - width(title) - 1) if screen.width >= WIDE else text
        return f"{title} {screen.paint(text, bold=True)}"

    def _if_room(self, *choices: str) -> str:
        return next((text for text in choices if width(text) < self._screen.width), choices[-1])

    def _number(self, value: float) -> str:
        return number(value, _DIGITS, self._step.before.in_fractions)

    def _vector(self, values: Floats) -> str:
        return vector(values, _MOST_TERMS, _DIGITS, self._step.before.in_fractions)

    def _fault(self) -> str:
        step, settings = self._step, self._run.settings
        if settings.multiclass == "one-vs-rest" and step.predicted == step.label and not self._is_two_sided:
            return "a class's own score has the wrong sign"
        if settings.margin and step.lead > 0:
            return f"it lies within the margin of {self._number(settings.margin)}"
        if step.lead == 0 and (settings.margin or settings.tie == "mistake"):
            return "a score of 0 counts as a mistake" if self._is_two_sided else f"it ties with {self._rival}"
        return f"it is predicted {self._names[step.predicted]}"

    def _remedy(self) -> str:
        if not self._is_two_sided:
            losers = [name for name, sign in zip(self._names, self._step.signs, strict=True) if sign < 0]
            losing = f"{losers[0]} loses" if len(losers) == 1 else f"{len(losers)} classes lose"
            if self._step.signs[self._step.label] == 0:
                return f"{losing} {self._row}"
            return f"{self._own} gains {self._row}" + f", {losing} it" * bool(losers)
        if self._step.is_dual:
            return f"Give {self._row} more weight, which moves the boundary"
        moved = f"Add {self._row} to w" if self._step.label else f"Subtract {self._row} from w"
        return f"{moved}, which moves the line"

    def _scores(self, scores: Floats) -> str:
        if self._is_two_sided:
            return f"score = {self._number(scores[1])}"
        own, rival = (self._number(scores[place]) for place in (self._step.label, self._step.rival))
        return f"score of {self._own} = {own}, score of {self._rival} = {rival}"

    def _sum(self) -> str:
        step = self._step
        inputs = [
            f"*({self._number(value)})" if value < 0 else f"*{self._number(value)}" for value in step.inputs
        ]
        terms = total(zip(step.factors[0], [*inputs, ""], strict=True), _DIGITS, step.before.in_fractions)
        return f"{terms} = {self._number(step.scores[0])}"

    def _change(self) -> str:
        step = self._step
        (*_, bias), old, new = step.new[0], step.old[0, :-1], step.new[0, :-1]
        if step.is_dual:
            return f"Its alpha goes from {self._number(old[step.row])} to {self._number(new[step.row])}"
        update = f"{'+' if step.label else '-'} {self._number(step.rate)}*{self._vector(step.point)}"
        return f"w = {self._vector(old)} {update} = {self._vector(new)}, b = {self._number(bias)}"
