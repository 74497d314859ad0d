"""The commands. Importing a module enters its commands in the table, in the order that `help` shows."""

from perceptron_repl.shell.commands import data, training, stepping, looking, check, trials, files, manual  # noqa: F401, I001
