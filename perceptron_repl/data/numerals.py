"""Numbers as text: the one parser and the one formatter."""

import re
from decimal import Decimal
from fractions import Fraction

from perceptron_repl.data.limits import MAX_MAGNITUDE
from perceptron_repl.errors import PerceptronError

_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑、", "----,")
_LARGEST_DENOMINATOR = 100_000
# The patterns are compiled when first used, which a small, clean file never does.
_GROUPED = {mark: rf"[-+]?[1-9]\d{{0,2}}([{other}'’ ]\d{{3}})+([{mark}]\d*)?" for mark, other in (".,", ",.")}
_SIGNS = "$¢-¥\u20a0-\u20cf"
_CURRENCY = rf"[A-Z]{{0,2}}[{_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?"
_SUFFIX = rf"(?:[^\W\d_]|[%‰°{_SIGNS}])[^\d\s]{{0,11}}[23]?"  # such as kg, % or m2
_AMOUNT = rf"([-+]?)({_CURRENCY})? ?([-+]?\.?\d(?:[\d.,'’ ]*\d)?) ?({_SUFFIX})?"


class Ratio(float):
    """A number that was typed as a fraction, so that what comes of it is shown as fractions too."""


def plain(text: str) -> str:
    """Turn full-width and typographic signs into those of a keyboard."""
    return text.strip() if text.isascii() else text.translate(_PLAIN).strip()


def to_number(text: str, decimal: str = ".", has_thousands: bool = False) -> float | None:
    """Read a decimal number, or return None. Unlike `float`, it takes no word, nor `1_0`.

    >>> to_number("1.200,5", ","), to_number("1.200,5", ",", has_thousands=True)
    (None, 1200.5)
    """
    text = text if text.isascii() else plain(text)
    if has_thousands and re.fullmatch(_GROUPED[decimal], text):
        text = re.sub(rf"[^-\d{decimal}]", "", text)
    if decimal == ",":
        text = text.replace(".", "?").replace(",", ".")
    try:
        value = float(text)
    except ValueError:
        return None
    return None if "_" in text or "n" in text or "N" in text else value


def shown_decimal_marks(text: str) -> list[str]:
    """Return the decimal marks under which a number has thousands marks, and cannot be read otherwise.

    >>> shown_decimal_marks("1,234.5"), shown_decimal_marks("1.000.000"), shown_decimal_marks("1,200")
    (['.'], [','], [])
    """
    is_plain = to_number(text.replace(",", ".")) is not None
    return [] if is_plain else [mark for mark, pattern in _GROUPED.items() if re.fullmatch(pattern, text)]


def split_unit(text: str) -> tuple[str, str] | None:
    """Split an amount into its figure and its unit, which may be "". A code such as A11 is no amount.

    >>> [split_unit(text) for text in ("-$1,200", "6.5 kg", "96%", "7", "A11")]
    [('-1,200', '$'), ('6.5', 'kg'), ('96', '%'), ('7', ''), None]
    """
    found = re.fullmatch(_AMOUNT, plain(text))
    return (
        (found[1] + found[3], found[2] or found[4] or "") if found and not (found[2] and found[4]) else None
    )


def is_currency(unit: str) -> bool:
    return bool(unit and re.fullmatch(_CURRENCY, unit))


def parse_amount(text: str, unit: str) -> float:
    """Read a typed number, with or without its unit. A comma is a decimal mark unless it must part thousands.

    >>> parse_amount("1,200 kg", "kg"), parse_amount("$1,200", "$"), parse_amount("1,200.5", "")
    (1.2, 1200.0, 1200.5)
    """
    figure, typed_unit = (to_number(text) is None and split_unit(text)) or (plain(text), "")
    if typed_unit and typed_unit.lower() != unit.lower():
        raise PerceptronError(f"`{text}` is not a number{f' in {unit}' * bool(unit)}.")
    marks = shown_decimal_marks(figure) or "." * is_currency(unit)
    value = to_number(figure, marks[0], has_thousands=True) if marks else None
    return parse_number(figure.replace(",", ".") if value is None else exact(value))


def parse_number(text: str) -> float:
    """Read a typed number, which may be a fraction, or say why it is none."""
    value = _parse_fraction(text) if "/" in plain(text) else to_number(text)
    if value is None:
        raise PerceptronError(f"`{text}` is not a number." if text else "A number is missing.")
    if not abs(value) <= MAX_MAGNITUDE:
        raise PerceptronError(f"`{text}` is past the limit of {MAX_MAGNITUDE:g}.")
    return value


def _parse_fraction(text: str) -> Ratio | None:
    top, _, bottom = plain(text).partition("/")
    over, under = to_number(top), to_number(bottom)
    if over is None or under is None:
        return None
    if not under:
        raise PerceptronError(f"`{text}` divides by 0.")
    if max(abs(over), abs(under), abs(over / under)) > MAX_MAGNITUDE:
        return Ratio(over / under)
    return Ratio(to_fraction(over) / to_fraction(under))  # rounded once, so that 0.1/0.3 is 1/3


def parse_whole(text: str) -> int:
    value = parse_number(text)
    if value < 0 or not value.is_integer():
        raise PerceptronError(f"`{text}` is not a whole number from 0 up.")
    # Digits are read exactly: a long seed has more of them than a float holds.
    return int(text) if text.isdecimal() and len(text) <= 100 else int(value)


def parse_numbers(text: str) -> tuple[float, ...]:
    """Read a list of numbers. Between semicolons, a comma is a decimal mark.

    >>> parse_numbers("(2, 5)"), parse_numbers("2 5"), parse_numbers("1,5; 2,5")
    ((2.0, 5.0), (2.0, 5.0), (1.5, 2.5))
    """
    text = plain(text)
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1]
    if ";" in text:
        parts = text.rstrip("; ").replace(",", ".").split(";")
    else:
        parts = text.split("," if "," in text else None)
    return tuple(parse_number(part.strip()) for part in parts)


def _simple_fraction(value: float, tolerance: float = 0.0) -> Fraction | None:
    """Find the fraction with a small denominator that is this number, give or take a share of it."""
    near, error = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR), tolerance * abs(value)
    # Some fraction lies near any number, so a loose match counts only if luck cannot explain it.
    is_near = abs(near - value) <= error and error * near.denominator**2 < 1e-4
    return near if float(near) == value or is_near else None


def ratio(value: float) -> Fraction | None:
    """Return the short decimal or the simple fraction that a float stands for, if there is one.

    >>> ratio(0.25), ratio(-5 / 9), ratio(2**0.5)
    (Fraction(1, 4), Fraction(-5, 9), None)
    """
    if not abs(value) <= MAX_MAGNITUDE:
        return None
    if value % 1 == 0 or float(f"{value:.14g}") == value:
        return Fraction(Decimal(repr(float(value))))
    return _simple_fraction(value)


def to_fraction(value: float) -> Fraction:
    """Return the number as it would be written on paper: 0.1 is one tenth, not the float nearest to it."""
    return ratio(value) or Fraction(repr(float(value)))


def exact(value: float) -> str:
    """Write the shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def number(value: float, digits: int = 6, fractions: bool = False) -> str:
    """Write a number with so many significant digits or, if asked and it is one, as a fraction.

    >>> number(0.1 + 0.2), number(-0.0), number(1234567.0), number(1e20)
    ('0.3', '0', '1234567', '1e+20')
    >>> number(5 / 9, fractions=True), number(1 / 20001, fractions=True), number(2**0.5, fractions=True)
    ('5/9', '1/20001', '1.41421')
    """
    if fractions and abs(value) < 1e6 and (fraction := _simple_fraction(float(value), 1e-13)) is not None:
        return str(fraction)
    if digits > 15:
        return exact(value)
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"


def as_typed(value: float, digits: int = 17) -> str:
    """Write a number as a fraction if it was typed as one."""
    return number(value, digits, fractions=isinstance(value, Ratio))
