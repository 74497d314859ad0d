"""The program as a process, with pipes."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM, program, write

HEAVY = {"prompt_toolkit", "plotext", "numba", "highspy", "chardet", "python_calamine", "sklearn", "scipy"}


def test_the_main_job():
    done = program(typed="100\n2,5\nq\nnever run\n", env={"TERM": "xterm"})
    lines = done.stdout.splitlines()
    assert [line.split()[0] for line in lines[2:102]] == [str(step) for step in range(1, 101)]
    assert "┌" in done.stdout and "\x1b" not in done.stdout and lines[-1].startswith("+1")
    assert (done.returncode, done.stderr) == (0, "")


def test_json_is_one_object_a_line_and_a_failure_ends_the_script():
    done = program("and", "--json", typed="# a comment\n\ntrain --order cyclic\n-1,2\nplot\nnonsense\n1,1")
    trained, query, plot, failure = map(json.loads, done.stdout.splitlines())
    assert (trained["updates"], query["label"], done.returncode) == (18, "-1", 1)
    assert "┌" in plot["plot"] and "nonsense" in failure["error"]


def test_a_saved_model_answers_with_no_data_at_hand():
    program("-c", "train 0 --start -1,1,0", "-c", "save m.json")
    assert program("m.json", "-c", "-1,2").stdout == "+1  score 3\n"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["--version"], 0), (["--help"], 0), (["--what"], 2), (["-c"], 2), (["no.csv"], 1), (["-c", "2,5"], 1)],
)
def test_exit_statuses(arguments, status):
    done = program(*arguments)
    assert (done.returncode, bool(done.stderr), bool(done.stdout)) == (status, status > 0, status == 0)


@pytest.mark.parametrize(
    ("arguments", "env"), [(["--ascii"], {}), ([], {"LANG": "C"}), ([], {"PYTHONIOENCODING": "ascii"})]
)
def test_ascii(arguments, env):
    done = program(
        *arguments, typed="20\nnext\nback\nplot errors\nplot weights\ntrials 9\nmodel\nhelp\n", env=env
    )
    assert done.returncode == 0 and done.stdout.isascii() and "+--" in done.stdout


def test_names_that_the_output_cannot_hold_are_spelled_out():
    done = program(
        write("a.csv", "长,类\n1,猫\n2,狗\n"), "-c", "train", "-c", "1", env={"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout.splitlines()[-1].startswith("\\u732b")


@pytest.mark.parametrize(
    ("line", "loads"), [("data", set()), ("train 100 --seed 1", {"plotext"}), ("check", {"highspy"})]
)
def test_libraries_load_on_first_use(line, loads):
    imported = program("-c", line, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert {line.split("|")[-1].strip() for line in imported.splitlines()} & HEAVY == loads


def test_a_closed_pipe_ends_it_quietly():
    done = subprocess.run(
        f"{shlex.join(PROGRAM)} -c 'train 99999 --log all' | head -n 1",
        shell=True,
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith("New run") and done.stderr == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_is_reported():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, "-c", "5"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Cannot go on: No space left on device.\n")


def test_a_kill_during_save_leaves_the_old_file():
    killed_at_flush = (
        "import os, perceptron_repl.__main__ as m; os.fsync = lambda _: os.kill(os.getpid(), 9); m.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", killed_at_flush, "-c", "5", "-c", f"save {write('m.json', 'old')} --force"],
        capture_output=True,
    )
    assert done.returncode == -signal.SIGKILL and Path("m.json").read_text() == "old"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_too_little_memory_is_a_message():
    import resource

    done = program(
        "-c",
        "generate --points 10000000 --dims 10",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2),
    )
    assert done.returncode == 1 and done.stderr.startswith("There is not enough memory")
