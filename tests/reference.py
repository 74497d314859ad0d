"""A perceptron in exact fractions that shares no code with the product."""

from fractions import Fraction


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def degree_two(point):
    """Return features whose inner product is (x·z + 1)²."""
    ends = [*point, 1]
    return [a * b for a in ends for b in ends]


class Reference:
    """Classes count from 0. Of two, class 0 keeps weights of 0 and the other has the usual vector."""

    def __init__(
        self,
        points,
        labels,
        classes,
        rate,
        tie,
        start=None,
        margin=0,
        fixed=False,
        batch=False,
        multiclass="best",
        decay=None,
    ):
        self.rows = [[*point, 1] for point in points]
        self.labels, self.classes, self.rate, self.tie = labels, classes, rate, tie
        self.margin, self.fixed, self.batch = margin, fixed, batch
        self.multiclass, self.decay = multiclass if classes > 2 else "best", decay
        size, vectors = len(self.rows[0]), 1 if classes == 2 else classes
        start = start or [Fraction(0)] * (size * vectors)
        self.weights = [start[place : place + size] for place in range(0, len(start), size)]
        self.history, self.waiting, self.updates = [self.weights], [], 0

    def scores(self, row, weights=None):
        return [0] * (self.classes == 2) + [dot(each, self.rows[row]) for each in weights or self.weights]

    def best(self, scores, among):
        return max(reversed(among) if self.tie == "positive" else among, key=scores.__getitem__)

    def predict(self, row, weights=None):
        return self.best(self.scores(row, weights), range(self.classes))

    def rival(self, row, weights=None):
        others = [other for other in range(self.classes) if other != self.labels[row]]
        return self.best(self.scores(row, weights), others)

    def beats(self, scores, own, other):
        if self.margin or self.tie == "mistake":
            return scores[own] - scores[other] > self.margin
        return self.best(scores, sorted([own, other])) == own

    def moves(self, row, weights=None):
        """Map each class whose weights take the row to the sign with which they do."""
        own, scores = self.labels[row], self.scores(row, weights)
        if self.multiclass == "one-vs-rest":
            sides = [int(each == own) for each in range(self.classes)]
            return {
                each: 2 * side - 1
                for each, side in enumerate(sides)
                if not self.beats([0, scores[each]], side, 1 - side)
            }
        rivals = set(range(self.classes)) - {own} if self.multiclass == "all" else [self.rival(row, weights)]
        losers = {rival: -1 for rival in rivals if not self.beats(scores, own, rival)}
        return {own: 1, **losers} if losers else {}

    def errs(self, row, weights=None):
        return bool(self.moves(row, weights))

    def mistakes(self, weights=None):
        return [row for row in range(len(self.rows)) if self.errs(row, weights)]

    def visit(self, row):
        """Take a step, and say whether the weights were updated."""
        self.waiting += [(row, each, sign) for each, sign in self.moves(row).items()]
        finished = {None: 0, "epoch": (len(self.history) - 1) // len(self.rows), "update": self.updates}
        rate = self.rate / (1 + finished[self.decay])
        is_due = bool(self.waiting) and (not self.batch or len(self.history) % len(self.rows) == 0)
        if is_due:
            weights = [list(each) for each in [self.weights[0]] * (self.classes == 2) + self.weights]
            for mistaken, each, sign in self.waiting:
                for place, value in enumerate(self.rows[mistaken][: -1 if self.fixed else None]):
                    weights[each][place] += sign * rate * value
            self.weights, self.waiting, self.updates = weights[self.classes == 2 :], [], self.updates + 1
        self.history.append(self.weights)
        return is_due

    def kept(self, keep):
        if keep == "pocket":
            return min(self.history, key=lambda weights: len(self.mistakes(weights)))
        if keep == "average" and len(self.history) > 1:
            by_vector = zip(*self.history[1:], strict=True)
            return [[sum(values) / len(values) for values in zip(*each, strict=True)] for each in by_vector]
        return self.weights
