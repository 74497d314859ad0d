"""Parameters that several commands share."""

from typing import Any

from perceptron_repl.learn.settings import ABOUT, About
from perceptron_repl.shell.command import Parameter, whole


def _option(name: str, about: About) -> Parameter:
    def parse(text: str) -> Any:
        is_word = about.words and text[:1].isalpha()
        return about.parse(text) if about.parse and not is_word else text.lower()

    return Parameter(f"--{name}", about.shown, about.help, parse, about.words)


SETTING = {name: _option(name, about) for name, about in ABOUT.items()}
SETTINGS = tuple(SETTING.values())
LIMITS = (
    whole("--epochs", "E", "stop after this many epochs, or when separated"),
    whole("--updates", "U", "stop after this many updates, or when separated"),
)
