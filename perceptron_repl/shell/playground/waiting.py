"""Work that holds up the playground's frames still shows progress, and can be left."""

import time

from prompt_toolkit import Application

from perceptron_repl.errors import PerceptronError

LEAVING_KEYS = "q", "Q", "c-c", "c-d", "escape"
_PATIENCE_SECONDS = 0.5


class Waiting:
    def __init__(self, app: Application[None]) -> None:
        self._app, self._has_written = app, False
        self._quiet_until = time.monotonic() + _PATIENCE_SECONDS

    def on_progress(self, text: str) -> None:
        """The application cannot draw or read meanwhile, so this does both."""
        app = self._app
        if time.monotonic() < self._quiet_until:
            return
        keys = [] if app.is_done else app.input.read_keys()
        if not app.is_done and any(press.key in LEAVING_KEYS for press in keys):
            app.exit()
        if app.is_done:
            raise PerceptronError("Stopped.")
        app.key_processor.feed_multiple(keys)
        lines, columns = app.output.get_size()
        app.output.cursor_goto(lines, 1)
        app.output.erase_end_of_line()
        app.output.write(f" {text} (q leaves)"[: columns - 1])
        app.output.flush()
        self._has_written, self._quiet_until = True, time.monotonic() + 0.1

    def on_rest(self) -> None:
        self._quiet_until = time.monotonic() + _PATIENCE_SECONDS
        if self._has_written:
            self._has_written = False
            self._app.renderer.clear()
            self._app.invalidate()
            self._app.key_processor.process_keys()
