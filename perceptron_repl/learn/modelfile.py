"""A model as a JSON file. The manual describes the format."""

import json
import os
from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from perceptron_repl import files
from perceptron_repl.data import spelling
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Origin, Schema
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.limits import MAX_FILE_BYTES
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.kernels import Kernel
from perceptron_repl.learn.model import Curve, Model, Outcome, Scaling, Verdict
from perceptron_repl.learn.settings import TIES, Settings, settings_from
from perceptron_repl.learn.ties import Ties

FORMAT = 1
T = TypeVar("T")
Label: TypeAlias = str | int | float | bool


def save(outcome: Outcome, path: str | os.PathLike[str], force: bool, values: Sequence[Label] = ()) -> None:
    """`values` are the two classes as Python should give them back, if not just by their names."""
    model, curve = outcome.model, outcome.model.curve
    schema = model.schema
    document = {
        "format": FORMAT,
        "features": schema.features,
        "label": schema.label,
        "classes": schema.classes,
        "left_out": schema.left_out,
        "positive": schema.classes[schema.positive],
        "origin": schema.origin and vars(schema.origin),
        "values": list(values or _values_of(schema.sides)),
        "weights": None if curve else model.weights.tolist(),
        "bias": model.bias,
        "curve": curve
        and {
            "gamma": curve.kernel.gamma,
            "coefficients": model.weights.tolist(),
            "support": curve.support.tolist(),
            "scaling": curve.scaling and [part.tolist() for part in curve.scaling],
        },
        "ties": model.ties._asdict(),
        "settings": outcome.settings._asdict(),
        "training": {"steps": outcome.steps, "updates": outcome.updates, **outcome.verdict._asdict()},
        "alpha": None if outcome.alpha is None else outcome.alpha.tolist(),
    }
    fields = (f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in document.items())
    files.write(path, ["{\n", ",\n".join(fields), "\n}\n"], force)


def _values_of(names: tuple[str, str]) -> Sequence[Label]:
    numbers = [value for name in names if (value := spelling.to_number(name)) is not None]
    if len(numbers) < 2:
        return names
    return [int(value) for value in numbers] if all(value.is_integer() for value in numbers) else numbers


def is_model(name: str) -> bool:
    """Whether a file is meant as a model, even if it is damaged."""
    path = os.path.expanduser(name)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return name.lower().endswith(".json") or file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def load(name: str | os.PathLike[str]) -> tuple[Outcome, list[Label]]:
    path = files.existing(name)
    advice = "Train and save it again; to load data, use CSV or .xlsx."
    try:
        _need(path.stat().st_size <= MAX_FILE_BYTES, "its size")
        document = json.loads(path.read_bytes())
        version = _of(int, document, "format")
        if version <= FORMAT:
            _need(version == FORMAT, "format")
            return _outcome(document), _values(document)
    except OSError as error:
        raise PerceptronError(f"Cannot read `{name}`: {error.strerror}.") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise PerceptronError(
            f"`{name}` is not a saved model, or its JSON is damaged ({error}). {advice}"
        ) from error
    raise PerceptronError(f"`{name}` has format {version}, from a newer version. Upgrade perceptron-repl.")


def _need(holds: object, field: str) -> None:
    if not holds:
        raise ValueError(f"{field} is missing or wrong")


def _of(kind: type[T], document: Any, field: str) -> T:
    _need(isinstance(document, dict) and type(document.get(field)) is kind, field)
    value: T = document[field]
    return value


def _floats(document: Any, field: str, *shape: int) -> Floats:
    values = np.array(document.get(field))
    _need(values.dtype.kind in "if" and np.isfinite(values).all(), field)
    _need(values.shape == shape or (shape[:1] == values.shape == (0,)), field)
    return values.astype(float).reshape(shape)


def _names(document: Any, field: str) -> tuple[str, ...]:
    names = _of(list, document, field)
    _need(all(isinstance(name, str) for name in names), field)
    return tuple(map(spelling.printable, names))


def _values(document: Any) -> list[Label]:
    values = _of(list, document, "values")
    _need(len(values) == 2 and all(isinstance(value, Label) for value in values), "values")
    return values


def _schema(document: Any) -> Schema:
    features, classes = _names(document, "features"), _names(document, "classes")
    label, positive = (spelling.printable(_of(str, document, field)) for field in ("label", "positive"))
    _need(features, "features")
    _need(len(set(classes)) == len(classes) > 1 and positive in classes, "classes")
    origin = None
    if (fields := document.get("origin")) is not None:
        places = tuple(_of(list, fields, "features"))
        origin = Origin(
            _of(int, fields, "width"), places, _of(int, fields, "label"), _of(bool, fields, "named")
        )
        inside = all(type(place) is int and 0 <= place < origin.width for place in (*places, origin.label))
        _need(inside and len({*places, origin.label}) == len(features) + 1, "origin")
    return Schema(
        Encoder(features), label, classes, classes.index(positive), _names(document, "left_out"), origin
    )


def _settings(document: Any) -> Settings:
    given = _of(dict, document, "settings")
    _need(given.keys() == set(Settings._fields), "settings")
    return settings_from(**given | {"degree": given["degree"] if given["kernel"] == "poly" else None})


def _curve(fields: Any, settings: Settings, features: int) -> tuple[Floats, Curve]:
    count = len(_of(list, fields, "coefficients"))
    scaling = Scaling(*_floats(fields, "scaling", 2, features)) if settings.scale else None
    kernel = Kernel(settings.kernel, settings.degree, float(_floats(fields, "gamma")))
    _need(scaling is None or (scaling.spread > 0).all(), "scaling")
    _need(kernel.gamma >= 0, "gamma")
    support = _floats(fields, "support", count, features)
    return _floats(fields, "coefficients", count), Curve(kernel, support, scaling)


def _outcome(document: Any) -> Outcome:
    schema, settings = _schema(document), _settings(document)
    if settings.kernel == "linear":
        weights, curve = _floats(document, "weights", len(schema.features)), None
    else:
        weights, curve = _curve(_of(dict, document, "curve"), settings, len(schema.features))
    fields = _of(dict, document, "ties")
    ties = Ties(float(_floats(fields, "grid")), _of(int, fields, "power"), float(_floats(fields, "rounding")))
    _need(min(ties) >= 0 and ties.power in (1, settings.degree), "ties")
    model = Model(schema, weights, float(_floats(document, "bias")), TIES[settings.tie], ties, curve)

    training = _of(dict, document, "training")
    steps, updates, *counts = (_of(int, training, field) for field in ("steps", "updates", *Verdict._fields))
    verdict = Verdict(*counts)
    alpha = _floats(document, "alpha", verdict.rows) if settings.form == "dual" else None
    return Outcome(model, settings, steps, updates, verdict, alpha)
