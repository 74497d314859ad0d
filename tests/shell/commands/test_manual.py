"""`help`, and the lines that messages suggest."""


def test_help_fits_one_screen(shell):
    lines = shell.text("help").splitlines()
    assert len(lines) <= 21 and max(map(len, lines)) <= 80
