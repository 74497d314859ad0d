"""What Tab offers, from the command table and the workspace."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from perceptron_repl.data import query, strings
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell import command
from perceptron_repl.shell.command import COMMANDS, Command, Parameter
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog


class Offer(NamedTuple):
    text: str
    replaces: int  # characters before the cursor
    about: str = ""


def completions(workspace: Workspace, line: str) -> Iterator[Offer]:
    is_command = line.partition(" ")[0].lower() in COMMANDS and " " in line
    if workspace.has_model and not is_command:
        yield from (Offer(*offer) for offer in query.offers(line, workspace.schema.encoder))
    *before, typed = command.raw_words(line + "\0")  # the mark stands for the cursor
    typed, before = typed[:-1], list(map(command.unquoted, before))
    start = command.unquoted(typed)
    if not before:
        offers = {name: COMMANDS[name].summary for name in sorted(COMMANDS)} | {"quit": "leave"}
    elif entry := COMMANDS.get(before[0].lower()):
        parameter, bare_words = _parameter_at(entry, before[1:])
        values = [] if parameter is None else _values(workspace, parameter, start, " ".join(bare_words))
        offers = dict.fromkeys(values, "")
        is_options_value = parameter and parameter.name == before[-1]
        if not is_options_value and (start.startswith("-") or not offers):
            offers = {name: option.help for name, option in entry.options.items() if name not in before}
    else:
        return
    for text, about in offers.items():
        if text.lower().startswith(start.lower()) and text == strings.printable(text):
            # A folder's quote stays open, to go on into it.
            shown = strings.quoted(text)
            yield Offer(shown.removesuffix('"') if text.endswith(os.sep) else shown, len(typed), about)


def _parameter_at(entry: Command, given: list[str]) -> tuple[Parameter | None, list[str]]:
    """Return the parameter that the next word is for, and the bare words so far."""
    waiting, bare_words = None, []
    for word in given:
        if not waiting and not word.startswith("--"):
            bare_words.append(word)
        option = None if waiting else entry.options.get(word)
        waiting = option if option and option.shown else None
    if entry.name == "compare" and bare_words and not waiting:  # the values are those of the named setting
        return entry.options.get(f"--{bare_words[0]}"), bare_words
    return waiting or next(iter(entry.positionals[len(bare_words) :]), None), bare_words


def _values(workspace: Workspace, parameter: Parameter, start: str, source: str) -> Iterable[str]:
    yield from parameter.offers
    kind, data = parameter.also_offers, workspace.now.data
    if kind == command.SOURCES:
        yield from catalog.BUNDLED
    if kind in (command.SOURCES, command.FILES):
        yield from _paths(start)
    elif kind == command.COMMAND_NAMES:
        yield from COMMANDS
    elif kind == command.FEATURES and data:
        yield from data.schema.features
    elif kind in (command.COLUMNS, command.CLASSES):
        listed = start[: start.rfind(",") + 1]
        with suppress(PerceptronError):
            heads, classes = catalog.glance(source)
            yield from (listed + name for name in (heads if kind == command.COLUMNS else classes) if name)


def _paths(start: str) -> Iterator[str]:
    folder, name = os.path.split(start)
    with suppress(OSError, ValueError):
        for entry in sorted(os.scandir(os.path.expanduser(folder) or "."), key=lambda entry: entry.name):
            if name.startswith(".") or not entry.name.startswith("."):
                yield os.path.join(folder, entry.name) + (os.sep if entry.is_dir() else "")
