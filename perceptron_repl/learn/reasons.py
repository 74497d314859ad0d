"""Why a model gave an answer: what each feature did to the score, against the average row."""

from typing import NamedTuple

import numpy as np

from perceptron_repl.data.arrays import Floats, pieces
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import Model


class Reasons(NamedTuple):
    towards: int  # the class that a positive effect favours: the positive one, or the winner of many
    against: int  # the negative class, or the runner-up
    effects: Floats  # for each feature
    average: float  # the average row's score for `towards`, less that for `against`


def reasons(model: Model, point: tuple[float, ...]) -> Reasons:
    """A feature's effect is the score less what it would be if that feature were at its average."""
    encoder, x = model.schema.encoder, np.array([point])
    if encoder.typical is None:
        raise PerceptronError("This model was saved without its average row. Train and save it again.")
    terms, average, scores = encoder.expand(x)[0], np.array(encoder.typical.means), model.class_scores(x)[0]
    towards, against = 1, 0
    if len(scores) > 2:
        towards = int(model.predict(x)[0])
        against = int(np.where(np.arange(len(scores)) == towards, -np.inf, scores).argmax())

    def leads(rows: Floats) -> Floats:
        scores = model.class_scores(rows, are_terms=True)
        return scores[:, towards] - scores[:, against]

    if (planes := model.planes) is not None:  # the same, without scoring a row for each feature
        slopes = (planes[0] if len(planes) == 1 else planes[towards] - planes[against])[:-1]
        effects = np.bincount(encoder.feature_of, slopes * (terms - average))
    else:
        features = np.arange(len(point))[:, None]
        parts = pieces(len(point), len(terms), 1 << 20)
        altered = (np.where(encoder.feature_of == features[part], average, terms) for part in parts)
        effects = leads(terms[None]) - np.concatenate([leads(rows) for rows in altered])
    return Reasons(towards, against, effects + 0.0, float(leads(average[None])[0]))
