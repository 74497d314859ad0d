"""A perceptron in exact fractions that shares no code with the product."""

from fractions import Fraction


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def degree_two(point):
    """Features whose inner product is (x·z + 1)²."""
    ends = [*point, 1]
    return [a * b for a in ends for b in ends]


class Reference:
    """Classes count from 0. Of two, class 0 keeps weights of 0 and the other has the usual vector."""

    def __init__(self, points, labels, classes, rate, tie, start=None, margin=0, fixed=False, batch=False):
        self.rows = [[*point, 1] for point in points]
        self.labels, self.classes, self.rate, self.tie = labels, classes, rate, tie
        self.margin, self.fixed, self.batch = margin, fixed, batch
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

    def errs(self, row, weights=None):
        scores = self.scores(row, weights)
        if self.margin or self.tie == "mistake":
            return scores[self.labels[row]] - scores[self.rival(row, weights)] <= self.margin
        return self.predict(row, weights) != self.labels[row]

    def mistakes(self, weights=None):
        return [row for row in range(len(self.rows)) if self.errs(row, weights)]

    def visit(self, row):
        """Whether the weights were updated."""
        if self.errs(row):
            self.waiting.append((row, self.rival(row)))
        is_due = bool(self.waiting) and (not self.batch or len(self.history) % len(self.rows) == 0)
        if is_due:
            weights = [list(each) for each in [self.weights[0]] * (self.classes == 2) + self.weights]
            for mistaken, rival in self.waiting:
                for place, value in enumerate(self.rows[mistaken][: -1 if self.fixed else None]):
                    weights[self.labels[mistaken]][place] += self.rate * value
                    weights[rival][place] -= self.rate * value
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
