"""One step of a run, worked out as one would write it on a blackboard."""

import re
from collections.abc import Iterator

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.explain import Explanation, explain
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings
from perceptron_repl.view.text import Screen, total, vector, width
from perceptron_repl.wording import listing

_NARROW = 60  # columns, below which a line may be broken in two
_MOST_CLASSES_SCORED = 4
_ALWAYS_IN_FULL = 5  # terms, as in most homework
# Where a long line is broken, best first: after a clause, before a result, before a term, between words.
_BREAKS = r"(?<=[.:;]) |(?<=,) (?=and$|sum|[^(),]* = )", r"(?<=[^a-z]) (?== )", r" (?=[-+] )", " "


def workings(screen: Screen, run: Run, lead: str = "Step") -> list[str]:
    """The arithmetic of the step that the run stands at, with as many terms as fit."""
    screen, step = screen._replace(wraps=True), explain(run)
    if step is None:
        return screen.wrap(f"{lead} 0, the start: no row has been visited yet.")
    update = f", update {step.update:,}" if step.updated else ""
    title = screen.paint(f"{lead} {step.step:,}{update}", bold=True)
    names = [screen.shorten(name, 16) for name in step.before.schema.answers]
    room = screen.width * (1 if screen.width >= _NARROW else 2)
    terms = len(step.inputs)
    for most in range(8, max(terms - 1, 1) if terms <= _ALWAYS_IN_FULL else 1, -1):
        first, *rest = _Writer(step, run.settings, names, most).lines()
        if max(map(width, rest)) + 2 <= room:
            break
    indented = screen._replace(width=screen.width - 2)
    return [
        *_broken(screen, f"{title}: {first}"),
        *(f"  {part}" for line in rest for part in _broken(indented, line)),
    ]


def _broken(screen: Screen, line: str, breaks: tuple[str, ...] = _BREAKS) -> list[str]:
    if width(line) <= screen.width or not breaks:
        return [line]
    parts = screen.fill(re.split(breaks[0], line), " ")
    return [each for part in parts for each in _broken(screen, part, breaks[1:])]


class _Writer:
    def __init__(self, step: Explanation, settings: Settings, names: list[str], most: int) -> None:
        self.step, self.settings, self.names, self.most = step, settings, names, most
        self.fractions, self.is_two_sided = step.before.in_fractions, len(step.factors) == 1

    def number(self, value: float) -> str:
        return number(value, fractions=self.fractions)

    def vector(self, values: Floats) -> str:
        return vector(values, self.most, 6 if len(values) <= 2 else 4, self.fractions)

    def lines(self) -> Iterator[str]:
        step = self.step
        if step.summed:
            yield from self._batch()
            return
        y, name = 2 * step.label - 1, self.names[step.label]
        label = f"class {name}"
        if self.is_two_sided:
            label = f"y = {y:+}" + ("" if name == f"{y:+}" else f" ({name})")
        point = self.vector(step.point) + " scaled" * self.settings.scale
        yield f"row {step.row + 1} is x = {point}, {label}."
        yield from self._scores()
        if not step.mistake:
            yield f"{self._reading()}: no update."
        elif not step.updated:
            yield f"{self._reading()}. The batch rule adds it when the epoch ends."
        elif self.is_two_sided:
            yield f"{self._reading()}. So {self._bias(0, y)}, and"
            yield self._weights(0, y)
        else:
            yield f"{self._reading()}. So {name} gains the row, and {self.names[step.rival]} loses it."
            for own, sign in ((step.label, 1), (step.rival, -1)):
                yield f"{self.names[own]}: {self._weights(own, sign)}, {self._bias(own, sign)}"

    def _scores(self) -> Iterator[str]:
        step = self.step
        if self.is_two_sided:
            yield f"score = {'sum of alpha*y*K + b = ' * step.is_dual}{self._sum(0)}"
            return
        is_few = len(self.names) <= _MOST_CLASSES_SCORED
        for own in range(len(self.names)) if is_few else (step.label, step.rival):
            role = "" if is_few or own == step.label else ", the best rival,"
            yield f"score of {self.names[own]}{role} = {self._sum(own)}"

    def _sum(self, own: int) -> str:
        *factors, bias = self.step.factors[own]
        terms = [
            (
                factor,
                f"*({self.number(value)})"
                if value < 0 or "/" in self.number(value)
                else f"*{self.number(value)}",
            )
            for factor, value in zip(factors[: self.most], self.step.inputs, strict=False)
        ]
        if len(factors) > self.most:
            terms[-1] = terms[-1][0], terms[-1][1] + " + ..."
        return (
            f"{total([*terms, (bias, '')], fractions=self.fractions)} = {self.number(self.step.scores[own])}"
        )

    def _reading(self) -> str:
        """The true reason for the update, or for none."""
        step, margin = self.step, self.settings.margin
        is_right = step.predicted == step.label
        predicted = f"{2 * step.predicted - 1:+}" if self.is_two_sided else self.names[step.predicted]
        if margin and step.lead >= 0:
            lead = "y*score" if self.is_two_sided else f"The lead over {self.names[step.rival]}"
            place = "is within" if step.mistake else "is beyond"
            return f"{lead} = {self.number(step.lead)} {place} the margin of {self.number(margin)}"
        if step.lead == 0 and self.settings.tie == "mistake":
            tie = "A score of 0" if self.is_two_sided else f"A tie with {self.names[step.rival]}"
            return f"{tie} counts as a mistake"
        subject = "That" if step.lead else "0" if self.is_two_sided else "The tie"
        return f"{subject} predicts {predicted}, which is {'right' if is_right else 'wrong'}"

    def _change(self, name: str, old: float, change: float, new: float) -> str:
        moved = total([(old, ""), (change, "")], fractions=self.fractions)
        return f"{name} = {moved} = {self.number(new)}"

    def _bias(self, own: int, rows: float) -> str:
        old, new = self.step.old[own, -1], self.step.new[own, -1]
        if self.settings.bias == "fixed":
            return f"b stays {self.number(old)}"
        return self._change("b", old, rows * self.settings.rate, new)

    def _weights(self, own: int, sign: int) -> str:
        step = self.step
        old, new = step.old[own, :-1], step.new[own, :-1]
        if step.is_dual:
            change = self.settings.rate * (1 if self.is_two_sided else sign)
            return self._change(f"alpha{step.row + 1}", old[step.row], change, new[step.row])
        return self._moved(own, "+" if sign > 0 else "-", step.point)

    def _moved(self, own: int, sign: str, by: Floats) -> str:
        old, new = self.step.old[own, :-1], self.step.new[own, :-1]
        added = f"{sign} {self.number(self.settings.rate)}*{self.vector(by)}"
        return f"{'alpha' if self.step.is_dual else 'w'} = {self.vector(old)} {added} = {self.vector(new)}"

    def _batch(self) -> Iterator[str]:
        step, shown = self.step, self.step.summed[: self.most]
        rows = f"{'row' if len(step.rows) == 1 else 'rows'} {listing((row + 1 for row in step.rows), 12)}"
        yield f"epoch {step.epoch:,} ends. Its mistakes were on {rows}."
        leads = ", ".join(self.number(lead) for _, _, lead in shown) + ", ..." * (len(step.rows) > len(shown))
        yield f"{'y*score' if self.is_two_sided else 'The lead'} there was {leads}."
        sums = (step.new - step.old) / self.settings.rate
        if self.is_two_sided and not step.is_dual:
            parts = [f"{'+' if label else '-'} {self.vector(point)}" for point, label, _ in shown]
            parts += ["+ ..."] * (len(step.rows) > len(shown))
            yield f"sum of y*x = {' '.join(parts).removeprefix('+ ')} = {self.vector(sums[0, :-1])}"
        for own in range(min(len(sums), _MOST_CLASSES_SCORED)):
            owner = "" if self.is_two_sided else f"{self.names[own]}: "
            yield f"{owner}{self._moved(own, '+', sums[own, :-1])}, {self._bias(own, sums[own, -1])}"
