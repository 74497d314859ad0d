"""The Python API: the same loop, behind scikit-learn's conventions."""

import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_repl import files, frames, labels
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset, Origin, Schema
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import Outcome
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings, checked, count, settings_from
from perceptron_repl.learn.training import Goal, train
from perceptron_repl.wording import listing

_DEFAULTS = Settings._field_defaults | Goal._field_defaults


class NotTrained(PerceptronError, AttributeError):
    """So that `hasattr` works on an untrained model."""


@contextmanager
def _in_pythons_terms() -> Iterator[None]:
    """Settings are parameters here, not options: `--kernel rbf` is kernel='rbf'."""
    try:
        yield
    except PerceptronError as error:
        message = re.sub(
            r"--(order|form|kernel) (\w+-mistake|balanced|primal|dual|poly|rbf)", r"\1='\2'", str(error)
        )
        error.args = (re.sub(r"--(\w+)", r"\1", re.sub(r"--(scale|force|batch)", r"\1=True", message)),)
        raise


class Perceptron:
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

    _estimator_type = "classifier"  # what scikit-learn reads before 1.6

    def __init__(self, **params: Any) -> None:
        if unknown := params.keys() - _DEFAULTS.keys():
            raise TypeError(
                f"Perceptron has no parameter {listing(sorted(unknown))}. It has {listing(_DEFAULTS, 20)}."
            )
        vars(self).update(_DEFAULTS | params)

    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD),
            *(
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
                for name, value in _DEFAULTS.items()
            ),
        ]
    )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train afresh. Of two labels, the one that sorts last is positive."""
        encoder, x, longest = frames.learn_from(X)
        classes, codes = labels.coded(y, len(x))
        data = Dataset("data", _schema(encoder, classes, X), x, codes, longest=longest)
        with _in_pythons_terms():
            given = {name: vars(self)[name] for name in Goal._fields if vars(self)[name] is not None}
            goal = Goal(**{name: checked(name, value, count) for name, value in given.items()})
            run = Run(data, self._settings())
            train(run, goal)
            return self._take(run.outcome, classes)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """One epoch over these rows, from the weights so far. The first call needs every class."""
        with _in_pythons_terms():
            settings = self._settings()
            if settings.keep != "last" or settings.form == "dual" or settings.scale:
                raise PerceptronError(
                    "partial_fit goes on from w and b alone, so it takes no keep, form, kernel or scale."
                )
            before: Outcome | None = vars(self).get("_outcome")
            if before and before.model.planes is not None:
                schema, x, known = before.model.schema, self._matched(X), self.classes_
                # Each call is an epoch, and has an order of its own.
                seed = (before.settings.seed or 0) + (settings.order != "shuffled-once")
                settings = settings._replace(start=tuple(before.model.planes.ravel().tolist()), seed=seed)
            else:
                encoder, x, _ = frames.learn_from(X)
                every = np.ravel(y if classes is None else classes)
                known, before = labels.coded(every, len(every))[0], None
                schema = _schema(encoder, known, X)
            codes = labels.places_in(known, y, len(x))
            run = Run(Dataset("data", _with_answers_as_classes(schema), x, codes), settings)
            run.seek(len(x))
            now = run.outcome
            if before:
                now = now._replace(steps=before.steps + now.steps, updates=before.updates + now.updates)
            return self._take(now, known)

    def _settings(self) -> Settings:
        return settings_from(**{name: vars(self)[name] for name in Settings._fields})

    def _take(self, outcome: Outcome, classes: NDArray[Any]) -> Self:
        self._outcome, self.classes_ = outcome, classes
        self.intercept_ = outcome.model.biases.copy()
        self.n_features_in_ = len(outcome.model.schema.features)
        self.n_steps_, self.n_updates_ = outcome.steps, outcome.updates
        self.seed_, self.separated_ = outcome.settings.seed, outcome.verdict.separated
        return self

    @property
    def _fitted(self) -> Outcome:
        if "_outcome" not in vars(self):
            raise NotTrained("This Perceptron is not fitted yet. Call fit(X, y) first.")
        return self._outcome

    @property
    def coef_(self) -> Floats:
        """The weights of `terms_`, in the data's own units. A curved kernel has none."""
        if (planes := self._fitted.model.planes) is None:
            raise AttributeError("A model with a curved kernel has no coef_.")
        return planes[:, :-1].copy()

    @property
    def terms_(self) -> tuple[str, ...]:
        """What each weight is for: a number, or one value of a category."""
        return self._fitted.model.schema.encoder.terms

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        schema = self._fitted.model.schema
        if not (schema.origin and schema.origin.named):
            raise AttributeError("The training data had no feature names.")
        return np.array(schema.features, object)

    def _matched(self, X: Any) -> Floats:
        schema = self._fitted.model.schema
        return frames.read_like(X, schema.encoder, named=bool(schema.origin and schema.origin.named))

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each row's score, where a positive one predicts `classes_[1]`; of many classes, one for each."""
        with _in_pythons_terms():
            scores = self._fitted.model.class_scores(self._matched(X))
        return scores[:, 1].copy() if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        with _in_pythons_terms():
            codes = self._fitted.model.predict(self._matched(X))
        return self.classes_.take(codes)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows predicted rightly."""
        predicted, schema = self.predict(X), self._fitted.model.schema
        truth = labels.as_column(y, len(predicted))
        is_right = predicted == truth
        if len(schema.classes) > len(schema.answers):  # one class against the rest, as saved at the prompt
            is_right = (truth.astype(str) == schema.answers[1]) == (predicted == self.classes_[1])
        elif isinstance(truth[0], str) != isinstance(self.classes_[0], str):
            raise PerceptronError(f"y holds {truth[0]}, but the classes are {listing(self.classes_)}.")
        return float(
            np.average(is_right, weights=None if sample_weight is None else np.asarray(sample_weight, float))
        )

    def save(self, path: files.Name, force: bool = False) -> None:
        """Write the model as JSON. An existing file is replaced only with `force=True`."""
        from perceptron_repl.learn import modelfile

        outcome = self._fitted
        values = [
            value if isinstance(value, str | int | float) else str(value) for value in self.classes_.tolist()
        ]
        with _in_pythons_terms():
            modelfile.save(outcome, path, force, values)

    @classmethod
    def load(cls, path: files.Name) -> Self:
        """Read a model saved from Python or at the prompt."""
        from perceptron_repl.learn import modelfile

        outcome, values = modelfile.load(path)
        return cls(**outcome.settings.changed(), steps=outcome.steps)._take(outcome, np.array(values))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: vars(self)[name] for name in _DEFAULTS}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - _DEFAULTS.keys():
            raise PerceptronError(f"Perceptron has no parameter {listing(sorted(unknown))}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        given = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(_DEFAULTS[name])
        )
        return f"Perceptron({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags  # only scikit-learn calls this

        inputs = InputTags(allow_nan=True, string=True, categorical=False)
        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=inputs,
            non_deterministic=vars(self)["seed"] is None,
        )


def _schema(encoder: Encoder, classes: NDArray[Any], X: object) -> Schema:
    width, names = len(encoder.features), tuple(map(str, classes.tolist()))
    origin = Origin(width + 1, tuple(range(width)), width, named=True) if frames.column_names(X) else None
    return Schema(encoder, "label", names, 1 if len(names) == 2 else None, origin=origin)


def _with_answers_as_classes(schema: Schema) -> Schema:
    """So that a row's place in `classes_` is its code, in a model from the prompt too."""
    return schema._replace(classes=schema.answers, positive=1 if schema.vectors == 1 else None)
