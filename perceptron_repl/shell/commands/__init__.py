"""The commands. Importing a module enters its commands in the table."""

from perceptron_repl.shell.commands import (  # noqa: F401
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
