"""The table of commands, from which parsing, completion, `help` and the reference all work."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from perceptron_repl.data import numerals
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.topics import pointer
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import suggestion

# What else Tab may offer for a parameter, beside fixed words.
FILES, SOURCES, COLUMNS, CLASSES, FEATURES, COMMAND_NAMES = range(6)

# A quote may be left open, as in mid-typing. A backslash escapes only a space, so Windows paths survive.
_QUOTED = r""""([^"]*)"?|(?<![^\s,=])'([^']*)'?"""
_WORD = re.compile(rf"(?:{_QUOTED}|\\ |,\s+(?!--)|\S)+")


class Result(NamedTuple):
    """What a command did, as JSON and as text. Only the one that is wanted is worked out."""

    json: Callable[[], dict[str, Any]]
    text: Callable[[Screen], Iterable[str]]


class Parameter(NamedTuple):
    name: str  # `--rate` for an option, `steps` for a bare word
    shown: str  # what stands for its value in the usage; empty for a flag
    help: str
    parse: Callable[[str], Any] = str
    offers: Sequence[str] = ()
    also_offers: int | None = None
    required: bool = False
    takes_rest: bool = False  # whether it takes all the remaining words, as one value
    is_list: bool = False  # whether it takes all the remaining words, each as a value
    keeps_quotes: bool = False

    @property
    def is_option(self) -> bool:
        return self.name.startswith("--")

    @property
    def usage(self) -> str:
        return f"{self.name} {self.shown}".strip() if self.is_option else self.shown


Handler: TypeAlias = Callable[..., Result]


class Command(NamedTuple):
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    examples: tuple[str, ...]
    handler: Handler

    @property
    def description(self) -> str:
        return " ".join((self.handler.__doc__ or self.summary).split())

    @property
    def options(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.parameters if parameter.is_option}

    @property
    def positionals(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if not parameter.is_option]

    @property
    def usage(self) -> str:
        return " ".join(
            [self.name, *(each.shown if each.required else f"[{each.shown}]" for each in self.positionals)]
        )

    def parse(self, given: list[str]) -> dict[str, Any]:
        """Return the handler's keyword arguments."""
        texts: dict[Parameter, list[str]] = {}
        waiting, remaining, previous = self.positionals, iter(given), None
        for word in remaining:
            if word.startswith("--"):
                parameter, text = self._option(word, remaining)
                if parameter in texts:
                    raise PerceptronError(f"{parameter.name} is given twice. Give it once.")
            elif previous and (previous.takes_rest or previous.is_list):
                parameter, text = previous, word
            elif waiting:
                parameter, text = waiting.pop(0), word
            else:
                raise self._unexpected(word, given, previous)
            texts.setdefault(parameter, []).append(text)
            previous = parameter
        if waiting and waiting[0].required:
            raise PerceptronError(f"`{self.name}` needs {waiting[0].shown}. {self._hint}")
        return {
            parameter.name.removeprefix("--"): words
            if parameter.is_list
            else self._value(parameter, " ".join(words))
            for parameter, words in texts.items()
        }

    @property
    def _hint(self) -> str:
        return f"Try `{self.examples[0]}`, or `help {self.name}`."

    def _unexpected(self, word: str, given: list[str], previous: Parameter | None) -> PerceptronError:
        meant = [name for each in given if (name := f"--{each.lstrip('-')}") != each and name in self.options]
        hint = self._hint
        if meant:
            hint = f"Did you mean `{meant[0]}`?"
        elif previous and previous.also_offers is not None:
            hint = 'Put a name with spaces in "quotes".'
        return PerceptronError(f"`{self.name}` has no use for `{word}`. {hint}")

    def _option(self, word: str, remaining: Iterable[str]) -> tuple[Parameter, str]:
        name, joined, text = word.partition("=")
        if name not in self.options:
            hint = ("--rate" in self.options and pointer(name)) or suggestion(name, self.options, self._hint)
            raise PerceptronError(f"`{self.name}` has no option {name}. {hint}")
        parameter = self.options[name]
        if not parameter.shown:
            if joined:
                raise PerceptronError(f"{name} takes no value. Type just {name}.")
        elif not joined and (text := next(iter(remaining), "--")).startswith("--"):
            raise PerceptronError(f"{name} needs a value: {parameter.usage}. See `help {self.name}`.")
        return parameter, text

    def _value(self, parameter: Parameter, text: str) -> Any:
        try:
            return parameter.parse(text) if parameter.shown else True
        except PerceptronError as error:
            where = parameter.usage if parameter.is_option else self.usage
            raise PerceptronError(f"{where}: {error} See `help {self.name}`.") from error


COMMANDS: dict[str, Command] = {}


def command(
    name: str, summary: str, *parameters: Parameter, examples: Sequence[str] = ()
) -> Callable[[Handler], Handler]:
    def enter(handler: Handler) -> Handler:
        COMMANDS[name] = Command(name, summary, parameters, tuple(examples) or (name,), handler)
        return handler

    return enter


def find(name: str) -> Command:
    if name.lower() not in COMMANDS:
        hint = suggestion(name.lower(), [*COMMANDS, "quit"], "`help` lists the commands.")
        if option := COMMANDS["train"].options.get(f"--{name.lower().lstrip('-')}"):
            hint = f"{option.usage} is an option of `train`; see `help train`."
        hint = pointer(name) or hint
        raise PerceptronError(f"There is no command `{name[:40]}`. {hint}")
    return COMMANDS[name.lower()]


def one_of(choices: Iterable[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise PerceptronError(f"There is no `{text}`. {suggestion(text, choices)}")
        return text.lower()

    return parse


def raw_words(line: str) -> list[str]:
    return [found[0] for found in _WORD.finditer(line)]


def unquoted(word: str) -> str:
    return re.sub(rf"{_QUOTED}|\\( )", lambda found: found[1] or found[2] or found[3] or "", word)


def split(line: str) -> list[str]:
    r"""Return the line's words, up to a comment.

    >>> split(r'load "my data.csv" C:\new --features a, b  # two classes')
    ['load', 'my data.csv', 'C:\\new', '--features', 'a, b']
    """
    found = raw_words(line)
    if "#" in found and not found[found.index("#") - 1].startswith("--"):
        found = found[: found.index("#")]
    entry = COMMANDS.get(found[0].lower()) if found else None
    keeps_quotes = entry and any(parameter.keeps_quotes for parameter in entry.parameters)
    return found if keeps_quotes else list(map(unquoted, found))


def whole(name: str, shown: str, help: str, required: bool = False) -> Parameter:
    return Parameter(name, shown, help, numerals.parse_whole, required=required)


def choice(name: str, shown: str, help: str, choices: Iterable[str], required: bool = False) -> Parameter:
    return Parameter(name, shown, help, one_of(choices), tuple(choices), required=required)
