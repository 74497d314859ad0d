"""The playground apart from its terminal: what each key and click does, and the lines to show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.playground import footer
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.player import Player
from perceptron_repl.shell.playground.stage import Stage
from perceptron_repl.view.text import RED, Screen

_LONG_MOVE = 4


class Keys(NamedTuple):
    shown: str
    help: str
    actions: dict[str, Callable[[], None]]  # by prompt_toolkit's names for keys, parted by spaces


class Playground:
    def __init__(self, board: Board, screen: Callable[[], Screen]) -> None:
        self.board, self.player, self._screen = board, Player(board), screen
        self.stage = Stage(self.player)
        self.pointer: tuple[int, int] | None = None  # a column and a line of the screen
        self.shows_cursor = False  # the mouse has a pointer of its own
        self._shows_keys, self._message = False, ""
        self._body: tuple[Screen, list[str]] | None = None

    def key_table(self) -> list[Keys]:
        player, board = self.player, self.board
        moves = {"w s-up": (0, -1), "a s-left": (-1, 0), "s s-down": (0, 1), "d s-right": (1, 0)}
        moves |= {key[0].upper(): (2 * _LONG_MOVE * x, _LONG_MOVE * y) for key, (x, y) in moves.items()}
        return [
            Keys("space", "play or pause", {"space": player.play_or_pause}),
            Keys(
                "left right",
                "one update back or on",
                {"left": lambda: player.step(-1), "right": lambda: player.step(1)},
            ),
            Keys(
                "Home End",
                "to either end; or g G",
                {"home g": lambda: player.go_to(0), "end G": player.to_end},
            ),
            Keys(
                "+ -",
                "faster, slower",
                {"+ = up": lambda: player.change_speed(1), "- _ down": lambda: player.change_speed(-1)},
            ),
            Keys("r", "restart the training", {"r": lambda: self._start_anew(board.restart)}),
            Keys("k", "a line or a curve", {"k": lambda: self._start_anew(board.switch_kernel)}),
            Keys("click", "add or remove a row", {}),
            Keys("right click", "add the next class", {}),
            Keys(
                "w a s d",
                "move; capitals go far",
                {key: partial(self._move, *move) for key, move in moves.items()},
            ),
            Keys("Enter", "click at the cursor", {"enter c-j": self._enter}),
            Keys("c Tab", "choose the next class", {"c tab": board.choose_next_class}),
            Keys("n", "choose a new class", {"n": board.choose_new_class}),
            Keys("?", "these keys", {"?": self._toggle_keys}),
            Keys("q", "leave, keeping edits", {}),
        ]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """An error is shown and ends nothing, or the edits would be lost with it."""
        try:
            yield
        except PerceptronError as error:
            self._message, self.player.is_paused = str(error), self.board.run is not None

    def do(self, action: Callable[[], None]) -> None:
        self._message = ""
        before = self._what_shows()
        with self._explaining():
            action()
        with self._explaining():
            self.player.follow_board(is_answer=self.board.data is not before[0])
        if any(old is not new for old, new in zip(before, self._what_shows(), strict=True)):
            self._body = None

    def _what_shows(self) -> tuple[object, ...]:
        run = self.board.run
        return self.board.data, run, run and run.state, self._shows_keys, self.player.is_fast

    def tick(self) -> bool:
        """True if it should be drawn again."""
        with self._explaining():
            if not self.player.tick():
                return False
        self._body = None
        return True

    def lines(self) -> list[str]:
        screen, board, stage = self._screen(), self.board, self.stage
        height, about = max(screen.height - footer.FOOTER_LINES, 0), ""
        with self._explaining():
            if self._body is None or self._body[0] != screen:
                self._body = screen, []
                keys = self._key_list(screen) if self._shows_keys else None
                self._body = screen, stage.lines(screen, height, keys)
            looks = stage.page.drawing.looks if stage.page else []
            spot = self.pointer and stage.spot(*self.pointer)
            about = footer.pointer_line(screen, board, looks, stage.model, spot)
        told = [screen.paint(line, RED) for line in screen.wrap(self._message)] if self._message else [about]
        body = [*(self._body[1] if self._body else []), *[""] * height][: height + 1 - len(told)]
        return [*body, *told, footer.bar(screen, self.player)]

    def _key_list(self, screen: Screen) -> list[str]:
        return screen.table(
            [("Key", "Does"), *((keys.shown, keys.help) for keys in self.key_table())], left=2
        )

    def _toggle_keys(self) -> None:
        self._shows_keys = not self._shows_keys

    def _start_anew(self, change: Callable[[], None]) -> None:
        change()
        self.player.play()

    def _move(self, across: int, down: int) -> None:
        self.lines()  # keys may come faster than frames
        columns, lines = self.stage.area
        if self.board.is_editable and columns:
            column, line = self.pointer or (columns[len(columns) // 2], lines[len(lines) // 2])
            column = min(max(column + across, columns[0]), columns[-1])
            self.pointer, self.shows_cursor = (column, min(max(line + down, lines[0]), lines[-1])), True

    def _enter(self) -> None:
        """The first Enter only shows the cursor, so that a stray one adds nothing."""
        pointer = self.pointer
        self._move(0, 0)
        if pointer and pointer == self.pointer:
            self.click(is_right=False)

    def point_at(self, column: int, line: int) -> None:
        self.pointer, self.shows_cursor = (column, line), False

    def click(self, is_right: bool) -> None:
        if not self.pointer:
            return
        self.lines()
        screen, timeline, (column, line) = self._screen(), self.player.timeline, self.pointer
        track = footer.track_columns(screen)
        if timeline and line == screen.height - 1 and column in track:
            self.player.go_to(round(track.index(column) / max(len(track) - 1, 1) * timeline.length))
        elif self.board.is_editable and (spot := self.stage.spot(column, line)):
            if spot.row is None:
                self.board.add(spot.point, self.board.classes[is_right])
            else:
                self.board.remove(spot.row)
