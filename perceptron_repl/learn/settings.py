"""The settings of a run, and which of them go together."""

from numbers import Integral, Real
from typing import Any, NamedTuple

from perceptron_repl.data import spelling
from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.order import ORDERS
from perceptron_repl.wording import suggestion

TIES = {"mistake": 0, "negative": -1, "positive": 1}  # the label for which a score of 0 is right
CHOICES = {
    "order": tuple(ORDERS),
    "tie": tuple(TIES),
    "keep": ("last", "pocket", "average"),
    "form": ("primal", "dual"),
    "kernel": ("linear", "poly", "rbf"),
}
MAX_DEGREE = 20


class Settings(NamedTuple):
    order: str | tuple[int, ...] = "random"
    rate: float = 0.1
    start: tuple[float, ...] | None = None
    seed: int | None = None
    tie: str = "mistake"
    keep: str = "last"
    form: str = "primal"
    kernel: str = "linear"
    degree: int = 2
    gamma: float | None = None
    scale: bool = False

    def typed(self, *always: str) -> str:
        """As options on a command line, leaving out defaults."""
        options = []
        for name, value in self._asdict().items():
            if value != self._field_defaults[name] or name in always:
                parts = value if isinstance(value, tuple) else (value,)
                text = ",".join(
                    spelling.exact(part) if isinstance(part, float) else str(part) for part in parts
                )
                options.append(f"--{name}" if value is True else f"--{name} {text}")
        return " ".join(options)


def count(name: str, value: object, least: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise PerceptronError(f"--{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def _within(name: str, value: object, least: float) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= MAX_MAGNITUDE:
        kind = "a positive number" if least > 0 else "numbers"
        raise PerceptronError(f"--{name} must be {kind}, from {least:g} to {MAX_MAGNITUDE:g}.")
    return float(value)


def _checked(name: str, value: Any) -> object:
    if name == "order" and not isinstance(value, str) and hasattr(value, "__len__") and len(value):
        if not all(isinstance(row, Integral) and int(row) > 0 for row in value):
            raise PerceptronError("--order takes rows, which count from 1.")
        return tuple(map(int, value))
    if name in CHOICES:
        if value not in CHOICES[name]:
            raise PerceptronError(f"There is no --{name} `{value}`. {suggestion(str(value), CHOICES[name])}")
        return value
    if name == "start":
        return tuple(
            _within(name, part, -MAX_MAGNITUDE) for part in (value if hasattr(value, "__len__") else [value])
        )
    if name in ("rate", "gamma"):
        return _within(name, value, 1 / MAX_MAGNITUDE)
    return bool(value) if name == "scale" else count(name, value, least=int(name == "degree"))


def settings_from(**given: Any) -> Settings:
    """The defaults plus whatever is given and not None."""
    checked: dict[str, Any] = {
        name: _checked(name, value) for name, value in given.items() if value is not None
    }
    settings = Settings(**checked)
    if settings.kernel != "linear":
        if checked.get("form") == "primal":
            raise PerceptronError(
                f"--kernel {settings.kernel} cannot go with --form primal. Leave --form out."
            )
        settings = settings._replace(form="dual")
    for name, kernel in (("degree", "poly"), ("gamma", "rbf")):
        if name in checked and settings.kernel != kernel:
            raise PerceptronError(
                f"--{name} goes only with --kernel {kernel}. Add that, or leave --{name} out."
            )
    if settings.degree > MAX_DEGREE:
        raise PerceptronError(f"--degree is past the limit of {MAX_DEGREE}.")
    if settings.form == "dual" and any(settings.start or ()):
        dual = "--form dual" if settings.kernel == "linear" else f"--kernel {settings.kernel}"
        raise PerceptronError(f"--start cannot go with {dual}, which starts from alpha = 0. Leave one out.")
    return settings
