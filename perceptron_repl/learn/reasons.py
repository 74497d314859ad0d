"""Why a model gave an answer: what each feature did to the score, against the average row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, pieces
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.features import Cell
from perceptron_repl.data.query import Usual
from perceptron_repl.data.rows import Rows, Sparse
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import Model


class Reason(NamedTuple):
    """A feature of the query or, of one with very many terms such as a text, one of those terms."""

    name: str
    value: Cell
    shown: str  # the value as it would be typed; a word has none
    effect: float  # the score, less what it would be if this were average


class Reasons(NamedTuple):
    predicted: int
    towards: int  # the class that a positive effect favours: the positive one, or the winner of many
    against: int  # the negative class, or the runner-up
    each: list[Reason]  # the largest first
    average: float  # the average row's score for `towards`, less that for `against`


def reasons(model: Model, point: Sequence[Cell]) -> Reasons:
    encoder = model.schema.encoder
    if encoder.typical is None:
        raise PerceptronError("This model was saved without its average row. Train and save it again.")
    row = encoder.encode(encoder.from_cells([point]))
    (predicted,), (scores,), _ = model.answer(row)
    towards, against = 1, 0
    if len(scores) > 2:
        towards, against = (
            predicted,
            int(np.where(np.arange(len(scores)) == predicted, -np.inf, scores).argmax()),
        )

    def leads(terms: Floats) -> Floats:
        scores = model.class_scores(_rows(terms, encoder))
        return scores[:, towards] - scores[:, against]

    terms = row.to_dense()[0]
    average = np.concatenate([encoder.typical.means, *(feature.means for feature in encoder.sparse.values())])
    causes, cause_of = _causes(point, terms, encoder)
    if model.planes is None:
        every = np.arange(len(causes))[:, None]
        altered = (
            np.where(cause_of == every[part], average, terms)
            for part in pieces(len(causes), len(terms), 1 << 20)
        )
        effects = leads(terms[None]) - np.concatenate([np.empty(0), *map(leads, altered)])
    else:  # the same, without scoring a row for each; and a text's words then add up to its whole effect
        vectors = model.coefficients[:, :-1]
        slopes = vectors[0] if len(vectors) == 1 else vectors[towards] - vectors[against]
        own, usual = model.inputs.of(_rows(np.array([terms, average]), encoder)).to_dense() / model.inputs.one
        effects = np.bincount(cause_of, slopes * (own - usual), len(causes))
    effects[np.abs(effects) < 1e-12 * np.abs(scores).max()] = 0  # it is only rounding
    each = [Reason(*cause, effect + 0.0) for cause, effect in zip(causes, effects.tolist(), strict=False)]
    each.sort(key=lambda reason: -abs(reason.effect))
    return Reasons(int(predicted), int(towards), against, each, float(leads(average[None])[0]))


def _causes(
    point: Sequence[Cell], terms: Floats, encoder: Encoder
) -> tuple[list[tuple[str, Cell, str]], Ints]:
    """List what can be a reason, and give each column's place in that list, or one past its end."""
    causes: list[tuple[str, Cell, str]] = []
    cause_of = np.full(len(terms), len(terms))
    for at, (feature, cell) in enumerate(zip(encoder.features, point, strict=True)):
        columns = np.flatnonzero(encoder.feature_of == at)
        if not feature.is_open_ended:
            cause_of[columns] = len(causes)
            causes.append(
                (feature.name, cell, "(not given)" if isinstance(cell, Usual) else feature.show(cell))
            )
            continue
        for term in np.flatnonzero(terms[columns]).tolist():
            cause_of[columns[term]], value = len(causes), float(terms[columns[term]])
            causes.append((feature.term(term), value, "" if value == 1 else f"{value:.6g}"))
    return causes, cause_of


def _rows(terms: Floats, encoder: Encoder) -> Rows:
    """Part an array of terms into the dense and the sparse block."""
    dense, rest = np.hsplit(terms, [len(encoder.dense)])
    cells = np.nonzero(rest)
    return Rows(dense, Sparse.of(np.count_nonzero(rest, axis=1), cells[1], rest[cells], rest.shape[1]))


def strengths(model: Model, planes: Floats) -> Floats:
    """Return how much each term moves the scores: its largest weight times its spread in training."""
    encoder = model.schema.encoder
    if not (encoder.typical and len(encoder.typical.spreads) == len(encoder.dense)):
        return np.asarray(np.abs(planes[:, :-1]).max(axis=0))
    shares = (
        np.full(each.width, 0.5) if each.is_open_ended else each.means for each in encoder.sparse.values()
    )
    spreads = np.concatenate([encoder.typical.spreads, *(np.sqrt(share * (1 - share)) for share in shares)])
    return np.asarray(np.abs(planes[:, :-1]).max(axis=0) * spreads[encoder.column_of_term])
