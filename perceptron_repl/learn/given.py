"""Weights that an exercise gives in --start, for classes that have no rows, or with no rows at all."""

from typing import Any

import numpy as np

from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset, Schema, dataset_of
from perceptron_repl.data.encoder import Values, of_numbers
from perceptron_repl.data.limits import check_classes
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import Outcome, Verdict
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import settings_from
from perceptron_repl.wording import counted, listing


def data_for_start(data: Dataset, start: Any) -> Dataset:
    """Return the data with a class for each vector that --start lists. If it has fewer, they are 1, 2, 3."""
    if np.ndim(start) != 2:
        return data
    (vectors, size), schema = np.shape(start), data.schema
    if vectors == 2:
        raise PerceptronError("Two classes share one vector. Give the positive class's less the other's.")
    if size != schema.encoder.width + 1:
        weights = counted(schema.encoder.width, "weight")
        raise PerceptronError(
            f"Each class in --start takes {weights} and then the bias. For no bias, give 0."
        )
    if vectors <= len(schema.classes):
        return data
    check_classes(vectors)
    numbers = tuple(map(str, range(1, vectors + 1)))
    places = [classes.find(name, numbers) for name in schema.classes]
    if None in places or len(set(places)) < len(places):
        raise PerceptronError(
            f"--start gives {vectors} classes, but the data has only {listing(schema.classes)}. "
            f"`add` a row of each, or call them {listing(numbers, 4)}."
        )
    names = (*schema.classes, *(name for place, name in enumerate(numbers) if place not in places))
    return data.refitted(schema._replace(classes=names, positive=None), data.values, data.codes)


def outcome_without_rows(given: dict[str, Any]) -> Outcome:
    """Return the model that these settings start with."""
    start = given["start"]
    features = np.shape(start)[-1] - 1
    if not features:
        raise PerceptronError("--start takes the weights and then the bias, as in `--start 1,-0.5,0.2`.")
    settings = settings_from(**given)
    if needs_rows := [name for name in ("scale", "clip", "kernel", "form") if name in settings.changed()]:
        raise PerceptronError(f"--{needs_rows[0]} needs rows. `add` some, or leave it out.")
    # A run needs a row, so one at the origin stands in. No step is taken.
    names = ("1",) if np.ndim(start) == 2 else ("+1", "-1")
    origin = rows_for(Schema(of_numbers(features), "label", names, positive=0), np.zeros((1, features)))
    outcome = Run(data_for_start(origin, start), settings).outcome
    return outcome._replace(verdict=Verdict(0, 0, 0))


def rows_for(schema: Schema, points: Floats) -> Dataset:
    """Return these points as rows of the first class."""
    return dataset_of("given", schema, Values(points), np.zeros(len(points), int))
