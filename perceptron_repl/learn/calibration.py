"""Probabilities from scores, fitted to rows that were left out of training.

They are the softmax of the scores times a slope. With no offset, the predicted class is always the likeliest.
"""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints


class Calibration(NamedTuple):
    slopes: tuple[
        float, float
    ]  # of two classes, for negative and for positive scores; of many, the same twice
    floor: float  # this share of every answer is spread evenly over the classes, so that none is ever sure
    accuracy: float | None = None  # on the rows that it was fitted to

    def probabilities(self, scores: Floats) -> Floats:
        slope = np.where(scores[:, -1:] > 0, self.slopes[1], self.slopes[0])
        return np.asarray((1 - self.floor) * _softmax(slope * scores) + self.floor / scores.shape[1])


def calibrate(scores: Floats, labels: Ints, weights: Floats) -> Calibration:
    """Fit the slopes that make these rows' true classes likeliest. Each row counts by its weight."""
    floor, spans = 1 / (len(labels) + 1), np.ptp(scores.T.copy(), axis=0)
    # One wild cell can give a score so large that, if it is wrong, no slope but 0 would fit.
    widest = 2 * np.sort(spans)[len(spans) * 19 // 20 - 1] or 1.0
    scores = scores * (widest / np.maximum(spans, widest))[:, None]
    both = _slope(scores, labels, weights)
    if scores.shape[1] > 2:
        return Calibration((both, both), floor)
    # Each side's own slope is drawn towards the shared one, the more so the fewer rows it has.
    sides = [scores[:, 1] <= 0, scores[:, 1] > 0]
    slopes = [_slope(scores[side], labels[side], weights[side]) if side.any() else both for side in sides]
    trusts = [np.count_nonzero(side) / (np.count_nonzero(side) + 200) for side in sides]
    negative, positive = (both + trust * (slope - both) for slope, trust in zip(slopes, trusts, strict=True))
    return Calibration((float(negative), float(positive)), floor)


def _softmax(logits: Floats) -> Floats:
    by_class = np.ascontiguousarray(logits.T)  # NumPy is slow along short rows
    powers = np.exp((by_class - by_class.max(axis=0)).clip(-700))
    return np.asarray(powers / powers.sum(axis=0)).T


def _slope(scores: Floats, labels: Ints, weights: Floats) -> float:
    """Return the slope with the least log loss, by Newton's method.

    As in Platt's method, one row's worth of doubt is added, so that the slope is finite when no row is wrong.
    """
    size, doubt = float(np.abs(scores).mean()) or 1.0, 1 / (len(labels) + 1)
    scores = scores / size
    wanted = (1 - doubt) * scores[np.arange(len(labels)), labels] + doubt * scores.mean(axis=1)
    slope = 0.0
    for _ in range(50):
        chances = _softmax(slope * scores)
        means = np.einsum("ij,ij->i", chances, scores)
        curvature = np.sum(weights * (np.einsum("ij,ij,ij->i", chances, scores, scores) - means**2))
        change = np.sum(weights * (wanted - means)) / curvature if curvature > 1e-12 else 0.0
        slope = max(slope + change, slope / 2, 1e-6)
        if abs(change) < 1e-4 * slope or slope == 1e-6:
            break
    return float(slope) / size
