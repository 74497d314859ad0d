"""The playground's last two lines: what is under the pointer, and the timeline with the main keys."""

import numpy as np

from perceptron_repl.data.numerals import number
from perceptron_repl.learn.model import Model
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.player import Player
from perceptron_repl.shell.playground.stage import Spot
from perceptron_repl.view.plot.page import class_chip
from perceptron_repl.view.plot.palette import Look
from perceptron_repl.view.text import Screen, pad, vector, width

FOOTER_LINES = 2


def track_columns(screen: Screen) -> range:
    return range(1, 1 + max(screen.width - 64, 0) * 2 // 3)


def bar(screen: Screen, player: Player) -> str:
    columns, timeline = len(track_columns(screen)), player.timeline
    done, ahead, knob = "=-o" if screen.ascii else "━─●"
    place, count = 0, ""
    if timeline:
        updates = timeline.run.state.updates
        place = min(updates * (columns - 1) // timeline.length, columns - 1)
        count = f"update {updates:,}" + ("" if timeline.total is None else f" of {timeline.total:,}")
    track = done * place + knob + ahead * (columns - place - 1) + "  " if columns else ""
    left = f" {track}{count}  {player.mode}"
    arrows = "left/right" if screen.ascii else "←→"
    keys = ["space pause" if player.is_playing else "space play", f"{arrows} step", "? keys", "q leave"]
    while len(keys) > 1 and width(left) + len("  ".join(keys)) + 3 > screen.width:
        keys.pop(-3 if len(keys) > 2 else 0)
    right = "  " + "  ".join(keys) + " "
    room = screen.width - len(right)
    return screen.paint(pad(left[:room], room, left=True) + right, inverse=True)


def pointer_line(
    screen: Screen, board: Board, looks: list[Look], model: Model | None, spot: Spot | None
) -> str:
    if not board.is_editable:
        return " Rows can be added only to data of two numeric features."
    chips = {look.name: class_chip(screen, look) for look in looks}
    first, second = (chips.get(name, screen.shorten(name, 24)) for name in board.classes[:2])
    offers = [f"click adds {first}", f"right click {second}", f"k {'line' if board.is_curved else 'curve'}"]
    about = ""
    if spot:
        point, about = spot.point, vector(spot.point)
        if spot.row is not None and board.data:
            point = tuple(board.data.x[spot.row])
            about, offers = f"row {spot.row + 1:,} {vector(point, digits=4)}", ["click removes it"]
        if model:
            prediction = model.answer(np.array([point]))
            (answer,), (score,) = prediction.classes, prediction.score
            about += f" predicts {screen.shorten(model.schema.answers[answer], 24)}, score {number(score, 4)}"
    while offers and width(about) + width("  ".join(offers)) + 4 > screen.width:
        offers.pop()
    return f" {about}{pad('  '.join(offers), screen.width - width(about) - 2)}"
