"""The Python API: the same loop, behind scikit-learn's conventions."""

import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_repl import files, frames, labels
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Dataset, Origin, Schema, dataset_like, dataset_of
from perceptron_repl.data.encoder import Encoder, Values
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import fitting
from perceptron_repl.learn.model import Outcome, Prediction
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings, checked, count, flag, settings_from
from perceptron_repl.learn.training import Goal, train
from perceptron_repl.wording import listing

_MOST_CELLS_COPIED = 100_000


class NotTrained(PerceptronError, AttributeError):
    """It is an AttributeError too, so that `hasattr` works on an untrained model."""


@contextmanager
def _in_pythons_terms() -> Iterator[None]:
    """Settings are parameters here, not options: `--kernel rbf` is kernel='rbf'."""
    try:
        yield
    except PerceptronError as error:
        message = re.sub(
            r"--(order|form|kernel) (\w+-mistake|balanced|primal|dual|poly|rbf|trees)", r"\1='\2'", str(error)
        )
        error.args = (
            re.sub(r"--(\w+)", r"\1", re.sub(r"--(scale|force|batch|clip|pairs)", r"\1=True", message)),
        )
        raise


class _Classifier:
    """What the two classes share. `classes_` is in NumPy's order, which need not be the model's own."""

    _defaults: ClassVar[dict[str, Any]]
    _estimator_type = "classifier"  # what scikit-learn reads before 1.6

    def __init__(self, **params: Any) -> None:
        if unknown := params.keys() - self._defaults.keys():
            name, known = type(self).__name__, listing(self._defaults, 30)
            raise TypeError(f"{name} has no parameter {listing(sorted(unknown))}. It has {known}.")
        vars(self).update(self._defaults | params)

    def _take(self, outcome: Outcome, answers: NDArray[Any]) -> Self:
        """Keep a trained model. `answers` are the labels of its classes, in its own order."""
        self._outcome, self._answers, self._order = outcome, answers, answers.argsort(kind="stable")
        self.classes_ = answers[self._order]
        self.intercept_ = self._by_class(outcome.model.biases)
        self.n_features_in_ = len(outcome.model.schema.encoder.input_names)
        self.n_steps_, self.n_updates_ = outcome.steps, outcome.updates
        self.seed_, self.separated_ = outcome.settings.seed, outcome.verdict.separated
        return self

    def _by_class(self, vectors: Floats) -> Floats:
        """Put the model's vectors in the order of `classes_`. One for two classes may have to turn round."""
        if len(vectors) > 1:
            return vectors[self._order]
        return vectors.copy() if self._order[1] else 0.0 - vectors

    @property
    def _fitted(self) -> Outcome:
        if "_outcome" not in vars(self):
            raise NotTrained(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")
        return self._outcome

    @property
    def coef_(self) -> Floats:
        """Return the weights of `terms_`, in the data's own units. A curve has none."""
        if (planes := self._fitted.model.planes) is None:
            raise AttributeError("A model with a curved kernel has no coef_.")
        return self._by_class(planes[:, :-1])

    @property
    def terms_(self) -> tuple[str, ...]:
        """Return what each weight is for: a number, one value of a category, or a word."""
        return self._fitted.model.schema.encoder.terms

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        schema = self._fitted.model.schema
        if not (schema.origin and schema.origin.named):
            raise AttributeError("The training data had no feature names.")
        return np.array(schema.features, object)

    def _matched(self, X: Any) -> Values:
        schema = self._fitted.model.schema
        return frames.read_like(X, schema.encoder, named=bool(schema.origin and schema.origin.named))

    def _answer(self, X: Any) -> Prediction:
        with _in_pythons_terms():
            return self._fitted.model.answer(self._matched(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return each row's score, where a positive one predicts `classes_[1]`, or one for each class."""
        scores = self._answer(X).scores
        return self._by_class(scores.T[1:])[0] if len(self.classes_) == 2 else scores[:, self._order]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        predicted = self._answer(X).classes
        return self._answers.take(predicted)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that is predicted rightly."""
        predicted = self._answer(X).classes
        truth = labels.places_in(
            self._answers, self._fitted.model.schema, labels.as_column(y, len(predicted))
        )
        weights = None if sample_weight is None else np.asarray(sample_weight, float)
        return float(np.average(predicted == truth, weights=weights))

    def save(self, path: files.Name, force: bool = False) -> None:
        """Write the model as JSON. An existing file is replaced only with `force=True`."""
        from perceptron_repl.learn import modelfile

        outcome = self._fitted
        values = [
            value if isinstance(value, str | int | float) else str(value) for value in self._answers.tolist()
        ]
        with _in_pythons_terms():
            modelfile.save(outcome, path, force, values)

    @classmethod
    def load(cls, path: files.Name) -> Self:
        """Read a model saved from Python or at the prompt."""
        from perceptron_repl.learn import modelfile

        outcome, values = modelfile.load(path)
        return cls(**cls._params_of(outcome))._take(outcome, np.array(values))

    @classmethod
    def _params_of(cls, outcome: Outcome) -> dict[str, Any]:
        return outcome.settings.changed() | {"steps": outcome.steps}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self._defaults}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self._defaults.keys():
            raise PerceptronError(f"{type(self).__name__} has no parameter {listing(sorted(unknown))}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        params = self.get_params().items()
        given = (f"{name}={value!r}" for name, value in params if repr(value) != repr(self._defaults[name]))
        return f"{type(self).__name__}({', '.join(given)})"

    # Only scikit-learn calls these two.

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, string=True, sparse=True),
            non_deterministic=vars(self)["seed"] is None,
        )

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        return request


class Perceptron(_Classifier):
    """A perceptron for two classes or many. The parameters are the settings and limits of `train`.

    >>> X, y = [[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"]
    >>> model = Perceptron(rate=1, order="cyclic").fit(X, y)
    >>> model.coef_, model.intercept_
    (array([[1., 1.]]), array([-3.]))
    >>> model.n_updates_, model.separated_
    (7, True)
    >>> model.predict([[0, 0], [5, 5]]).tolist()
    ['no', 'yes']
    """

    _defaults = Settings._field_defaults | Goal._field_defaults
    __signature__ = inspect.Signature(
        [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
            for name, value in _defaults.items()
        ]
    )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train afresh. Of two labels, the one that sorts last is positive."""
        data, answers = _training_data(X, y)
        with _in_pythons_terms():
            given = {name: vars(self)[name] for name in Goal._fields if vars(self)[name] is not None}
            goal = Goal(**{name: checked(name, value, count) for name, value in given.items()})
            run = Run(data, self._settings(answers))
            train(run, goal)
            return self._take(run.outcome, answers)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Train for one epoch, from the weights so far. The first call needs every class and value."""
        with _in_pythons_terms():
            before: Outcome | None = vars(self).get("_outcome")
            if before and before.model.planes is not None:
                data, answers = self._further_data(X, y), self._answers
                settings = self._settings(answers)
                # Each call is an epoch, and has an order of its own.
                seed = (before.settings.seed or 0) + (settings.order != "shuffled-once")
                settings = settings._replace(start=tuple(before.model.planes.ravel().tolist()), seed=seed)
            else:
                (data, answers), before = _training_data(X, y, classes), None
                settings = self._settings(answers)
            if set(settings.changed()) & {"keep", "form", "kernel", "scale", "clip", "pairs", "decay"}:
                raise PerceptronError(
                    "partial_fit goes on from w and b alone, so it takes no keep, form, kernel, scale, clip, "
                    "pairs or decay."
                )
            run = Run(data, settings)
            run.seek(len(data))
            now = run.outcome
            if before:
                now = now._replace(steps=before.steps + now.steps, updates=before.updates + now.updates)
            return self._take(now, answers)

    def _further_data(self, X: Any, y: Any) -> Dataset:
        schema, values = self._fitted.model.schema, self._matched(X)
        for feature, column in zip(schema.encoder.sparse.values(), values.others, strict=True):
            if new := sorted({*feature.fitted(column).terms} - {*feature.terms}):
                raise PerceptronError(
                    f"The first partial_fit did not see {listing(new, 3)}, and it settled the terms. "
                    "Give it every value, or use fit."
                )
        codes = labels.known_places(self._answers, y, len(values))
        schema = schema._replace(classes=schema.answers, positive=1 if schema.vectors == 1 else None)
        return dataset_like("data", schema, values, codes)

    def _settings(self, answers: NDArray[Any]) -> Settings:
        settings = settings_from(**{name: vars(self)[name] for name in Settings._fields})
        if isinstance(settings.start, tuple) and len(answers) > 2 and not len(settings.start) % len(answers):
            vectors = np.reshape(settings.start, (len(answers), -1))[answers.argsort().argsort()]
            return settings._replace(start=tuple(vectors.ravel().tolist()))
        return settings


class PerceptronCV(_Classifier):
    """The command `fit`: a good model of real data, with probabilities and a cross-validated accuracy.

    >>> X, y = [[age] for age in range(40)], ["child"] * 18 + ["adult"] * 22
    >>> model = PerceptronCV(seed=1).fit(X, y)
    >>> model.predict([[5], [30]]).tolist(), model.cv_accuracy_ > 0.9
    (['child', 'adult'], True)
    """

    _defaults: ClassVar[dict[str, Any]] = {"kernel": "linear", "balance": False, "seed": None}

    def __init__(self, kernel: str = "linear", balance: bool = False, seed: int | None = None) -> None:
        self.kernel, self.balance, self.seed = kernel, balance, seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, answers = _training_data(X, y)
        with _in_pythons_terms():
            kernel = checked("kernel", self.kernel, None, fitting.KERNELS)
            seed = seed_or_fresh(settings_from(seed=self.seed).seed)
            done = fitting.fit(
                replace(data, is_dated=frames.is_dated(X), ids=frames.recurring_ids(X)),
                kernel,
                checked("balance", self.balance, flag),
                seed,
            )
            return self._take(done.run.outcome, answers)

    @property
    def cv_accuracy_(self) -> float | None:
        """Return the share of rows left out of training that was right, or None if there were too few."""
        calibration = self._fitted.model.calibration
        return calibration and calibration.accuracy

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each row's probability of each of `classes_`."""
        return np.asarray(self._answer(X).probabilities)[:, self._order]

    @classmethod
    def _params_of(cls, outcome: Outcome) -> dict[str, Any]:
        if not outcome.model.calibration:
            raise PerceptronError(
                "That model has no probabilities, which come from `fit`. Use Perceptron.load."
            )
        settings = outcome.settings
        return {"kernel": settings.kernel, "balance": settings.order == "balanced", "seed": settings.seed}


def _training_data(X: Any, y: Any, classes: Any = None) -> tuple[Dataset, NDArray[Any]]:
    """Return the dataset, and the labels of its answers."""
    encoder, values = frames.learn_from(X)
    codes: Ints
    if classes is None:
        answers, codes = labels.coded(y, len(values))
    else:
        answers = labels.coded(np.ravel(classes), np.size(classes))[0]
        codes = labels.known_places(answers, y, len(values))
    width, names = len(encoder.features), tuple(map(str, answers.tolist()))
    origin = Origin(width + 1, tuple(range(width)), width, named=True) if frames.column_names(X) else None
    data = dataset_of(
        "data", Schema(encoder, "label", names, 1 if len(names) == 2 else None, origin=origin), values, codes
    )
    if data.rows.dense is values.numbers and not origin:
        data = replace(data, schema=data.schema._replace(encoder=_with_own_rows(data.schema.encoder)))
    return data, answers


def _with_own_rows(encoder: Encoder) -> Encoder:
    """Copy a sample for the medians, which are taken later: the caller may change their array."""
    x = np.asarray(encoder.seen)
    return replace(
        encoder, seen=x[:: min(max(x.size - 1, 0) // _MOST_CELLS_COPIED, len(x) // 100) + 1].copy()
    )
