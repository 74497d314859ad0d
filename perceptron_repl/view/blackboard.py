"""One step of a run, worked out as one would write it on a blackboard."""

import re
from collections.abc import Iterator

import numpy as np

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import Ratio, number
from perceptron_repl.data.strings import printable
from perceptron_repl.data.text import Text, split_words
from perceptron_repl.learn.explain import Explanation, explain
from perceptron_repl.learn.run import Run
from perceptron_repl.view.log import short_name
from perceptron_repl.view.text import Screen, total, vector, width
from perceptron_repl.view.verdicts import is_one_vs_rest
from perceptron_repl.wording import counted, listing

_NARROW = 60  # columns, below which a line may be broken in two
_MOST_CLASSES, _MOST_WORDS = 4, 12  # that are worked out
_ALWAYS_IN_FULL = 5  # terms, as in most homework
# Where a long line is broken, best first: after a clause, before a result, before a term, between words.
_BREAKS = (
    r"(?<=[.:;]) |(?<=,) (?=and$|sum|[^(),]* = )",
    r"(?:(?<=[^a-z])|(?<=\+ b)) (?== )",
    r" (?=[-+] )",
    " ",
)


def workings(screen: Screen, run: Run, lead: str = "Step") -> list[str]:
    """Write the arithmetic of the step that the run stands at, with as many terms as fit."""
    screen, step = screen._replace(wraps=True), explain(run)
    if step is None:
        return screen.wrap(f"{lead} 0, the start: no row has been visited yet.")
    update = f", update {step.update:,}" if step.updated else ""
    title = screen.paint(f"{lead} {step.step:,}{update}", bold=True)
    if not run.data.schema.encoder.is_drawable and not step.is_dual:
        first, *rest = _WordWriter(screen, run, step, _MOST_WORDS).lines()
    else:
        room, terms = screen.width * (1 if screen.width >= _NARROW else 2), len(step.inputs)
        for most in range(8, max(terms - 1, 1) if terms <= _ALWAYS_IN_FULL else 1, -1):
            first, *rest = _Writer(screen, run, step, most).lines()
            if max(map(width, rest)) + 2 <= room:
                break
    indented = screen._replace(width=screen.width - 2)
    return [
        *_broken(screen, f"{title}: {first}"),
        *(f"  {part}" for line in rest for part in _broken(indented, line)),
    ]


def _broken(screen: Screen, line: str, breaks: tuple[str, ...] = _BREAKS) -> list[str]:
    """Break a line that is too long, at the first kind of place that is enough."""
    if width(line) <= screen.width or not breaks:
        return [line]
    parts = screen.fill(re.split(breaks[0], line), " ")
    return [each for part in parts for each in _broken(screen, part, breaks[1:])]


class _Writer:
    """It writes a step's lines, with at most `most` terms of each vector."""

    def __init__(self, screen: Screen, run: Run, step: Explanation, most: int) -> None:
        self.screen, self.run, self.step, self.most = screen, run, step, most
        self.settings, self.fractions = run.settings, step.before.in_fractions
        self.names = [screen.shorten(name, 16) for name in step.before.schema.answers]
        self.is_two_sided, self.is_one_vs_rest = len(step.factors) == 1, is_one_vs_rest(step.before)
        # The vectors that take the row, the one that gains it first.
        self.changed = sorted(np.flatnonzero(step.signs).tolist(), key=lambda own: -step.signs[own])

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
        yield f"row {step.row + 1} is {self._row()}, {label}."
        yield from self._falling_rate() if step.updated else ()
        yield from self._scores()
        if not step.mistake:
            yield f"{self._reason()}: no update."
        elif not step.updated:
            yield f"{self._reason()}. The batch rule adds it when the epoch ends."
        else:
            yield from self._update()

    def _row(self) -> str:
        row, data = self.step.row, self.run.data
        if not data.schema.encoder.is_drawable:
            cells = zip(data.schema.encoder.features, data.cells(np.array([row])), strict=True)
            shown = (f'"{cell}"' if isinstance(kind, Text) else kind.show(cell) for kind, (cell,) in cells)
            return self.screen.shorten(printable(", ".join(shown)), 48)
        is_clipped = (self.run.form.data.rows.dense[row] != data.rows.dense[row]).any()
        how = " and ".join(["clipped"] * int(is_clipped) + ["scaled"] * self.settings.scale)
        return f"x = {self.vector(self.step.point)} {how}".rstrip()

    def _scores(self) -> Iterator[str]:
        step = self.step
        if self.is_two_sided:
            yield f"score = {self._formula()}{self._sum(0)}"
        elif len(self.names) <= _MOST_CLASSES:
            yield from (f"score of {name} = {self._sum(own)}" for own, name in enumerate(self.names))
        else:
            rival = [] if self.is_one_vs_rest else [step.rival]
            for own in list(dict.fromkeys([step.label, *rival, *self.changed]))[:_MOST_CLASSES]:
                yield f"score of {self.names[own]}{', the best rival,' * (own in rival)} = {self._sum(own)}"

    def _formula(self) -> str:
        return "sum of alpha*y*K + b = " * self.step.is_dual

    def _times(self, value: float) -> str:
        text = self.number(value)
        return f"*({text})" if value < 0 or "/" in text else f"*{text}"

    def _sum(self, own: int) -> str:
        step, (*factors, bias) = self.step, self.step.factors[own]
        terms = list(zip(factors[: self.most], map(self._times, step.inputs), strict=False))
        if len(factors) > self.most:
            terms[-1] = terms[-1][0], terms[-1][1] + " + ..."
        if step.of_leaves is not None:
            terms.append((step.of_leaves[own], " (leaves)"))
        return f"{total([*terms, (bias, '')], fractions=self.fractions)} = {self.number(step.scores[own])}"

    def _reason(self) -> str:
        """Say why the row is a mistake, or is none."""
        step, margin = self.step, self.settings.margin
        if self.is_one_vs_rest:
            fault = f"is within the margin of {self.number(margin)}" if margin else "is a mistake"
            sides = f"With y = +1 for {self.names[step.label]} and -1 for the rest"
            return (
                f"{sides}, {'y*score' if margin else 'it'} {fault} for {self._named(self.changed) or 'none'}"
            )
        if margin and step.lead >= 0:
            lead = "y*score" if self.is_two_sided else f"The lead over {self.names[step.rival]}"
            place = "is within" if step.mistake else "is beyond"
            return f"{lead} = {self.number(step.lead)} {place} the margin of {self.number(margin)}"
        if step.lead == 0 and self.settings.tie == "mistake":
            tie = "A score of 0" if self.is_two_sided else f"A tie with {self.names[step.rival]}"
            return f"{tie} counts as a mistake"
        subject = "That" if step.lead else "0" if self.is_two_sided else "The tie"
        predicted = f"{2 * step.predicted - 1:+}" if self.is_two_sided else self.names[step.predicted]
        return (
            f"{subject} predicts {predicted}, which is {'right' if step.predicted == step.label else 'wrong'}"
        )

    def _named(self, owners: list[int]) -> str:
        names = [self.names[own] for own in owners]
        return " and ".join(names) if len(names) == 2 else listing(names, _MOST_CLASSES)

    def _falling_rate(self) -> Iterator[str]:
        step, decay = self.step, self.settings.decay
        if decay:
            finished = (step.epoch if decay == "epoch" else step.update) - 1
            first = number(self.settings.rate, fractions=isinstance(self.settings.rate, Ratio))
            rate = f"{f'({first})' if '/' in first else first}/(1 + {finished}) = {self.number(step.rate)}"
            yield f"rate = {rate}, after {counted(finished, decay)}"

    def _update(self) -> Iterator[str]:
        step = self.step
        if self.is_two_sided:
            yield f"{self._reason()}. So {self._bias(0, step.signs[0])}, and"
            yield self._weights(0)
        else:
            yield f"{self._reason()}.{self._who_moves()}"
            for own in self.changed[:_MOST_CLASSES]:
                yield f"{self.names[own]}: {self._weights(own)}, {self._bias(own, step.signs[own])}"
            if others := self.changed[_MOST_CLASSES:]:
                yield f"Likewise {self._named(others)}."
        if step.of_leaves is not None:
            rows = self.run.form.rows
            move = f"{self.number(step.rate)}*{self.number(rows.leaf_value)}"
            yield f"The weights of its {rows.leaves.shape[1]} leaves move likewise, by {move}."

    def _who_moves(self) -> str:
        if self.is_one_vs_rest:
            return ""
        winner, *losers = self.changed
        lose = "loses it" if len(losers) == 1 else "lose it"
        return f" So {self.names[winner]} gains the row, and {self._named(losers)} {lose}."

    def _change(self, name: str, old: float, change: float, new: float) -> str:
        moved = total([(old, ""), (change, "")], fractions=self.fractions)
        return f"{name} = {moved} = {self.number(new)}"

    def _bias(self, own: int, rows: float) -> str:
        old, new = self.step.old[own, -1], self.step.new[own, -1]
        if self.settings.bias == "fixed":
            return f"b stays {self.number(old)}"
        return self._change("b", old, rows * self.step.rate, new)

    def _weights(self, own: int) -> str:
        step, sign = self.step, self.step.signs[own]
        if step.is_dual:
            change = step.rate * (1 if self.is_two_sided else sign)
            return self._change(
                f"alpha{step.row + 1}", step.old[own, step.row], change, step.new[own, step.row]
            )
        return self._moved(own, sign, step.point)

    def _moved(self, own: int, sign: int, by: Floats) -> str:
        old, new = self.step.old[own, :-1], self.step.new[own, :-1]
        added = f"{'+' if sign > 0 else '-'} {self.number(self.step.rate)}*{self.vector(by)}"
        return f"{'alpha' if self.step.is_dual else 'w'} = {self.vector(old)} {added} = {self.vector(new)}"

    def _batch(self) -> Iterator[str]:
        step, shown = self.step, self.step.summed[: self.most]
        rows = f"{'row' if len(step.rows) == 1 else 'rows'} {listing((row + 1 for row in step.rows), 12)}"
        yield f"epoch {step.epoch:,} ends. Its mistakes were on {rows}."
        is_cut = len(step.rows) > len(shown)
        if not self.is_one_vs_rest:  # where a lead decides nothing
            leads = ", ".join(self.number(lead) for _, _, lead in shown) + ", ..." * is_cut
            yield f"{'y*score' if self.is_two_sided else 'The lead'} there was {leads}."
        yield from self._falling_rate()
        sums = (step.new - step.old) / step.rate
        if self.is_two_sided and not step.is_dual and step.before.schema.encoder.is_drawable:
            parts = [f"{'+' if label else '-'} {self.vector(point)}" for point, label, _ in shown]
            added = " ".join(parts).removeprefix("+ ") + " + ..." * is_cut
            yield f"sum of y*x = {added} = {self.vector(sums[0, :-1])}"
        for own in range(min(len(sums), _MOST_CLASSES)):
            owner = "" if self.is_two_sided else f"{self.names[own]}: "
            yield f"{owner}{self._moved(own, 1, sums[own, :-1])}, {self._bias(own, sums[own, -1])}"
        if step.of_leaves is not None:
            yield "The weights of their leaves move likewise."


class _WordWriter(_Writer):
    """Of text and sparse data, it names each weight that takes part, in the order of the row's words."""

    def __init__(self, screen: Screen, run: Run, step: Explanation, most: int) -> None:
        encoder = step.before.schema.encoder
        words = [short_name(encoder, term) for term in step.terms.tolist()]
        said = split_words([" ".join(str(column[0]) for column in run.data.cells(np.array([step.row])))])[0]
        places = {word: place for place, word in reversed(list(enumerate(said)))}
        order = np.argsort([places.get(word, len(said)) for word in words], kind="stable")
        columns = np.append(order, -1)
        vectors = {name: getattr(step, name)[:, columns] for name in ("factors", "old", "new")}
        super().__init__(
            screen, run, step._replace(point=step.point[order], inputs=step.inputs[order], **vectors), most
        )
        self.weights = [f"w[{screen.shorten(words[place], 24)}]" for place in order[:most]]
        self.more = max(len(words) - most, 0)

    def _times(self, value: float) -> str:
        return "" if value == 1 else super()._times(value)

    def _formula(self) -> str:
        terms = [
            name + self._times(value) for name, value in zip(self.weights, self.step.inputs, strict=False)
        ]
        leaves = ["leaves"] * (self.step.of_leaves is not None)
        return " + ".join([*terms, *["..."] * bool(self.more), *leaves, "b"]) + " = "

    def _moved(self, own: int, sign: int, by: Floats) -> str:
        step = self.step
        moves = map(self._change, self.weights, step.old[own], sign * step.rate * by, step.new[own])
        return (
            ", ".join([*moves, *[f"and {self.more:,} more"] * bool(self.more)]) or "it has no word to change"
        )
