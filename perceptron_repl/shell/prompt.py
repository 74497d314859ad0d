"""The prompt of a capable terminal: editing, history, completion and a status bar."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_done
from prompt_toolkit.history import FileHistory
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import Style

from perceptron_repl import files
from perceptron_repl.data import strings
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.completion import completions
from perceptron_repl.shell.session import is_quit, prompt_text
from perceptron_repl.shell.terminal import run_guarded
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.wording import counted


class _History(FileHistory):
    """Keeps the history in a file or, where that cannot be used, for the session."""

    def __init__(self) -> None:
        self._folder = files.state_folder()
        super().__init__(self._folder / "history")

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            yield from super().load_history_strings()

    def append_string(self, string: str) -> None:
        if not is_quit(string):  # or it would be the first line recalled in every session
            super().append_string(string)

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            super().store_string("\n".join(map(strings.printable, string.splitlines())))


class _Completer(Completer):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        for offer in completions(self._workspace, document.current_line_before_cursor):
            yield Completion(offer.text, -offer.replaces, display_meta=offer.about)


def status(workspace: Workspace) -> str:
    now = workspace.now
    without_data = "saved model" if now.is_from_file else "given weights" if now.saved else "no data"
    parts = [f"{now.data.name}, {counted(len(now.data), 'row')}" if now.data else without_data]
    run = now.run and now.run.settings._replace(seed=None).typed()
    settings = [run] if run else []
    if not workspace.has_model:
        return " | ".join([*parts, "not trained", *settings, "Tab completes"])
    with suppress(PerceptronError):  # a stopped run's scores may overflow
        outcome = workspace.outcome
        updates = counted(outcome.updates, "update")
        parts += [f"step {outcome.steps:,}", updates, f"{outcome.verdict.wrong:,} wrong"]
    return " | ".join([*parts, *settings])


class Prompt:
    def __init__(self, workspace: Workspace) -> None:
        self._session: PromptSession[str] = PromptSession(
            history=_History(),
            auto_suggest=AutoSuggestFromHistory(),
            completer=_Completer(workspace),
            complete_while_typing=False,
            enable_suspend=True,
            style=Style.from_dict({"prompt": "bold", "status": "reverse"}),
        )
        # The library's own toolbar appears only once the terminal has told the cursor's position.
        self._status = FormattedTextControl()
        bar = ConditionalContainer(Window(self._status, height=1, style="class:status"), ~is_done)
        layout = self._session.layout
        self._session.app.layout = Layout(HSplit([layout.container, bar]), layout.current_window)

    def ask(self, workspace: Workspace, typed_in: str) -> str:
        screen = workspace.console.screen
        self._status.text = " " + screen.shorten(status(workspace), screen.width - 1)
        prompt = partial(self._session.prompt, screen.spell(prompt_text(workspace)), default=typed_in)
        return run_guarded(self._session.app, prompt)
