"""The playground apart from its terminal: what each key and click does, and the lines to show."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.captions import bar, track_columns
from perceptron_repl.shell.playground.player import Player
from perceptron_repl.shell.playground.stage import Spot, Stage
from perceptron_repl.view.text import RED, Screen, to_height

_Actions = Mapping[str, Callable[[], None]]  # by prompt_toolkit's names for keys, parted by spaces
_LONG_MOVE = 4


class Keys(NamedTuple):
    shown: str
    help: str
    actions: _Actions


class _HeldRow(NamedTuple):
    """A row that the mouse's button is held down on."""

    row: int
    pointer: tuple[int, int]
    has_moved: bool = False


class Playground:
    def __init__(self, board: Board, screen: Callable[[], Screen]) -> None:
        self.board, self.player, self.screen = board, Player(board), screen
        self.stage = Stage(self.player)
        self.pointer: tuple[int, int] | None = None  # a column and a line of the screen
        self.shows_cursor = False  # the mouse has a pointer of its own
        self._shows_keys, self._message = False, ""
        self._held: _HeldRow | None = None
        self._drawn_for: Screen | None = None  # None when the stage's picture is out of date

    def key_table(self) -> list[Keys]:
        player, board = self.player, self.board
        moves = {"w s-up": (0, -1), "a s-left": (-1, 0), "s s-down": (0, 1), "d s-right": (1, 0)}
        moves |= {key[0].upper(): (2 * _LONG_MOVE * x, _LONG_MOVE * y) for key, (x, y) in moves.items()}
        cursor = {key: partial(self._move_cursor, *move) for key, move in moves.items()}
        faster, slower = partial(player.change_speed, 1), partial(player.change_speed, -1)
        lower, higher = partial(board.change_rate, False), partial(board.change_rate, True)
        steps = {"left": player.step_back, "right": player.step_on}
        ends: _Actions = {"home g": partial(player.go_to, 0), "end G": player.to_end}
        return [
            Keys("space", "play or pause", {"space": player.play_or_pause}),
            Keys("left right", "a mistake, then its update", steps),
            Keys("Home End", "to either end; or g G", ends),
            Keys("+ -", "faster, slower", {"+ = up": faster, "- _ down": slower}),
            Keys("[ ]", "a lower or a higher rate", {"[": lower, "]": higher}),
            Keys("r", "restart the training", {"r": partial(self._change_and_play, board.restart)}),
            Keys("k", "a line or a curve", {"k": partial(self._change_and_play, board.switch_kernel)}),
            Keys("z", "the plot alone, and back", {"z": self._toggle_zoom}),
            Keys("click", "add or remove a row", {}),
            Keys("right click", "add the next class", {}),
            Keys("drag", "move a row", {}),
            Keys("u", "take back the last edit", {"u": self._undo}),
            Keys("w a s d", "move the cursor; capitals go far", cursor),
            Keys("Enter", "click at the cursor", {"enter c-j": self._enter}),
            Keys("c Tab", "choose the next class", {"c tab": board.choose_next_class}),
            Keys("n", "choose a new class", {"n": board.choose_new_class}),
            Keys("?", "these keys, and back", {"?": self._toggle_keys}),
            Keys("q", "leave, keeping the edits", {}),
        ]

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """Show an error and carry on, or the edits would be lost with it."""
        try:
            yield
        except PerceptronError as error:
            self._message, self.player.is_paused = str(error), self.board.run is not None

    def do(self, action: Callable[[], None]) -> None:
        self._message, data = "", self.board.data
        with self._showing_errors():
            action()
        with self._showing_errors():
            self.player.follow_board(is_after_edit=self.board.data is not data)
        self._drawn_for = None

    def tick(self) -> bool:
        """Let time pass, and say whether the screen should be drawn again."""
        with self._showing_errors():
            if not self.player.tick():
                return False
        self._drawn_for = None
        return True

    def _lay_out(self) -> None:
        """Bring the stage's picture up to date. Keys may come faster than frames."""
        screen = self.screen()
        if self._drawn_for != screen:
            self._drawn_for = screen
            self.stage.draw(screen._replace(height=screen.height - (not self.stage.is_zoomed)))

    def lines(self) -> list[str]:
        screen, body = self.screen(), []
        with self._showing_errors():
            self._lay_out()
            body = self.stage.lines(self.spot())
        if self._shows_keys:
            rows = [(keys.shown, keys.help) for keys in self.key_table()]
            body = screen.table([("Key", "Does"), *rows], left=2)
        below = [screen.paint(line, RED, bold=True) for line in screen.wrap(self._message) if line]
        below += [] if self.stage.is_zoomed else [bar(screen, self.player)]
        return [*to_height(body, screen.height - len(below)), *below][-screen.height :]

    def spot(self) -> Spot | None:
        """Return the cell of the plot that is pointed at, if any is."""
        return self.stage.spot(*self.pointer) if self.pointer and not self._shows_keys else None

    def _toggle_keys(self) -> None:
        self._shows_keys = not self._shows_keys

    def _toggle_zoom(self) -> None:
        self.stage.is_zoomed, self.pointer = not self.stage.is_zoomed, None

    def _change_and_play(self, change: Callable[[], None]) -> None:
        change()
        self.player.play()

    def _undo(self) -> None:
        self._let_go()
        self.board.undo()

    def _check_editable(self) -> None:
        if not self.board.is_editable:
            raise PerceptronError("Rows can be edited only in data of two numeric features.")

    def _into_plot(self, column: int, line: int) -> tuple[int, int]:
        columns, lines = self.stage.area
        return min(max(column, columns.start), columns.stop - 1), min(max(line, lines.start), lines.stop - 1)

    def _move_cursor(self, across: int, down: int) -> None:
        self._check_editable()
        self._lay_out()
        column, line = self.pointer or ((each.start + each.stop) // 2 for each in self.stage.area)
        self.pointer, self.shows_cursor = self._into_plot(column + across, line + down), True

    def _enter(self) -> None:
        """Click at the cursor. The first Enter only shows the cursor, so that a stray one adds nothing."""
        pointer = self.pointer
        self._move_cursor(0, 0)
        if pointer and pointer == self.pointer:
            self.press(is_right=False)
            self.release()

    def point_at(self, column: int, line: int) -> None:
        """Move the mouse's pointer, and with it the row that it holds."""
        self.pointer, self.shows_cursor = (column, line), False
        if self._held and self._held.pointer != self.pointer:
            self.do(partial(self._drag, self._held, self.pointer))

    def _drag(self, held: _HeldRow, pointer: tuple[int, int]) -> None:
        if spot := self.stage.spot(*self._into_plot(*pointer)):
            self._held = _HeldRow(held.row, pointer, has_moved=True)
            self.board.move(held.row, spot.point, is_same_drag=held.has_moved)

    def press(self, is_right: bool) -> None:
        """Jump along the timeline, add a row, or take hold of the row that is there."""
        if not self.pointer:
            return
        self._let_go()
        self._lay_out()
        screen, timeline, (column, line) = self.screen(), self.player.timeline, self.pointer
        track = track_columns(screen)
        if timeline and line == screen.height - 1 and column in track and not self.stage.is_zoomed:
            self.player.go_to(round(track.index(column) / max(len(track) - 1, 1) * timeline.length))
        elif spot := self.spot():
            self._check_editable()
            if spot.row is None:
                self.board.add(spot.point, self.board.classes[is_right])
            else:
                self._held, self.player.is_held = _HeldRow(spot.row, self.pointer), True

    def release(self) -> None:
        """Let go of a row. If it was not moved, that was a click, which removes it."""
        held = self._held
        self._let_go()
        if held and not held.has_moved:
            self.board.remove(held.row)

    def _let_go(self) -> None:
        self._held, self.player.is_held = None, False
