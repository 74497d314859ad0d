"""The Python API: the same loop, behind scikit-learn's conventions."""

import inspect
import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_repl.data.arrays import Floats, Mask
from perceptron_repl.data.dataset import Dataset, Origin, Schema, default_names
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import modelfile
from perceptron_repl.learn.model import Outcome
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings, count, settings_from
from perceptron_repl.learn.training import Goal, train
from perceptron_repl.wording import listing


class Perceptron:
    """A two-class perceptron. The parameters are the settings and limits of the `train` command.

    >>> X, y = [[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"]
    >>> model = Perceptron(rate=1, order="cyclic").fit(X, y)
    >>> model.coef_, model.intercept_
    (array([[1., 1.]]), array([-3.]))
    >>> model.n_updates_, model.separated_
    (7, True)
    >>> model.predict([[0, 0], [5, 5]]).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        *,
        order: str | Sequence[int] = "random",
        rate: float = 0.1,
        start: Sequence[float] | None = None,
        seed: int | None = None,
        tie: str = "mistake",
        keep: str = "last",
        form: str | None = None,
        kernel: str = "linear",
        degree: int | None = None,
        gamma: float | None = None,
        scale: bool = False,
        steps: int | None = None,
        epochs: int | None = None,
        updates: int | None = None,
    ) -> None:
        self.order, self.rate, self.start, self.seed = order, rate, start, seed
        self.tie, self.keep = tie, keep
        self.form, self.kernel, self.degree, self.gamma, self.scale = form, kernel, degree, gamma, scale
        self.steps, self.epochs, self.updates = steps, epochs, updates

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train afresh. Of the two labels, the one that sorts last is positive."""
        settings = settings_from(**{name: getattr(self, name) for name in Settings._fields})
        limits = {name: getattr(self, name) for name in Goal._fields}
        goal = Goal(**{name: count(name, value) for name, value in limits.items() if value is not None})
        points, names = _points(X), _column_names(X)
        classes, positive = _two_classes(_labels(y, len(points)))
        width = points.shape[1]
        origin = Origin(width + 1, tuple(range(width)), width, named=True) if names else None
        schema = Schema(
            Encoder(names or default_names(width)),
            "label",
            tuple(map(str, classes.tolist())),
            1,
            origin=origin,
        )
        run = Run(Dataset("data", schema, points, positive.view(np.int8)), settings)
        train(run, goal)
        return self._take(run.outcome, classes)

    def _take(self, outcome: Outcome, classes: NDArray[Any]) -> Self:
        self._outcome = outcome
        self.classes_ = classes
        self.intercept_ = np.array([outcome.model.bias])
        self.n_features_in_ = len(outcome.model.schema.features)
        self.n_steps_, self.n_updates_ = outcome.steps, outcome.updates
        self.seed_, self.separated_ = outcome.settings.seed, outcome.verdict.separated
        return self

    @property
    def coef_(self) -> Floats:
        """The weights, in the data's own units. A curved kernel has none."""
        if self._outcome.model.curve:
            raise AttributeError("A model with a curved kernel has no coef_.")
        return self._outcome.model.weights[None, :]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each row's score. A positive one predicts `classes_[1]`."""
        return self._fitted().model.scores(self._matched(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        sides = self._fitted().model.predict(self._matched(X))
        return self.classes_.take(sides > 0)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of rows predicted rightly."""
        predicted = self.predict(X)
        labels, schema = _labels(y, len(predicted)), self._outcome.model.schema
        if len(schema.classes) > 2:  # one class against the rest, as saved at the prompt
            return float(np.mean((labels.astype(str) == schema.sides[1]) == (predicted == self.classes_[1])))
        return float(np.mean(predicted == labels))

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write the model as JSON. An existing file is replaced only with `force=True`."""
        outcome = self._fitted()
        values = [
            value if isinstance(value, modelfile.Label) else str(value) for value in self.classes_.tolist()
        ]
        modelfile.save(outcome, path, force, values)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model saved from Python or at the prompt."""
        outcome, values = modelfile.load(path)
        changed = {k: v for k, v in outcome.settings._asdict().items() if v != Settings._field_defaults[k]}
        return cls(**changed, steps=outcome.steps)._take(outcome, np.array(values))

    def _fitted(self) -> Outcome:
        if not hasattr(self, "_outcome"):
            raise PerceptronError("This Perceptron is not trained yet. Call fit(X, y) first.")
        return self._outcome

    def _matched(self, X: Any) -> Floats:
        """A data frame's columns are matched by name, if the training data had names."""
        schema, names = self._outcome.model.schema, _column_names(X)
        if names and schema.origin and schema.origin.named:
            if missing := [name for name in schema.features if name not in names]:
                raise PerceptronError(f"X has no column {listing(missing)}.")
            X = X[list(schema.features)]
        points = _points(X)
        schema.check_point(range(points.shape[1]))
        return points

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*Settings._fields, *Goal._fields)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise PerceptronError(f"Perceptron has no parameter {listing(sorted(unknown))}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        given = (f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default))
        return f"Perceptron({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags(
            "classifier", TargetTags(required=True), classifier_tags=ClassifierTags(multi_class=False)
        )


def _column_names(X: Any) -> tuple[str, ...] | None:
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def _points(X: ArrayLike) -> Floats:
    try:
        points = np.asarray(X).astype(float, order="C", casting="unsafe", copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise PerceptronError(f"X must be a dense table of numbers: {error}") from error
    if points.ndim != 2 or not points.size:
        raise PerceptronError(
            f"X must have rows and columns, like [[2, 5]], but its shape is {points.shape}."
        )
    # One fast pass clears nearly all data: the sum of squares is small only if every value is.
    if not np.vdot(points, points) <= MAX_MAGNITUDE**2 and (bad := ~(np.abs(points) <= MAX_MAGNITUDE)).any():
        row, column = np.argwhere(bad)[0]
        raise PerceptronError(
            f"X[{row}, {column}] is {points[row, column]}. Give numbers up to {MAX_MAGNITUDE:g} in size."
        )
    return points


def _labels(y: ArrayLike, rows: int) -> NDArray[Any]:
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise PerceptronError(
            f"y must have one label for each of the {rows} rows, but its shape is {labels.shape}."
        )
    return labels.reshape(rows)


def _two_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], Mask]:
    """The two labels in order, and which rows have the second. Faster than sorting them all."""
    try:
        differs = labels != labels[0]
        classes = np.sort(labels[[0, differs.argmax()]])
        negative, positive = labels == classes[0], labels == classes[1]
    except TypeError as error:
        raise PerceptronError("y has a missing label, or labels of mixed types.") from error
    if not (negative ^ positive).all():
        raise PerceptronError(
            f"y must hold exactly two labels, but has {listing(dict.fromkeys(map(str, labels)))}."
        )
    return classes, positive
