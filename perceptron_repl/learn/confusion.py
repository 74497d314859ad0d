"""Predictions counted against the truth."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.model import Model


class Confusion(NamedTuple):
    answers: tuple[str, ...]
    counts: Ints  # by true class, and then by predicted class

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def wrong(self) -> int:
        return self.rows - int(self.counts.trace())

    @property
    def accuracy(self) -> float:
        return (self.rows - self.wrong) / self.rows

    @property
    def commonest(self) -> str:
        return self.answers[int(self.counts.sum(axis=1).argmax())]

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest class."""
        return int(self.counts.sum(axis=1).max()) / self.rows

    @property
    def recall(self) -> dict[str, float]:
        """For each class that has rows, the share of them that is found."""
        found = zip(
            self.answers, self.counts.diagonal().tolist(), self.counts.sum(axis=1).tolist(), strict=True
        )
        return {name: right / rows for name, right, rows in found if rows}

    def plus(self, other: "Confusion") -> "Confusion":
        return self._replace(counts=self.counts + other.counts)


def confusion(model: Model, data: Dataset) -> Confusion:
    answers = model.schema.answers
    pairs = data.targets.astype(np.intp) * len(answers) + model.predict(data.x)
    return Confusion(answers, np.bincount(pairs, minlength=len(answers) ** 2).reshape(len(answers), -1))
