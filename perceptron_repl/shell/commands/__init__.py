"""The commands. Importing a module enters its commands in the table."""

from perceptron_repl.shell.commands import (
    asking,
    check,
    data,
    experiments,
    fitting,
    loading,
    manual,
    plotting,
    predicting,
    stepping,
    training,
    watching,
    writing,
)

__all__ = [
    "asking",
    "check",
    "data",
    "experiments",
    "fitting",
    "loading",
    "manual",
    "plotting",
    "predicting",
    "stepping",
    "training",
    "watching",
    "writing",
]
