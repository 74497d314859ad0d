"""Train a perceptron in the terminal and see what it does."""

from typing import TYPE_CHECKING

from perceptron_repl.errors import PerceptronError

if TYPE_CHECKING:
    from perceptron_repl.estimator import Perceptron

__all__ = ["Perceptron", "PerceptronError"]
__version__ = "2.0.0"


def __getattr__(name: str) -> object:
    # Imported on first use, so that the program can set the process up before numpy loads.
    if name == "Perceptron":
        from perceptron_repl.estimator import Perceptron

        return Perceptron
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
