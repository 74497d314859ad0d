"""`help`, from the command table and the settings table."""

from collections.abc import Iterable, Iterator

from perceptron_repl.learn.settings import KERNEL_OF
from perceptron_repl.shell.command import COMMAND_NAMES, COMMANDS, Command, Parameter, Result, command, find
from perceptron_repl.shell.commands.results import SETTING, SETTINGS
from perceptron_repl.shell.topics import TOPICS, topic_for
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view.text import Screen

NUMBERS = "A number N trains N steps until there is a model; then 2,5 is a query."
SETTINGS_RULE = "Any setting starts a new run: the defaults plus just the settings on that line."
JOBS = {  # by the modules that hold their commands
    "Data": ("loading", "data"),
    "Train and experiment": ("training", "fitting", "experiments"),
    "Step through a run": ("stepping", "watching"),
    "Look, ask and keep": ("plotting", "asking", "check", "predicting", "writing", "manual"),
}


def commands_for(job: str) -> list[Command]:
    by_module = ((entry.handler.__module__.rpartition(".")[2], entry) for entry in COMMANDS.values())
    own = [(JOBS[job].index(module), entry) for module, entry in by_module if module in JOBS[job]]
    return [entry for _, entry in sorted(own, key=lambda each: each[0])]


def _definitions(screen: Screen, parameters: Iterable[Parameter]) -> Iterator[str]:
    entries = [(parameter.usage, parameter.help) for parameter in parameters]
    size = max((len(term) for term, _ in entries), default=0)
    if screen.width - size < 24:
        yield from screen.wrap(*(f"{screen.paint(term, bold=True)}: {meaning}" for term, meaning in entries))
        return
    beside = screen._replace(width=screen.width - size - 4, wraps=True)
    for term, meaning in entries:
        for place, line in enumerate(beside.wrap(meaning)):
            yield f"  {screen.paint(('' if place else term).ljust(size), bold=True)}  {line}"


def _overview(screen: Screen) -> Iterator[str]:
    across = 2 if screen.width >= 78 else 1  # two columns fit one screen
    for job in JOBS:
        entries = [
            f" {screen.paint(f'{each.name:8}', bold=True)} {each.summary:28}" for each in commands_for(job)
        ]
        yield f"{job}:"
        yield from (" ".join(entries[at : at + across]).rstrip() for at in range(0, len(entries), across))
    yield from screen.wrap(
        NUMBERS, "For more: `help train`, `help settings`, `help homework`, `help lab`. `q` quits."
    )


def _about(screen: Screen, entry: Command) -> Iterator[str]:
    yield from screen.wrap(f"{screen.paint(entry.usage, bold=True)}: {entry.description}")
    yield from _definitions(screen, own_parameters(entry))
    if takes_settings(entry):
        yield from screen.wrap(
            f"It also takes {' '.join(each.name for each in SETTINGS)}; see `help settings`."
        )
    yield from screen.fill(["For example:", *(f"`{example}`" for example in entry.examples)], "  ")


def takes_settings(entry: Command) -> bool:
    return set(SETTINGS) <= set(entry.parameters)


def own_parameters(entry: Command) -> list[Parameter]:
    """Return a command's parameters, but for the settings."""
    return [each for each in entry.parameters if not (takes_settings(entry) and each in SETTINGS)]


def _settings(screen: Screen) -> Iterator[str]:
    yield from screen.wrap("For `train`, `next`, `compare` and others. Of words, the first is the default.")
    yield from _definitions(screen, (each for each in SETTINGS if each.name[2:] not in KERNEL_OF))
    yield from screen.wrap(
        SETTINGS_RULE, "For more: `help bias`, `help threshold`, or any other setting or term."
    )


def _topic(screen: Screen, name: str) -> Iterator[str]:
    yield from _definitions(screen, [SETTING[name]] if name in SETTING else [])
    yield from screen.wrap(*TOPICS.get(name, ("`help settings` lists them all.",)))


@command(
    "help",
    "this list",
    Parameter(
        "name",
        "TOPIC",
        "a command, a setting, or settings",
        offers=("settings", *TOPICS),
        also_offers=COMMAND_NAMES,
    ),
    examples=("help", "help train", "help settings", "help threshold"),
)
def show_help(workspace: Workspace, name: str | None = None) -> Result:
    """List the commands, or explain a command or a setting."""
    word = topic_for(name or "")
    is_topic = word in SETTING or word in TOPICS
    entry = None if is_topic or word in ("", "q", "quit", "exit", "settings", "options") else find(word)

    def text(screen: Screen) -> Iterator[str]:
        if is_topic:
            return _topic(screen, word)
        if entry:
            return _about(screen, entry)
        return _settings(screen) if word in ("settings", "options") else _overview(screen)

    return Result(lambda: {"help": "\n".join(text(Screen()))}, text)
