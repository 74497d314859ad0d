import json
import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from perceptron_repl.learn import compile
from perceptron_repl.shell.commands.loading import load
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.session import execute
from perceptron_repl.shell.workspace import Workspace

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT.parent / "shared" / "samples"
TABLES = ROOT.parent / "shared" / "tables"
WORK_TABLES = ROOT.parent / "shared" / "work-tables"
FIXTURES = ROOT / "tests" / "fixtures"
HAS_NUMBA = find_spec("numba") is not None
PROGRAM = [sys.executable, "-m", "perceptron_repl"]


COMPILE = """
from perceptron_repl import Perceptron
from perceptron_repl.learn import compile
with compile.forced(True):
    Perceptron(order="shuffled", keep="{}").fit([[0], [1]], [0, 1])
"""


def pytest_sessionstart(session):
    """Fill numba's cache first, so that no test waits for the compiler or races it."""
    if HAS_NUMBA and not hasattr(session.config, "workerinput"):
        commands = ([sys.executable, "-c", COMPILE.format(keep)] for keep in ("last", "pocket"))
        for child in [subprocess.Popen(command, cwd=ROOT) for command in commands]:
            child.wait()


def pytest_configure():
    """Under `&` or `nohup` these are ignored, which the programs that we start would inherit."""
    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def plain_surroundings(tmp_path, monkeypatch):
    """Each test has a folder of its own, an 80x24 UTF-8 screen, and starts with the loop interpreted."""
    monkeypatch.chdir(tmp_path)
    for name in ("COLUMNS", "LINES", "NO_COLOR", "LC_ALL", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"LANG": "C.UTF-8", "XDG_STATE_HOME": tmp_path / "state", "PYTHONPATH": ROOT}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(compile, "_engine", compile._Engine())


class Shell:
    """Runs lines as the program does, without a process of its own."""

    def __init__(self, capture):
        self.capture = capture
        self.workspace = Workspace(Console(ascii_only=False, json=False))
        load(self.workspace, "eight-points")
        self.workspace.earlier = ()

    def attempt(self, line, as_json=False):
        self.workspace.console.json = as_json
        return not execute(self.workspace, line), *self.capture.readouterr()

    def text(self, *lines, as_json=False):
        """What the last line prints. All must succeed."""
        for line in lines:
            succeeded, out, err = self.attempt(line, as_json)
            assert succeeded and not err, (line, out, err)
        return out

    def json(self, *lines):
        return json.loads(self.text(*lines, as_json=True), parse_constant=pytest.fail)

    def error(self, *lines):
        """The message of the last line, which must fail."""
        if lines[:-1]:
            self.json(*lines[:-1])
        succeeded, out, err = self.attempt(lines[-1])
        assert not succeeded and not out, out
        return err

    def typed(self, rows):
        self.json("clear", *(f"add {','.join(map(str, point))} {label}" for point, label in rows))


@pytest.fixture
def shell(capsys):
    return Shell(capsys)


@pytest.fixture
def samples():
    if not SAMPLES.is_dir():
        pytest.skip("the public sample files are not here")
    return SAMPLES


@pytest.fixture
def tables():
    if not TABLES.is_dir():
        pytest.skip("the public tables are not here")
    return TABLES


@pytest.fixture
def work_tables(tables):
    return WORK_TABLES


@pytest.fixture
def texts(tables):
    return tables.parent / "texts"


def table(rows, head, name="a.csv"):
    return write(name, head + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))


def write(name, content, encoding="utf-8"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name


def program(*arguments, typed="", env=None, **options):
    environment = os.environ | (env or {})
    return subprocess.run(
        [*PROGRAM, *arguments],
        input=typed,
        capture_output=True,
        text=True,
        env=environment,
        timeout=120,
        **options,
    )
