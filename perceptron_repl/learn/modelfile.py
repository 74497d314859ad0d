"""Saving and loading a model. The manual describes the format."""

import dataclasses
import os
import zlib
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

import msgspec
import numpy as np
from msgspec import Meta, Struct

from perceptron_repl import files
from perceptron_repl.data import numerals, strings
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Origin, Schema
from perceptron_repl.data.encoder import Encoder, Typical
from perceptron_repl.data.features import KINDS, Feature
from perceptron_repl.data.limits import MAX_CLASSES, MAX_FILE_BYTES, MOST_TERMS_LISTED, check_terms
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import exact
from perceptron_repl.learn.calibration import Calibration
from perceptron_repl.learn.inputs import Inputs, Scaling, text_spans
from perceptron_repl.learn.kernels import Kernel, Support
from perceptron_repl.learn.model import Model, Outcome, Verdict, one_or_each
from perceptron_repl.learn.settings import Settings, settings_from
from perceptron_repl.learn.task import Noise
from perceptron_repl.learn.trees import DEPTHS, USUAL_TREES, Forest

FORMAT = 3
_LARGEST = 1e260  # training makes no number larger

Label: TypeAlias = str | int | float | bool
Count: TypeAlias = Annotated[int, Meta(ge=0)]
Whole: TypeAlias = Annotated[int, Meta(ge=1)]
Size: TypeAlias = Annotated[float, Meta(ge=0, le=_LARGEST)]
Vectors: TypeAlias = list[float | list[float]] | bytes  # one vector, a list of them, or many numbers packed


class Version(Struct):
    format: Whole


class Curve(Struct):
    gamma: Size
    coefficients: Vectors
    support: Vectors
    scaling: Vectors | None


class Trees(Struct):
    terms: list[list[Count]]
    thresholds: Vectors
    leaf_value: Size


class Working(Struct):
    """The loop's own numbers, with which the model settles ties as it did in training."""

    weights: Vectors
    unit: tuple[Whole, Whole]
    denominator: Whole
    scaling: Vectors | None
    noise: tuple[Size, Size]


class Probabilities(Struct):
    slopes: tuple[Size, Size]
    floor: Annotated[float, Meta(gt=0, le=1)]
    accuracy: float | None


class Training(Struct):
    steps: Count
    updates: Count
    rows: Count
    wrong: Count
    mistakes: Count
    epoch: Count | None = None


class Document(Version, kw_only=True):
    """The fields that later formats added have defaults, which are what the earlier files mean."""

    features: Annotated[tuple[str, ...], Meta(min_length=1)]
    kinds: list[dict[str, Any]] = []
    fills_gaps: bool = False
    typical: dict[str, tuple[float, ...]] | None = None
    label: str
    classes: Annotated[tuple[str, ...], Meta(min_length=1)]
    positive: str | None
    left_out: tuple[str, ...]
    origin: Origin | None
    values: list[Label]
    weights: Vectors | None
    bias: float | list[float]
    curve: Curve | None
    trees: Trees | None = None
    working: Working | None = None
    probabilities: Probabilities | None = None
    fractions: bool = False
    settings: dict[str, Any]
    training: Training
    alpha: Vectors | None


class EarlierDocument(Document, kw_only=True):
    """Formats 1 and 2 listed the categories and the flags in place of `kinds`."""

    categories: dict[str, Annotated[tuple[str, ...], Meta(min_length=1)]] = {}
    flags: tuple[str, ...] = ()


def save(outcome: Outcome, path: files.Name, force: bool, values: Sequence[Label] = ()) -> None:
    """Write the file. `values` are the answers as Python should give them back, if not by name."""
    model, schema, encoder = outcome.model, outcome.model.schema, outcome.model.schema.encoder
    (scaling, denominator, layer), order = model.inputs, encoder.column_of_term
    stated_scaling = scaling and _packed(np.array([scaling.centres, scaling.spread])[:, order])
    curve = trees = None
    if isinstance(layer, Support):
        support = _packed(layer.points[:, order] / denominator)
        curve = Curve(layer.kernel.gamma, one_or_each(model.coefficients[:, :-1]), support, stated_scaling)
    elif layer:
        trees = Trees(order.argsort()[layer.columns].tolist(), layer.thresholds.tolist(), layer.leaf_value)
    counted = model.weights if curve else model.weights[:, _file_order(encoder, model.weights.shape[1])]
    document = Document(
        FORMAT,
        features=encoder.names,
        kinds=[{"kind": feature.kind} | _fields_of(feature) for feature in encoder.features],
        fills_gaps=encoder.fills_gaps,
        typical=encoder.typical and encoder.typical._asdict(),
        label=schema.label,
        classes=schema.classes,
        positive=None if schema.positive is None else schema.classes[schema.positive],
        left_out=schema.left_out,
        origin=schema.origin,
        values=list(values or _values_of(schema.answers)),
        weights=None if model.planes is None else _packed(model.planes[:, :-1], one_or_each),
        bias=one_or_each(model.biases),
        curve=curve,
        trees=trees,
        working=Working(
            _packed(counted), model.unit.as_integer_ratio(), denominator, stated_scaling, model.noise
        ),
        probabilities=model.calibration and Probabilities(*model.calibration),
        fractions=model.in_fractions,
        settings=outcome.settings._asdict(),
        training=Training(outcome.steps, outcome.updates, *outcome.verdict, outcome.epoch),
        alpha=one_or_each(outcome.alpha),
    )
    encode = msgspec.json.Encoder(enc_hook=float).encode
    lines = (
        b'  "%b": %b' % (name.encode(), encode(value))
        for name, value in msgspec.structs.asdict(document).items()
    )
    files.write_bytes(path, [b"{\n", b",\n".join(lines), b"\n}\n"], force)


def load(name: files.Name) -> tuple[Outcome, list[Label]]:
    path = files.existing(name)
    try:
        _need(os.path.getsize(path) <= MAX_FILE_BYTES, "its size")
        text = path.read_text("utf-8-sig")
        version = msgspec.json.decode(text, type=Version).format
        if version <= FORMAT:
            document = msgspec.json.decode(text, type=Document if version == FORMAT else EarlierDocument)
            if isinstance(document, EarlierDocument):
                _migrate(document)
            return _outcome(document), document.values
    except OSError as error:
        raise PerceptronError(f"Cannot read `{name}`: {error.strerror}.") from error
    except (
        ValueError,
        TypeError,
        LookupError,
        OverflowError,
        RecursionError,
        zlib.error,
        msgspec.MsgspecError,
    ) as error:
        raise PerceptronError(
            f"`{name}` is not a saved model, or its JSON is damaged ({error}). "
            "Train and save it again; to load data, use CSV or .xlsx."
        ) from error
    raise PerceptronError(f"`{name}` has format {version}, from a newer version. Upgrade perceptron-repl.")


def _fields_of(feature: Feature) -> dict[str, Any]:
    return {field.name: getattr(feature, field.name) for field in dataclasses.fields(feature)[1:]}


def _values_of(names: tuple[str, ...]) -> Sequence[Label]:
    """Return the classes as numbers if they all are, and are written as numbers usually are."""
    numbers = [
        value for name in names if (value := numerals.to_number(name)) is not None and abs(value) < 1e300
    ]
    if len(set(numbers)) < len(names) or any(name[0] == "0" and name[1:2].isdigit() for name in names):
        return names
    return [int(value) for value in numbers] if all(value.is_integer() for value in numbers) else numbers


def _file_order(encoder: Encoder, size: int) -> np.ndarray:
    """Return the place in a vector of each term's weight, followed by those of any leaves and the bias."""
    return np.append(encoder.column_of_term, np.arange(encoder.width, size))


def _packed(array: Floats, as_lists: Any = np.ndarray.tolist) -> Any:
    if array.shape[1] <= MOST_TERMS_LISTED + 1:
        return as_lists(array)
    return zlib.compress(array.astype("<f8", order="C").data, 1)


def _array(values: Any, field: str, *shape: int) -> Floats:
    size = int(np.prod(shape))
    if isinstance(values, bytes):
        values = np.frombuffer(zlib.decompressobj().decompress(values, 8 * size + 8), "<f8")
    array = np.array(values, float)
    _need(values is not None and array.size == size, field)
    _need(max(array.max(initial=0), -array.min(initial=0)) <= _LARGEST, field)
    return array.reshape(shape)


def _need(holds: object, field: str) -> None:
    if not holds:
        raise ValueError(f"{field} is wrong")


def _migrate(document: EarlierDocument) -> None:
    """Fill in `kinds`, and cut `typical`, which covered every feature and term, down to the numbers."""
    old, numbers, first_terms, term = document.typical or {}, [], [], 0
    _need({*document.categories, *document.flags} <= {*document.features}, "features")
    for at, name in enumerate(document.features):
        if values := document.categories.get(name):
            document.kinds.append(
                {"kind": "category", "values": values, "shares": old["means"][term:][: len(values)]}
            )
        else:
            document.kinds.append({"kind": "flag" if name in document.flags else "number"})
            numbers.append(at)
            first_terms.append(term)
        term += len(values) if values else 1
    if old:
        places = {"medians": numbers, "means": first_terms, "spreads": numbers if old.get("spreads") else []}
        document.typical = {name: tuple(old[name][at] for at in each) for name, each in places.items()}
    if document.settings.get("kernel") != "poly":  # format 1 wrote a degree whatever the kernel
        document.settings.pop("degree", None)


def _printable(value: Any) -> Any:
    if isinstance(value, list | tuple) and value and isinstance(value[0], str):
        return tuple(map(_printable, value))
    return strings.printable(value) if isinstance(value, str) else value


def _encoder(document: Document) -> Encoder:
    features = []
    for name, kind in zip(document.features, document.kinds, strict=True):
        fields = {field: _printable(value) for field, value in (kind | {"name": name}).items()}
        features.append(msgspec.convert(fields, KINDS[kind["kind"]]))
    _need(all(feature.is_sound for feature in features), "kinds")
    typical = document.typical and Typical(**dict.fromkeys(Typical._fields, ()) | document.typical)
    encoder = Encoder(tuple(features), document.fills_gaps, typical or None)
    _need(typical or not document.fills_gaps, "typical")
    for name, figures in typical._asdict().items() if typical else ():
        if figures or name in ("medians", "means") or (name == "highs" and typical and typical.lows):
            _array(figures, "typical", len(encoder.dense))
    return encoder


def _schema(document: Document) -> Schema:
    classes, origin = document.classes, document.origin
    _need(len(set(classes)) == len(classes), "classes")
    _need(document.positive is not None or 2 < len(classes) <= MAX_CLASSES, "positive")
    if origin:
        places = {*origin.features, origin.label}
        _need(
            len(places) == len(document.features) + 1 and 0 <= min(places) <= max(places) < origin.width,
            "origin",
        )
    positive = None if document.positive is None else classes.index(document.positive)
    label, left_out = _printable(document.label), _printable(document.left_out)
    schema = Schema(_encoder(document), label, _printable(classes), positive, left_out, origin)
    check_terms(schema.encoder.width, schema.vectors)
    return schema


def _settings(document: Document) -> Settings:
    """Read the settings. Any that a later version added are passed over: the weights hold what they did."""
    given = {name: value for name, value in document.settings.items() if name in Settings._fields}
    if document.fractions:
        given |= {name: numerals.Ratio(given[name]) for name in ("rate", "margin") if name in given}
    return settings_from(**given)


def _inputs(
    document: Document, encoder: Encoder, settings: Settings, stated_scaling: Any, denominator: int
) -> Inputs:
    curve, trees, scaling, back = document.curve, document.trees, None, encoder.column_of_term.argsort()
    _need(
        (settings.has_kernel, settings.kernel == "trees") == (curve is not None, trees is not None), "curve"
    )
    if stated_scaling is not None:
        centres, spread = _array(stated_scaling, "scaling", 2, encoder.width)[:, back]
        _need((spread > 0).all(), "scaling")
        scaling = Scaling(centres[: len(encoder.dense)], spread, text_spans(encoder))
    if curve:
        count = np.shape(curve.coefficients)[-1]
        points = exact.in_units(_array(curve.support, "support", count, encoder.width)[:, back], denominator)
        kernel = Kernel(settings.kernel, settings.degree or 2, curve.gamma)
        return Inputs(scaling, denominator, Support(kernel, points, denominator))
    if trees:
        shape = max(DEPTHS), settings.trees or USUAL_TREES
        columns = encoder.column_of_term[np.reshape(trees.terms, shape)]
        return Inputs(
            scaling, 1, Forest(columns, _array(trees.thresholds, "trees", *shape), trees.leaf_value)
        )
    return Inputs(scaling, denominator)


def _model(document: Document, schema: Schema, settings: Settings) -> Model:
    """Use the loop's own numbers, unless the file has none or its stated weights were edited by hand."""
    encoder, curve, working = schema.encoder, document.curve, document.working

    def model_of(inputs: Inputs, vectors: Floats, unit: Fraction, noise: Noise) -> Model:
        vectors = vectors if curve else vectors[:, _file_order(encoder, vectors.shape[1]).argsort()]
        return Model(schema, settings, inputs, np.ascontiguousarray(vectors), unit, noise)

    width = np.shape(curve.coefficients)[-1] if curve else encoder.width
    if working:
        inputs = _inputs(document, encoder, settings, working.scaling, working.denominator)
        width += inputs.layer.leaf_count if isinstance(inputs.layer, Forest) else 0
        counted = _array(working.weights, "working", schema.vectors, width + 1)
        model = model_of(inputs, counted, Fraction(*working.unit), Noise(*working.noise))
        _need(float(inputs.one) and float(model.unit) <= _LARGEST, "working")
        if document.trees:
            return model
    slopes = _array(curve.coefficients if curve else document.weights, "weights", schema.vectors, width)
    stated = np.column_stack([slopes, _array(document.bias, "bias", schema.vectors)])
    with np.errstate(all="ignore"):
        if working and np.allclose(
            model.coefficients if model.planes is None else model.planes, stated, 1e-12, 0
        ):
            return model
    inputs = _inputs(document, encoder, settings, curve and curve.scaling, 1)
    if working and not curve and (scaling := model.inputs.scaling) and scaling.texts:
        inputs = Inputs(scaling.of_text_alone())
    return model_of(inputs, stated, Fraction(1), Noise(0.0, exact.SLACK * bool(curve)))


def _outcome(document: Document) -> Outcome:
    schema, settings, training = _schema(document), _settings(document), document.training
    _need(len(document.values) == len(schema.answers), "values")
    verdict, alpha = Verdict(training.rows, training.wrong, training.mistakes), None
    if settings.form == "dual":
        alpha = _array(document.alpha, "alpha", schema.vectors, verdict.rows)
    stated = document.probabilities
    model = dataclasses.replace(
        _model(document, schema, settings),
        in_fractions=document.fractions,
        calibration=Calibration(*msgspec.structs.astuple(stated)) if stated else None,
    )
    return Outcome(model, settings, training.steps, training.updates, training.epoch, verdict, alpha)
