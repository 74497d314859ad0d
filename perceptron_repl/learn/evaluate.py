"""How good a model's answers are, counted against the truth."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.model import Model


class Evaluation(NamedTuple):
    answers: tuple[str, ...]
    counts: Ints  # the confusion table: by true class, and then by predicted class
    auc: float | None = None  # of two classes that both have rows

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
        """Return the accuracy of always answering the commonest class."""
        return int(self.counts.sum(axis=1).max()) / self.rows

    @property
    def recall(self) -> dict[str, float]:
        """Return, for each class that has rows, the share of them that is found."""
        return self._shares_right(self.counts.sum(axis=1))

    @property
    def precision(self) -> dict[str, float]:
        """Return, for each class that is ever predicted, the share of those predictions that is right."""
        return self._shares_right(self.counts.sum(axis=0))

    def _shares_right(self, totals: Ints) -> dict[str, float]:
        found = zip(self.answers, self.counts.diagonal().tolist(), totals.tolist(), strict=True)
        return {name: right / total for name, right, total in found if total}


def evaluate(model: Model, data: Dataset) -> Evaluation:
    prediction = model.answer(model.rows_of(data))
    return evaluation_of(model.schema.answers, data.targets, prediction.classes, prediction.scores)


def evaluation_of(answers: tuple[str, ...], truth: Ints, predicted: Ints, scores: Floats) -> Evaluation:
    counts = np.bincount(truth.astype(np.intp) * len(answers) + predicted, minlength=len(answers) ** 2)
    auc = _auc(scores[truth == 1, 1], scores[truth == 0, 1]) if len(answers) == 2 else None
    return Evaluation(answers, counts.reshape(len(answers), -1), auc)


def guessing(data: Dataset) -> Evaluation:
    """Evaluate always answering the commonest class."""
    sizes = np.bincount(data.targets, minlength=len(data.schema.answers))
    return Evaluation(data.schema.answers, np.outer(sizes, np.arange(len(sizes)) == sizes.argmax()))


def _auc(positives: Floats, negatives: Floats) -> float | None:
    """Return the chance that a positive row scores above a negative one, where a tie counts half."""
    if not len(positives) or not len(negatives):
        return None
    positives, negatives = np.sort(positives), np.sort(negatives)
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.mean() / 2 / len(negatives))
