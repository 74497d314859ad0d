"""Saving and loading a model. The manual describes the format."""

import os
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import msgspec
import numpy as np

from perceptron_repl import files
from perceptron_repl.data import numerals, strings
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Schema
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.limits import MAX_CLASSES, MAX_FILE_BYTES
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import grid, ties
from perceptron_repl.learn.document import Curve, Document, Label, Training, Version, Working
from perceptron_repl.learn.inputs import Curved, Scaling, Straight
from perceptron_repl.learn.kernels import Kernel
from perceptron_repl.learn.model import Model, Outcome, Verdict, one_or_each
from perceptron_repl.learn.settings import TIES, Settings, settings_from
from perceptron_repl.learn.task import Noise

FORMAT = 2
_LARGEST = 1e260  # training makes no number larger


def save(outcome: Outcome, path: files.Name, force: bool, values: Sequence[Label] = ()) -> None:
    """`values` are the answers as Python should give them back, if not just by their names."""
    model, schema, encoder = outcome.model, outcome.model.schema, outcome.model.schema.encoder
    inputs, curve = model.inputs, None
    straight = inputs.straight if isinstance(inputs, Curved) else inputs
    scaling = straight.scaling and (straight.scaling.centre.tolist(), straight.scaling.spread.tolist())
    if isinstance(inputs, Curved):
        support = (inputs.support / straight.one).tolist()
        curve = Curve(inputs.kernel.gamma, one_or_each(model.coefficients[:, :-1]), support, scaling)
    document = Document(
        FORMAT,
        features=encoder.features,
        categories={encoder.features[place]: names for place, names in encoder.categories.items()},
        flags=tuple(encoder.features[place] for place in sorted(encoder.flags)),
        fills_gaps=encoder.fills_gaps,
        typical=encoder.typical,
        label=schema.label,
        classes=schema.classes,
        positive=None if schema.positive is None else schema.classes[schema.positive],
        left_out=schema.left_out,
        origin=schema.origin,
        values=list(values or _values_of(schema.answers)),
        **model.stated(),
        curve=curve,
        working=Working(
            model.weights.tolist(), model.unit.as_integer_ratio(), straight.one, scaling, model.noise
        ),
        fractions=model.in_fractions,
        settings=outcome.settings._asdict(),
        training=Training(outcome.steps, outcome.updates, *outcome.verdict, outcome.epoch),
        alpha=one_or_each(outcome.alpha),
    )
    encode = msgspec.json.Encoder(enc_hook=float).encode
    fields = (
        b'  "%b": %b' % (name.encode(), encode(value))
        for name, value in msgspec.structs.asdict(document).items()
    )
    files.write_bytes(path, [b"{\n", b",\n".join(fields), b"\n}\n"], force)


def _values_of(names: tuple[str, ...]) -> Sequence[Label]:
    numbers = [value for name in names if (value := numerals.to_number(name)) is not None]
    if len(numbers) < len(names):
        return names
    return [int(value) for value in numbers] if all(value.is_integer() for value in numbers) else numbers


def load(name: files.Name) -> tuple[Outcome, list[Label]]:
    path = files.existing(name)
    try:
        _need(os.path.getsize(path) <= MAX_FILE_BYTES, "its size")
        text = path.read_text("utf-8-sig")
        version = msgspec.json.decode(text, type=Version).format
        if version <= FORMAT:
            document = msgspec.json.decode(text, type=Document)
            return _outcome(document), document.values
    except OSError as error:
        raise PerceptronError(f"Cannot read `{name}`: {error.strerror}.") from error
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise PerceptronError(
            f"`{name}` is not a saved model, or its JSON is damaged ({error}). "
            "Train and save it again; to load data, use CSV or .xlsx."
        ) from error
    raise PerceptronError(f"`{name}` has format {version}, from a newer version. Upgrade perceptron-repl.")


def _need(holds: object, field: str) -> None:
    if not holds:
        raise ValueError(f"{field} is wrong")


def _array(values: Any, field: str, *shape: int) -> Floats:
    array = np.array(values, float)
    _need(values is not None and array.size == np.prod(shape), field)
    _need(np.abs(array).max(initial=0) <= _LARGEST, field)
    return array.reshape(shape)


def _printable(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(strings.printable, names))


def _schema(document: Document) -> Schema:
    features, classes, typical, origin = (
        document.features,
        document.classes,
        document.typical,
        document.origin,
    )
    categories = {features.index(name): _printable(values) for name, values in document.categories.items()}
    flags = frozenset(map(features.index, document.flags))
    encoder = Encoder(_printable(features), categories, flags, document.fills_gaps, typical)
    if typical:
        _need((len(typical.medians), len(typical.means)) == (len(features), encoder.width), "typical")
    _need(typical or not document.fills_gaps, "typical")
    _need(len(set(classes)) == len(classes), "classes")
    _need(document.positive is not None or 2 < len(classes) <= MAX_CLASSES, "positive")
    if origin:
        places = {*origin.features, origin.label}
        _need(len(places) == len(features) + 1 and min(places) >= 0 and max(places) < origin.width, "origin")
    positive = None if document.positive is None else classes.index(document.positive)
    label, left_out = strings.printable(document.label), _printable(document.left_out)
    return Schema(encoder, label, _printable(classes), positive, left_out, origin)


def _settings(document: Document) -> Settings:
    """Any that a later version added are passed over: the weights hold what they did."""
    given = {name: value for name, value in document.settings.items() if name in Settings._fields}
    if given.get("kernel") != "poly":  # format 1 wrote a degree whatever the kernel
        given.pop("degree", None)
    if document.fractions:
        given |= {name: numerals.Ratio(given[name]) for name in ("rate", "margin") if name in given}
    return settings_from(**given)


def _scaling(parts: tuple[list[float], list[float]] | None, terms: int) -> Scaling | None:
    scaling = parts and Scaling(*_array(parts, "scaling", 2, terms))
    _need(not scaling or (scaling.spread > 0).all(), "scaling")
    return scaling


def _model(document: Document, schema: Schema, settings: Settings) -> Model:
    terms, curve, working = schema.encoder.width, document.curve, document.working
    _need(settings.is_curved == (curve is not None), "curve")
    width = len(curve.support) if curve else terms
    slopes = _array(curve.coefficients if curve else document.weights, "weights", schema.vectors, width)
    stated = np.column_stack([slopes, _array(document.bias, "bias", schema.vectors)])

    def inputs(straight: Straight) -> Straight | Curved:
        if not curve:
            return straight
        support = grid.in_units(_array(curve.support, "support", width, terms), straight.one)
        return Curved(straight, Kernel(settings.kernel, settings.degree or 2, curve.gamma), support)

    plain = inputs(Straight(_scaling(curve.scaling if curve else None, terms)))
    model = Model(
        schema,
        plain,
        stated,
        Fraction(1),
        Noise(0.0, ties.SLACK * bool(curve)),
        TIES[settings.tie],
        settings.margin,
    )
    if not working:
        return model
    exact = replace(
        model,
        inputs=inputs(Straight(_scaling(working.scaling, terms), working.denominator)),
        weights=_array(working.weights, "working", *stated.shape),
        unit=Fraction(*working.unit),
        noise=Noise(*working.noise),
    )
    # Weights that were edited by hand are the ones that count.
    with np.errstate(all="ignore"):
        is_same = np.allclose(
            exact.coefficients if curve else np.asarray(exact.planes), stated, rtol=1e-12, atol=0
        )
    return exact if is_same and float(exact.inputs.one) else model


def _outcome(document: Document) -> Outcome:
    schema, settings, training = _schema(document), _settings(document), document.training
    _need(len(document.values) == len(schema.answers), "values")
    verdict, alpha = Verdict(training.rows, training.wrong, training.mistakes), None
    if settings.form == "dual":
        alpha = _array(document.alpha, "alpha", schema.vectors, verdict.rows)
    model = replace(_model(document, schema, settings), in_fractions=document.fractions)
    return Outcome(model, settings, training.steps, training.updates, training.epoch, verdict, alpha)
