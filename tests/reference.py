"""A perceptron in exact fractions that shares no code with the product."""

from fractions import Fraction


def exact(value):
    return Fraction(str(value))


class Reference:
    def __init__(self, points, labels, rate, tie, start=None):
        self.rows = [[*map(exact, point), 1] for point in points]
        self.labels, self.rate, self.tie = labels, exact(rate), tie
        self.weights = [exact(value) for value in start or [0] * len(self.rows[0])]
        self.history = [self.weights]

    def score(self, row, weights=None):
        return sum(
            weight * value for weight, value in zip(weights or self.weights, self.rows[row], strict=True)
        )

    def predict(self, row, weights=None):
        score = self.score(row, weights)
        return 1 if score > 0 or (score == 0 and self.tie == "positive") else -1

    def errs(self, row, weights=None):
        if self.tie == "mistake":
            return self.labels[row] * self.score(row, weights) <= 0
        return self.predict(row, weights) != self.labels[row]

    def mistakes(self, weights=None):
        return [row for row in range(len(self.rows)) if self.errs(row, weights)]

    def visit(self, row):
        if self.errs(row):
            change = self.rate * self.labels[row]
            self.weights = [
                weight + change * x for weight, x in zip(self.weights, self.rows[row], strict=True)
            ]
        self.history.append(self.weights)

    def kept(self, keep):
        if keep == "pocket":
            return min(self.history, key=lambda weights: len(self.mistakes(weights)))
        if keep == "average" and len(self.history) > 1:
            return [sum(values) / len(values) for values in zip(*self.history[1:], strict=True)]
        return self.weights
