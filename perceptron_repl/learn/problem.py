"""Sets data and settings up as a task for the rule, and reads the rule's numbers back as a model."""

import numpy as np

from perceptron_repl.data.arrays import Floats, aligned_copy, built
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import rule
from perceptron_repl.learn.kernels import Kernel
from perceptron_repl.learn.model import Curve, Model, Scaling
from perceptron_repl.learn.order import Order
from perceptron_repl.learn.settings import TIES, Settings
from perceptron_repl.learn.ties import MOST_PLACES, ROUNDING, Ties, decimal_places, places_of, spacing
from perceptron_repl.wording import counted

_KEEP = {"last": rule.LAST, "pocket": rule.POCKET, "average": rule.AVERAGE}
_MAX_START = 1e200  # in the rule's units; times any data, it cannot overflow


def _standardised(data: Dataset) -> tuple[Scaling, Floats]:
    """A feature that never varies becomes 0."""
    least, most = data.extent
    varies = most - least > 1e-150  # below this its square is lost
    centre = np.where(varies, data.means, least)
    points = built("Scaling", data.x.shape, lambda rows: data.x[rows] - centre)
    spread = np.where(varies, np.sqrt(np.einsum("ij,ij->j", points, points) / len(data)), 1.0)
    points /= spread
    return Scaling(centre, spread), points


class Problem:
    def __init__(self, data: Dataset, settings: Settings, order: Order) -> None:
        if len(data.schema.classes) < 2:
            raise PerceptronError(
                f"Every row is {data.schema.classes[0]}. `add` a row of the other class first."
            )
        self.data, self.settings = data, settings
        self.scaling: Scaling | None
        self.scaling, self.points = _standardised(data) if settings.scale else (None, data.x)
        self.dual = settings.form == "dual"
        self.curved = settings.kernel != "linear"
        self.kernel = Kernel(settings.kernel, settings.degree, self._gamma())

        places = None if settings.scale or settings.kernel == "rbf" else decimal_places(data.x)
        self._weight_places = self._find_weight_places(places)
        self.ties = self._find_ties(places)
        rows = self.kernel.gram(self.points) if self.dual else self.points
        rows = aligned_copy(rows) if 1000 < rows.size < 200_000 else rows.view()
        rows.flags.writeable = False  # as some callers' arrays are, so one compiled loop serves all
        tolerance = self.ties.tolerance(places) / settings.rate
        tie, keep = TIES[settings.tie], _KEEP[settings.keep]
        self.task = rule.Task(rows, data.y, tolerance, tie, self.dual, order.pick, keep, self._waits(order))

    def _waits(self, order: Order) -> bool:
        """Whether the loop would wait for memory. In file order, the processor foresees all but long rows."""
        if self.dual or order.pick != rule.AS_GIVEN:
            return False
        if order.repeats:
            return self.points.size > 3_000_000 and self.points.shape[1] >= 128
        return self.points.size > 200_000

    def _gamma(self) -> float:
        if self.settings.kernel != "rbf":
            return 0.0
        return self.settings.gamma or 1 / (max(self.points.shape[1] * float(self.points.var()), 1e-300))

    def _find_weight_places(self, data_places: int | None) -> int | None:
        if data_places is None or self.curved:
            return None
        rate = places_of(self.settings.rate)
        start = decimal_places(np.array(self.settings.start)) if self.settings.start else 0
        return None if rate is None or start is None else max(rate + data_places, start)

    def _find_ties(self, data_places: int | None) -> Ties:
        settings = self.settings
        if settings.scale or settings.kernel == "rbf":
            return Ties(rounding=ROUNDING * settings.rate)
        if any(settings.start or ()):
            return Ties(spacing(self._weight_places))
        power = settings.degree if self.curved else 1
        return Ties(settings.rate * spacing(data_places) ** power, power)

    def first_state(self) -> rule.State:
        rows, features = self.data.x.shape
        start = self.settings.start
        if start is not None and len(start) != features + 1:
            raise PerceptronError(
                f"--start takes {counted(features, 'weight')} and then the bias, {features + 1} in all."
            )
        weights = np.zeros(2 * rows + 1 if self.dual else features + 1)
        if start and any(start):
            weights[:] = start
            if self.scaling:
                weights[-1] += weights[:-1] @ self.scaling.centre
                weights[:-1] *= self.scaling.spread
            if np.abs(weights).max() > _MAX_START * self.settings.rate:
                raise PerceptronError("--start is so large beside --rate that scores would overflow.")
            weights /= self.settings.rate
        if self.task.keep != rule.POCKET:
            return rule.State(weights, np.zeros_like(weights), 0, 0, 0, 0)
        return rule.State(weights, weights.copy(), 0, 0, 0, self.model(weights).judge(self.data).mistakes)

    def kept(self, state: rule.State) -> tuple[Floats, int]:
        """The weights to keep, and over how many steps they are averaged."""
        if self.task.keep == rule.AVERAGE and state.step:
            return state.weights - state.memory / state.step, state.step
        return state.memory if self.task.keep == rule.POCKET else state.weights, 1

    def alpha(self, weights: Floats) -> Floats:
        """From dual weights, or from a stack of them."""
        return self._times_rate(np.abs(weights[..., len(self.data) : -1]))

    def bias(self, weights: Floats) -> Floats:
        """From dual weights, or from a stack of them."""
        return self._times_rate(weights[..., -1])

    def _times_rate(self, values: Floats) -> Floats:
        # Three times 0.1 is not 0.3, but three tenths is.
        per_unit = 1 / self.settings.rate
        return values / per_unit if per_unit.is_integer() else values * self.settings.rate

    def line(self, weights: Floats, averaged: int = 1) -> Floats:
        """w and then b, in the data's own units. Also takes a stack of weights."""
        if self.dual:
            primal = weights[..., len(self.data) : -1] @ self.points
            weights = np.concatenate([primal, weights[..., -1:]], axis=-1)
        line, floor = self._times_rate(weights), max(self.ties.rounding, self.ties.grid / averaged / 2)
        line[np.abs(line) < floor] = 0
        if self.scaling:
            line[..., :-1] /= self.scaling.spread
            bias = line[..., -1] - line[..., :-1] @ self.scaling.centre
            line[..., -1] = np.where(np.abs(bias) < floor, 0, bias)
        elif averaged == 1 and self._weight_places is not None and self._weight_places <= MOST_PLACES:
            line = line.round(self._weight_places)
        return line + 0.0  # never -0

    def model(self, weights: Floats, averaged: int = 1) -> Model:
        schema, tie = self.data.schema, self.task.tie
        ties = self.ties._replace(grid=self.ties.grid / averaged)
        if not self.curved:
            line = self.line(weights, averaged)
            return Model(schema, line[:-1], float(line[-1]), tie, ties)
        pulls = self.alpha(weights) * self.data.y
        curve = Curve(self.kernel, self.points[pulls != 0], self.scaling)
        return Model(schema, pulls[pulls != 0], float(self.bias(weights)), tie, ties, curve)
