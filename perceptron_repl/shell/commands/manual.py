"""`help`, from the command table."""

from collections.abc import Iterable, Iterator

from perceptron_repl.shell.command import COMMAND_NAMES, COMMANDS, Command, Parameter, Result, command, find
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view.text import Screen

NUMBERS = "A number N trains N steps until there is a model; then 2,5 is a query."
SETTINGS_RULE = "Any option from --order on means a new run: the defaults plus those options."


def _definitions(screen: Screen, entries: Iterable[tuple[str, str]]) -> Iterator[str]:
    entries = list(entries)
    size = max(len(term) for term, _ in entries)
    if screen.width - size < 24:
        yield from screen.wrap(*(f"{screen.paint(term, bold=True)}: {meaning}" for term, meaning in entries))
        return
    beside = screen._replace(width=screen.width - size - 4, wraps=True)
    for term, meaning in entries:
        for place, line in enumerate(beside.wrap(meaning)):
            yield f"  {screen.paint(('' if place else term).ljust(size), bold=True)}  {line}"


def _overview(screen: Screen) -> Iterator[str]:
    entries = [
        f"{screen.paint(f'{name:8}', bold=True)}  {entry.summary:28}" for name, entry in COMMANDS.items()
    ]
    half = -(-len(entries) // 2) if screen.width >= 78 else len(entries)  # two columns fit one screen
    yield from ("  ".join(entries[place::half]).rstrip() for place in range(half))
    yield from screen.wrap(NUMBERS, "`help train` shows a command's options and examples. `q` quits.")


def _about(screen: Screen, entry: Command) -> Iterator[str]:
    yield from screen.wrap(f"{screen.paint(entry.usage, bold=True)}: {entry.description}")
    if entry.parameters:
        yield from _definitions(screen, ((parameter.usage, parameter.help) for parameter in entry.parameters))
    if "--order" in entry.options:
        yield from screen.wrap(SETTINGS_RULE)
    yield from screen.fill(["For example:", *(f"`{example}`" for example in entry.examples)], "  ")


@command(
    "help",
    "this list",
    Parameter("name", "COMMAND", "the one to explain", also_offers=COMMAND_NAMES),
    examples=("help", "help train"),
)
def show_help(workspace: Workspace, name: str | None = None) -> Result:
    """List the commands, or explain one."""
    entry = None if name in (None, "q", "quit", "exit") else find(name or "")

    def text(screen: Screen) -> Iterator[str]:
        return _about(screen, entry) if entry else _overview(screen)

    return Result(lambda: {"help": "\n".join(text(Screen()))}, text)
