"""The forms of the perceptron. Each sets a task up for the loop, and reads its numbers back as a model."""

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.forms.dual import Dual, Kernelised
from perceptron_repl.learn.forms.primal import Primal
from perceptron_repl.learn.settings import Settings


def form_for(data: Dataset, settings: Settings, start: tuple[float, ...]) -> Primal:
    kind = Kernelised if settings.is_curved else Dual if settings.form == "dual" else Primal
    return kind(data, settings, start)
