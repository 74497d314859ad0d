"""Make the README's picture: run the program in a pseudo-terminal, and write its screen as SVG.

With the `test` extra installed: python docs/make_picture.py
"""

import os
import random
import sys
import tempfile
import time
from html import escape
from itertools import groupby
from pathlib import Path

import pexpect
import pyte

COLUMNS, LINES = 110, 30
WIDTH, HEIGHT, BORDER = 10, 20, 14  # of a cell, and around the screen, in pixels
INK, PAPER = "dde1e8", "16181d"
SEED, UPDATE = 8, 7
RIGHT = "\x1b[C"
CHANCE = random.Random(SEED)
POINTS = [(CHANCE.randint(-20, 20) / 10, CHANCE.randint(-20, 20) / 10) for _ in range(24)]
ROWS = [f"add {x},{y} {'+1' if x + y > -0.6 else '-1'}" for x, y in POINTS if abs(x + y + 0.6) > 0.15]
# The keys to press, each with what the screen then says.
SCRIPT = [
    ("", "iterations>"),
    ("\r".join(["clear", *ROWS, "watch --order cyclic --rate 0.5\r"]), "? keys"),
    ("G", "finished"),
    ("g" + RIGHT * 2 * UPDATE, f"update {UPDATE} of"),
]
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]  # for each bit: across, down
# Fonts leave gaps between lines, so these are drawn: the ways from the middle of the cell.
FRAME = {"─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "┤": "lud", "┬": "lrd"}
FRAME |= {"┼": "lrud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu"}
BLOCKS = " ▖▗▄▘▌▚▙▝▞▐▟▀▛▜█"  # by the bits of their quarters, from the bottom left
WAYS = {"l": f"h-{WIDTH / 2}", "r": f"h{WIDTH / 2}", "u": f"v-{HEIGHT / 2}", "d": f"v{HEIGHT / 2}"}


def played() -> pyte.Screen:
    screen = pyte.Screen(COLUMNS, LINES)
    stream = pyte.ByteStream(screen)
    with tempfile.TemporaryDirectory() as state:
        terminal = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8", "NO_COLOR": ""}
        env = os.environ | terminal | {"XDG_STATE_HOME": state}
        child = pexpect.spawn(sys.executable, ["-m", "perceptron_repl"], env=env, dimensions=(LINES, COLUMNS))
        for keys, wanted in SCRIPT:
            child.send(keys)
            while wanted not in "".join(screen.display):
                stream.feed(child.read_nonblocking(1 << 16, timeout=30))
            time.sleep(0.5)
            while child.expect([r"(?s).+", pexpect.TIMEOUT], timeout=0.3) == 0:
                stream.feed(child.after)
        child.close()
    return screen


def colours(cell) -> tuple[str, str]:
    ink, paper = INK if cell.fg == "default" else cell.fg, PAPER if cell.bg == "default" else cell.bg
    return (paper, ink) if cell.reverse else (ink, paper)


def glyph(cell, x: int, y: int) -> str:
    ink, code = colours(cell)[0], ord(cell.data)
    if "⠀" <= cell.data <= "⣿":
        dots = (place for bit, place in enumerate(BRAILLE_DOTS) if code >> bit & 1)
        path = "".join(f"M{x + 2.5 + 5 * across} {y + 2.5 + 5 * down}h0" for across, down in dots)
        return f'<path d="{path}" stroke="#{ink}" stroke-width="3.4" stroke-linecap="round"/>'
    if cell.data in BLOCKS:
        across, down = WIDTH // 2, HEIGHT // 2
        quarters = (divmod(bit, 2) for bit in range(4) if BLOCKS.index(cell.data) >> bit & 1)
        corners = (f"M{x + right * across} {y + (1 - upper) * down}" for upper, right in quarters)
        path = "".join(f"{corner}h{across}v{down}h-{across}" for corner in corners)
        return f'<path d="{path}" fill="#{ink}" shape-rendering="crispEdges"/>'
    if cell.data in FRAME:
        path = "".join(f"M{x + WIDTH // 2} {y + HEIGHT // 2}{WAYS[way]}" for way in FRAME[cell.data])
        return f'<path d="{path}" stroke="#{ink}"/>'
    style = f' fill="#{ink}"' * (ink != INK) + ' font-weight="bold"' * cell.bold
    return f'<text x="{x + WIDTH // 2}" y="{y + 15}"{style}>{escape(cell.data)}</text>'


def drawn(screen: pyte.Screen) -> str:
    papers, glyphs = [], []
    for line in range(LINES):
        cells, y = screen.buffer[line], line * HEIGHT
        for paper, run in groupby(range(COLUMNS), lambda column, cells=cells: colours(cells[column])[1]):
            columns = list(run)
            if paper != PAPER:
                size = len(columns) * WIDTH
                papers.append(
                    f'<path d="M{columns[0] * WIDTH} {y}h{size}v{HEIGHT}h-{size}" fill="#{paper}"/>'
                )
        glyphs += [glyph(cells[x], x * WIDTH, y) for x in range(COLUMNS) if cells[x].data.strip()]
    width, height = COLUMNS * WIDTH + 2 * BORDER, LINES * HEIGHT + 2 * BORDER
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" fill="#{INK}" '
        'font-size="16" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" text-anchor="middle">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="#{PAPER}"/>\n'
        f'<g transform="translate({BORDER} {BORDER})">\n'
        f'<g shape-rendering="crispEdges">{"".join(papers)}</g>\n{"".join(glyphs)}\n</g></svg>\n'
    )


if __name__ == "__main__":
    Path(__file__).with_name("playground.svg").write_text(drawn(played()), encoding="utf-8")
