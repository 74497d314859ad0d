"""The commands. Importing a module enters its commands in the table."""

from perceptron_repl.shell.commands import (
    asking,
    check,
    data,
    fitting,
    loading,
    manual,
    plotting,
    predicting,
    stepping,
    training,
    trials,
    watching,
    writing,
)

__all__ = [
    "asking",
    "check",
    "data",
    "fitting",
    "loading",
    "manual",
    "plotting",
    "predicting",
    "stepping",
    "training",
    "trials",
    "watching",
    "writing",
]
