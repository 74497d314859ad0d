"""Train a perceptron in the terminal and see what it does."""

TYPE_CHECKING = False  # nothing is imported until it is used, so the program can set the process up first
if TYPE_CHECKING:
    from perceptron_repl.errors import PerceptronError
    from perceptron_repl.estimator import Perceptron, PerceptronCV

__all__ = ["Perceptron", "PerceptronCV", "PerceptronError"]
__version__ = "3.0.0"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from perceptron_repl import estimator

    return getattr(estimator, name)
