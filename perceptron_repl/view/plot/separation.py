"""Laying data of many features out flat, so that its classes can be told apart.

The axes are made from the classes' scores. That keeps each row in the region of its predicted class,
for a curve as for a plane. Without a model, the scores say how near each class's mean is.
"""

from collections.abc import Callable

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.view.plot.axes import around, listing_axis
from perceptron_repl.view.plot.figure import Field, Places
from perceptron_repl.view.plot.projection import Projection, Scorer

_SAMPLE_CELLS = 200_000
_FAITHFUL = 0.9  # the share of rows that a view must show in their predicted class's region
_GOLDEN = 0.6180339887  # its multiples spread evenly between 0 and 1


class _Sample:
    """Enough rows to choose directions from, with their terms standardised."""

    def __init__(self, data: Dataset) -> None:
        self._encoder, self.classes = data.schema.encoder, len(data.schema.answers)
        wanted = max(_SAMPLE_CELLS // max(self._encoder.width, self.classes), 50, 5 * self.classes)
        # Not every nth row, which could miss a class where the classes take turns.
        rows = (
            (np.arange(wanted) * _GOLDEN % 1 * len(data)).astype(int) if len(data) > wanted else slice(None)
        )
        self.x, self.targets = data.x[rows], data.targets[rows]
        terms = self._encoder.encode(self.x).to_dense()
        self._centre, spread = terms.mean(axis=0), terms.std(axis=0)
        self._spread = np.where(spread > 1e-12 * np.abs(self._centre), spread, np.inf)
        self.terms = self.standardised(self.x)

    def standardised(self, points: Floats) -> Floats:
        return np.asarray((self._encoder.encode(points).to_dense() - self._centre) / self._spread)

    def class_means(self, values: Floats) -> Floats:
        members = self.targets == np.arange(self.classes)[:, None]
        return np.asarray(members @ values / np.maximum(members.sum(axis=1, keepdims=True), 1))


def apart(data: Dataset, scorer: Scorer | None, unit: str) -> Projection:
    """`unit` names the difference between two classes' scores."""
    sample = _Sample(data)
    if scorer is None:
        means = sample.class_means(sample.terms)
        means /= np.linalg.norm(means[1] - means[0]) or 1

        def nearness(points: Floats) -> Floats:
            return sample.standardised(points) @ means.T

        if sample.classes == 2:
            return _across_boundary(data, sample, nearness, "direction between the classes' means")
        return _discriminants(data, sample, nearness)[0]
    if sample.classes == 2:
        return _across_boundary(data, sample, scorer, unit)
    view, faithful = _discriminants(data, sample, scorer)
    return view if faithful >= _FAITHFUL else _bands(data, scorer)


def _placed(data: Dataset, place: Callable[[Floats], Places]) -> Places:
    places = np.empty((2, len(data)))
    width = data.schema.encoder.width + len(data.schema.answers)
    for piece in progress.each("Plotting", pieces(len(data), width, 1 << 18)):
        places[:, piece] = place(data.x[piece])
    return places[0], places[1]


def _only_for(scorer: Scorer, field: Field) -> Callable[[Scorer], Field | None]:
    return lambda other: field if other is scorer else None


def _most_spread(terms: Floats) -> Floats:
    direction: Floats = terms[np.abs(terms).sum(axis=1).argmax()]
    if np.abs(direction).max() < 1e-9:
        return np.zeros_like(direction)
    for _ in range(30):  # power iteration
        direction = terms @ direction @ terms
        direction /= np.linalg.norm(direction)
    return direction if direction[np.abs(direction).argmax()] > 0 else -direction


def _across_boundary(data: Dataset, sample: _Sample, scorer: Scorer, unit: str) -> Projection:
    def lead(points: Floats) -> Floats:
        scores = scorer(points)
        return (scores[:, 1] - scores[:, 0]).clip(-1e300, 1e300)

    leads = lead(sample.x)
    size, middle = np.abs(leads).max() or 1, leads.mean()
    centred = (leads - middle) / size
    explained = centred @ sample.terms / (centred @ centred or 1)
    direction = _most_spread(sample.terms - np.outer(centred, explained))

    def place(points: Floats) -> Places:
        across = lead(points)
        return across, sample.standardised(points) @ direction - (across - middle) / size * (
            explained @ direction
        )

    xs, ys = _placed(data, place)
    x, y = (
        around(unit, min(xs.min(), 0), max(xs.max(), 0)),
        around("most remaining spread", ys.min(), ys.max()),
    )
    return Projection(x, y, (xs, ys), place, _only_for(scorer, lambda xs, ys: np.outer(xs, [0, 1])))


def _discriminants(data: Dataset, sample: _Sample, scorer: Scorer) -> tuple[Projection, float]:
    """Fisher's two best directions among the scores, and the share of rows that they show faithfully."""
    scores = scorer(sample.x)
    size, centre = np.abs(scores).max() or 1, scores.mean(axis=0)
    # Adding the same to every class's score changes nothing, so that direction is taken out.
    levelled = (scores - centre) @ (np.eye(sample.classes) - 1 / sample.classes) / size
    variances, axes = np.linalg.eigh(levelled.T @ levelled / len(levelled))
    varies = variances > max(variances[-1] * 1e-12, 1e-24)
    whitening = axes * varies / np.sqrt(np.where(varies, variances, 1))
    means = sample.class_means(levelled @ whitening)[sample.targets]
    # The small extra puts a direction that varies before one that does not, when neither parts the means.
    best = np.linalg.eigh(means.T @ means + np.diag(varies * 1e-6))[1][:, :-3:-1]
    directions = whitening @ best
    directions *= np.where(directions[np.abs(directions).argmax(axis=0), [0, 1]] < 0, -1, 1)
    back = (levelled @ directions).T @ levelled / len(levelled)

    def place(points: Floats) -> Places:
        xs, ys = ((scorer(points) - centre) / size @ directions).T
        return xs, ys

    def field(xs: Floats, ys: Floats) -> Floats:
        return np.asarray((np.column_stack([xs, ys]) @ back + centre / size).round(12))

    faithful = float(np.mean(field(*place(sample.x)).argmax(axis=1) == scores.argmax(axis=1)))
    xs, ys = _placed(data, place)
    x = around("direction that parts the classes best", xs.min(), xs.max())
    y = around("next best direction", ys.min(), ys.max())
    caveat = "The regions hold all other directions at their means, so rows may lie across them."
    view = Projection(
        x, y, (xs, ys), place, _only_for(scorer, field), caveat=caveat if varies.sum() > 2 else ""
    )
    return view, faithful


def _bands(data: Dataset, scorer: Scorer) -> Projection:
    """A band for each predicted class. It suits any number of them."""
    names = data.schema.answers

    def place(points: Floats) -> Places:
        scores = scorer(points)
        winners: Ints = scores.argmax(axis=1)
        runner_up, best = np.partition(scores, -2, axis=1)[:, -2:].T
        sideways = ((np.arange(len(points)) * _GOLDEN + 0.5) % 1 - 0.5) * 0.7
        return winners + sideways, best - runner_up

    def field(xs: Floats, ys: Floats) -> Floats:
        return np.asarray(-np.abs(xs[:, None] - np.arange(len(names))))

    xs, ys = _placed(data, place)
    x, y = listing_axis("predicted class", names), around("lead over the next class", 0, ys.max())
    return Projection(x, y, (xs, ys), place, _only_for(scorer, field), has_borders=False)
