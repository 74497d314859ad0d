"""The colours, shapes and pens of plots. A plot paints its own light paper, so they suit any theme."""

from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from perceptron_repl.view.text import Rgb, Screen


class Colour(NamedTuple):
    rgb: Rgb
    code: int  # its stand-in among the 256 colours
    pale_code: int = 231  # that of its tints

    def pale(self, strength: float) -> "Colour":
        red, green, blue = (round(255 - (255 - part) * strength) for part in self.rgb)
        return Colour((red, green, blue), self.pale_code)


PAPER, INK, GREY = Colour((255, 255, 255), 231), Colour((20, 24, 33), 16), Colour((88, 95, 108), 240)
ORANGE, BLUE = Colour((217, 95, 2), 166, 223), Colour((16, 98, 204), 26, 153)
GREEN, PURPLE = Colour((16, 128, 60), 28, 157), Colour((128, 56, 190), 91, 183)
RED, MAGENTA = Colour((208, 28, 48), 160, 217), Colour((200, 24, 150), 163, 225)
TEAL, OLIVE = Colour((0, 134, 146), 30, 159), Colour((140, 130, 0), 100, 229)
BROWN, SLATE = Colour((125, 80, 45), 94, 187), Colour((70, 84, 104), 239, 252)
FAINT, YELLOW = Colour((160, 165, 175), 247), Colour((255, 238, 0), 226)
_CLASS_COLOURS = ORANGE, BLUE, GREEN, PURPLE, RED, TEAL, OLIVE, MAGENTA, BROWN, SLATE


def painted(screen: Screen, text: str, ink: Colour, paper: Colour) -> str:
    if screen.true_colour:
        return screen.paint(text, ink.rgb, paper=paper.rgb)
    return screen.paint(text, ink.code, paper=paper.code)


class Pen(NamedTuple):
    colour: Colour
    ascii: str  # what draws it where there is no braille
    broken: bool = False  # dashed in SVG, and sparsely dotted where there is no colour
    heavy: bool = False
    solid: bool = False  # in blocks, not in braille dots

    def is_solid_on(self, screen: Screen) -> bool:
        """Say whether it draws blocks. Without colour only the boundary does, to tell it from an arrow."""
        return self.solid and (screen.colour or self is BOUNDARY)

    def is_sparse_on(self, screen: Screen) -> bool:
        return self.broken and not screen.colour


BOUNDARY, OLD_BOUNDARY = Pen(INK, "*", solid=True), Pen(GREY, ":", broken=True)
KEPT, TARGET, EDGE = Pen(PURPLE, "=", heavy=True), Pen(TEAL, "~"), Pen(INK, ":", broken=True)
WEIGHTS, OLD_WEIGHTS = Pen(GREEN, "#", heavy=True, solid=True), Pen(GREEN, "'", broken=True)
UPDATE = Pen(MAGENTA, "%", solid=True)


class Look(NamedTuple):
    """How one class is drawn."""

    name: str
    colour: Colour
    shape: str
    wrong_shape: str  # the same, hollow or as a capital, for where colour cannot say it


_LETTERS = "".join(letter for letter in ascii_lowercase if letter not in "xo")
_OTHER_LETTERS = "δθλξπσφψωбджзийлцчшщъыэюяàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþāăąćčďđēėęěğīłń"
_SHAPES = "x●▲■◆▼★" + _LETTERS + _OTHER_LETTERS
_WRONG_SHAPES = "X○△□◇▽☆" + (_LETTERS + _OTHER_LETTERS).upper()
_ASCII_SHAPES = "xo" + _LETTERS + digits + ascii_uppercase + '@%$=^~/\\(){};,_`"|-'
FEW_CLASSES = 7  # as many as there are geometric shapes


def looks(names: tuple[str, ...], in_colour: bool, in_ascii: bool) -> list[Look]:
    shapes, wrong_shapes = _SHAPES, _WRONG_SHAPES
    if in_ascii:
        shapes = _ASCII_SHAPES * 2
        wrong_shapes = shapes.upper() if len(names) <= len(ascii_lowercase) else "!" * len(names)
    if in_colour:
        # Digits and letters are best drawn as themselves.
        are_characters = all(len(name) == 1 and name.isascii() and name.isalnum() for name in names)
        shapes = wrong_shapes = "".join(names) if are_characters and len(names) > FEW_CLASSES else shapes
    return [
        Look(name, class_colour(place), shapes[place], wrong_shapes[place])
        for place, name in enumerate(names)
    ]


def in_key_order(looks: list[Look]) -> list[Look]:
    """Return the classes as a key lists them. Of two, the positive one comes first."""
    return looks[::-1] if len(looks) == 2 else looks


def class_colour(place: int) -> Colour:
    return _CLASS_COLOURS[place % len(_CLASS_COLOURS)]
