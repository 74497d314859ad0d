"""The settings of a run. Flags, checks, help, Python's parameters and the model file follow this table."""

from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple

import numpy as np

from perceptron_repl.data import numerals
from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.loop import BY_EPOCH, BY_UPDATE
from perceptron_repl.learn.order import ORDERS
from perceptron_repl.learn.task import ALL_RIVALS, BEST_RIVAL, ONE_VS_REST
from perceptron_repl.learn.trees import MAX_TREES, USUAL_TREES
from perceptron_repl.wording import suggestion

TIES = {"mistake": 0, "negative": -1, "positive": 1}  # as `Task.tie` has them
MULTICLASS = {"best": BEST_RIVAL, "all": ALL_RIVALS, "one-vs-rest": ONE_VS_REST}
DECAYS = {"epoch": BY_EPOCH, "update": BY_UPDATE}
KERNEL_OF = {"degree": "poly", "gamma": "rbf", "trees": "trees"}  # each kernel's own setting
MAX_DEGREE = 20


class About(NamedTuple):
    shown: str  # what stands for the value in `help`; empty for a flag
    help: str
    words: tuple[str, ...] = ()  # values that it takes by name
    parse: Callable[[str], Any] | None = None  # any other value, from text
    check: Callable[[Any], Any] | None = None  # the same value from anywhere; says what it must be


def count(value: object, least: int = 0, most: float = float("inf")) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        limit = "up" if most == float("inf") else f"to the limit of {most}"
        raise PerceptronError(f"must be a whole number from {least} {limit}, not {value!r}")
    return int(value)


def _within(value: Any, least: float, kind: str) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= MAX_MAGNITUDE:
        raise PerceptronError(f"must be {kind}, from {least:g} to {MAX_MAGNITUDE:g}")
    return value if isinstance(value, numerals.Ratio) else float(value)


def _positive(value: object) -> float:
    return _within(value, 1 / MAX_MAGNITUDE, "a positive number")


def flag(value: Any) -> bool:
    if np.ndim(value) or value not in (True, False):
        raise PerceptronError(f"is on or off, not {value!r}")
    return bool(value)


def _weights(values: Any) -> tuple[float, ...]:
    return tuple(_within(value, -MAX_MAGNITUDE, "numbers") for value in np.array(values, object).ravel())


def _parse_start(text: str) -> tuple[Any, ...]:
    """Read one list of numbers or, between semicolons, a list for each class.

    >>> _parse_start("1,2,0; 3,4,0"), _parse_start("1,5; 2; 0")
    (((1.0, 2.0, 0.0), (3.0, 4.0, 0.0)), (1.5, 2.0, 0.0))
    """
    parts = numerals.plain(text).rstrip("; ").split(";")
    if len(parts) == 1 or not all("," in part or " " in part.strip() for part in parts):
        return numerals.parse_numbers(text)
    vectors = tuple(numerals.parse_numbers(part.strip()) for part in parts)
    if len(set(map(len, vectors))) > 1:
        raise PerceptronError("Each class needs as many numbers as the others.")
    return vectors


def _rows(rows: Any) -> tuple[int, ...]:
    if np.ndim(rows) != 1 or not len(rows) or not all(isinstance(r, Integral) and int(r) > 0 for r in rows):
        raise PerceptronError("takes a name, or rows, which count from 1")
    return tuple(map(int, rows))


_ORDER = About(
    "ORDER",
    "random, cyclic, shuffled, shuffled-once, balanced, first-mistake, random-mistake, or rows like 1,3,3,2",
    tuple(ORDERS),
    lambda text: tuple(numerals.parse_whole(row.strip()) for row in numerals.plain(text).split(",")),
    _rows,
)
_RATE = About("X", "the learning rate, or eta (0.1)", parse=numerals.parse_number, check=_positive)
_START = About(
    "W1,W2,B", "the first weights and bias (zeros), or random", ("random",), _parse_start, _weights
)
_SEED = About("N", "the same seed repeats the run (a fresh one)", parse=numerals.parse_whole, check=count)
_TIE = About("RULE", "a score of 0 is a mistake, or predicts negative or positive", tuple(TIES))
_BIAS = About("HOW", "learn it, or keep it fixed at its start: 0, or -threshold", ("learn", "fixed"))
_MARGIN = About(
    "X",
    "a row updates when y*score is at most this (0)",
    parse=numerals.parse_number,
    check=lambda value: _within(value, 0, "a number"),
)
_BATCH = About("", "add up each epoch's mistakes as one update", check=flag)
_KEEP = About("WHICH", "the last, pocket (best so far) or average weights", ("last", "pocket", "average"))
_FORM = About("FORM", "primal, or dual: alpha and inner products", ("primal", "dual"))
_KERNEL = About(
    "KERNEL",
    "linear, or for a curve poly (with its --degree), rbf (--gamma) or trees (--trees)",
    ("linear", "poly", "rbf", "trees"),
)
_DEGREE = About(
    "N", "of the poly kernel (2)", (), numerals.parse_whole, partial(count, least=1, most=MAX_DEGREE)
)
_TREES = About(
    "N", f"how many trees ({USUAL_TREES})", (), numerals.parse_whole, partial(count, least=1, most=MAX_TREES)
)
_MULTICLASS = About("WHO", "who loses a row: the best rival, all, or one-vs-rest", tuple(MULTICLASS))
_DECAY = About("WHEN", "the rate falls as 1/(1 + t), by epoch or update (never)", tuple(DECAYS))
_CLIP = About("", "in training, pull far outliers in", check=flag)
_PAIRS = About("", "text also gives a term for each two neighbouring words", check=flag)
_GAMMA = About(
    "X", "of the rbf kernel (1 / (features * variance))", parse=numerals.parse_number, check=_positive
)
_SCALE = About("", "standardise the features; results stay in their own units", check=flag)


class Settings(NamedTuple):
    order: Annotated[str | tuple[int, ...], _ORDER] = "random"
    rate: Annotated[float, _RATE] = 0.1
    start: Annotated[str | tuple[float, ...] | None, _START] = None
    seed: Annotated[int | None, _SEED] = None
    tie: Annotated[str, _TIE] = "mistake"
    bias: Annotated[str, _BIAS] = "learn"
    margin: Annotated[float, _MARGIN] = 0.0
    batch: Annotated[bool, _BATCH] = False
    keep: Annotated[str, _KEEP] = "last"
    form: Annotated[str | None, _FORM] = None  # the kernel decides
    kernel: Annotated[str, _KERNEL] = "linear"
    degree: Annotated[int | None, _DEGREE] = None
    gamma: Annotated[float | None, _GAMMA] = None
    trees: Annotated[int | None, _TREES] = None
    scale: Annotated[bool, _SCALE] = False
    clip: Annotated[bool, _CLIP] = False
    pairs: Annotated[bool, _PAIRS] = False
    multiclass: Annotated[str, _MULTICLASS] = "best"
    decay: Annotated[str | None, _DECAY] = None

    @property
    def is_curved(self) -> bool:
        return self.kernel != "linear"

    @property
    def has_kernel(self) -> bool:
        """Say whether it curves by inner products, which takes the dual form. Trees are primal."""
        return self.kernel in ("poly", "rbf")

    @property
    def is_random(self) -> bool:
        """Say whether the seed plays a part."""
        has_random_order = isinstance(self.order, str) and ORDERS[self.order].is_random
        return has_random_order or self.start == "random" or self.kernel == "trees"

    @property
    def scans(self) -> bool:
        """Say whether a step may judge every row, to pick a mistake or to fill the pocket."""
        return self.keep == "pocket" or self.order in ("first-mistake", "random-mistake")

    @property
    def has_start(self) -> bool:
        return any(self.start or ())

    def changed(self, *always: str) -> dict[str, Any]:
        """Return the settings that are not the defaults, and those that are named."""
        values = self._asdict().items()
        return {
            name: value for name, value in values if value != self._field_defaults[name] or name in always
        }

    def typed(self, *always: str) -> str:
        """Write them as options on a command line, leaving out defaults and a seed that plays no part."""
        options = []
        for name, value in self.changed(*always).items():
            parts = value if isinstance(value, tuple) else (value,)
            text = ",".join(
                numerals.as_typed(part) if isinstance(part, float) else str(part) for part in parts
            )
            if name != "seed" or self.is_random:
                options.append(f"--{name}" if value is True else f"--{name} {text}")
        return " ".join(options)


ABOUT: dict[str, About] = {name: kind.__metadata__[0] for name, kind in Settings.__annotations__.items()}


def checked(name: str, value: Any, check: Callable[[Any], Any] | None, words: tuple[str, ...] = ()) -> Any:
    if words and (isinstance(value, str) or not check):
        if not isinstance(value, str) or value not in words:
            raise PerceptronError(f"There is no --{name} `{value}`. {suggestion(str(value), words)}")
        return value
    try:
        return check(value) if check else value
    except PerceptronError as error:
        raise PerceptronError(f"--{name} {error}.") from error


def settings_from(**given: Any) -> Settings:
    """Check and return the defaults plus whatever is given and not None."""
    values = {
        name: checked(name, value, ABOUT[name].check, ABOUT[name].words)
        for name, value in given.items()
        if value is not None
    }
    settings = Settings(**values)
    _refuse_odd_mixes(settings)
    return settings._replace(
        form="dual" if settings.has_kernel or settings.form == "dual" else None,
        # A batch is every row once, which rows drawn at random are not.
        order="cyclic" if settings.batch and settings.order == "random" else settings.order,
    )


def _refuse_odd_mixes(settings: Settings) -> None:
    if settings.is_curved and settings.form == ("primal" if settings.has_kernel else "dual"):
        raise PerceptronError(
            f"--kernel {settings.kernel} cannot go with --form {settings.form}. Leave --form out."
        )
    for name, kernel in KERNEL_OF.items():
        if getattr(settings, name) is not None and settings.kernel != kernel:
            raise PerceptronError(
                f"--{name} goes only with --kernel {kernel}. Add that, or leave --{name} out."
            )
    if settings.has_start and (settings.is_curved or settings.form == "dual"):
        dual = f"--kernel {settings.kernel}" if settings.is_curved else "--form dual"
        raise PerceptronError(f"--start cannot go with {dual}, which starts from 0. Leave one out.")
    if settings.batch and settings.order in ("balanced", "first-mistake", "random-mistake"):
        raise PerceptronError(
            f"--batch scores every row once, so it cannot go with --order {settings.order}."
        )
