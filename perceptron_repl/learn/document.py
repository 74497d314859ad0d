"""The fields of a model file, with their types.

Those that later formats add have defaults, which are what the earlier files mean.
"""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

from perceptron_repl.data.dataset import Origin
from perceptron_repl.data.encoder import Typical

Label: TypeAlias = str | int | float | bool
Count: TypeAlias = Annotated[int, Meta(ge=0)]
Whole: TypeAlias = Annotated[int, Meta(ge=1)]
Size: TypeAlias = Annotated[float, Meta(ge=0)]
Vectors: TypeAlias = list[float | list[float]]  # one vector, or a list with one for each class


class Version(Struct):
    format: Whole


class Curve(Struct):
    gamma: Size
    coefficients: Vectors
    support: list[list[float]]
    scaling: tuple[list[float], list[float]] | None


class Working(Struct):
    """The loop's own numbers, with which the model settles ties as it did in training."""

    weights: list[list[float]]
    unit: tuple[Whole, Whole]
    denominator: Whole
    scaling: tuple[list[float], list[float]] | None
    noise: tuple[Size, Size]


class Training(Struct):
    steps: Count
    updates: Count
    rows: Count
    wrong: Count
    mistakes: Count
    epoch: Count | None = None


class Document(Version, kw_only=True):
    features: Annotated[tuple[str, ...], Meta(min_length=1)]
    categories: dict[str, Annotated[tuple[str, ...], Meta(min_length=1)]] = {}
    flags: tuple[str, ...] = ()
    fills_gaps: bool = False
    typical: Typical | None = None
    label: str
    classes: Annotated[tuple[str, ...], Meta(min_length=1)]
    positive: str | None
    left_out: tuple[str, ...]
    origin: Origin | None
    values: list[Label]
    weights: Vectors | None
    bias: float | list[float]
    curve: Curve | None
    working: Working | None = None
    fractions: bool = False
    settings: dict[str, Any]
    training: Training
    alpha: Vectors | None
