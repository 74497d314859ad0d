"""Signals, whenever they come."""

import os
import shlex
import signal
import subprocess
import sys

import pytest
from conftest import PROGRAM, program, write
from terminal import Terminal

# Sends the program a signal in the middle of importing a library, as its own start-up code runs.
SIGNALS_ITSELF = """
import os, sys

def signal_once(event, arguments):
    if event == "import" and arguments[0].startswith("{library}.") and not sent:
        sent.append(True)
        os.kill(os.getpid(), {number})

sent = []
sys.addaudithook(signal_once)
"""


def signalling(library, number):
    write("sitecustomize.py", SIGNALS_ITSELF.format(library=library, number=int(number)))
    return os.pathsep.join([os.getcwd(), os.environ["PYTHONPATH"]])


@pytest.mark.parametrize(
    ("library", "line"),
    [
        ("highspy", "check"),
        ("plotext", "train 5"),
        ("llvmlite", "train 900000"),
        ("msgspec", "save m.json --force"),
    ],
)
def test_ctrl_c_during_an_import_stops_only_the_line(library, line):
    terminal = Terminal("iris", PYTHONPATH=signalling(library, signal.SIGINT), TERM="dumb")
    terminal.press(f"reset\r{line}\r", r"Stopped(.|\n)*>\s*$")
    terminal.press(f"\r{line}\rdata\r", "iris: 150 rows(.|\n)*shows N")
    terminal.child.sendeof()
    terminal.assert_left_as_found()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, -signal.SIGINT), (signal.SIGTERM, 143)])
def test_a_signal_during_start_up_ends_it_quietly(number, status):
    done = program("xor", "-c", "train 9000000000", env={"PYTHONPATH": signalling("numpy", number)})
    assert (done.returncode, done.stderr) == (status, "")


def started(command, **options):
    """The process, once it has printed its first line."""
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )
    child.stdin.write("data\n")
    child.stdin.flush()
    child.stdout.readline()
    return child


def test_under_nohup_a_hang_up_changes_nothing():
    child = started(["nohup", *PROGRAM])
    child.send_signal(signal.SIGHUP)
    out, _ = child.communicate("train --seed 1\n")
    assert child.returncode == 0 and "Separated" in out


def test_ctrl_c_ends_a_shells_loop_of_runs():
    loop = f"for run in 1 2; do {shlex.join(PROGRAM)}; echo went on; done"
    child = started(
        ["bash", "-c", loop],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.killpg(child.pid, signal.SIGINT)
    child.wait()
    assert child.returncode == -signal.SIGINT and "went on" not in child.stdout.read()


def test_typed_rows_are_kept_when_a_signal_ends_a_script():
    child = started(PROGRAM)
    child.stdin.write("clear\nadd 1,2 a\n")
    child.stdin.flush()
    while not child.stdout.readline().startswith("Added"):
        pass
    child.terminate()
    assert child.wait() == 143 and "1 row" in program("last", "-c", "data").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="it needs bash's job control")
def test_ctrl_z_at_the_prompt_suspends_and_fg_redraws():
    import pexpect

    bash = pexpect.spawn("bash", ["--norc"], env=os.environ | {"TERM": "xterm", "PS1": "$ "}, timeout=120)
    bash.sendline(shlex.join(PROGRAM))
    bash.expect("not trained")
    bash.send("train 7\x1a")
    bash.expect("Stopped")
    bash.sendline("fg")
    bash.expect("not trained")
    bash.send("\r")
    bash.expect("7 steps")
    bash.close(force=True)
