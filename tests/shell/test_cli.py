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

HEAVY = {
    "prompt_toolkit",
    "plotext",
    "numba",
    "highspy",
    "chardet",
    "python_calamine",
    "sklearn",
    "scipy",
    "msgspec",
    "llvmlite",
}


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
    ("line", "loads"),
    [("data", set()), ("train 100 --seed 1", {"plotext"}), ("check", {"highspy", "plotext"})],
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


def test_json_reports_the_sources_choices_and_the_rows_that_score_skips():
    write("a.csv", "id,kind,size\n1,a,1.5\n2,b,2.5\n3,,3.5\n")
    done = program("a.csv", "--label", "kind", "--json", "-c", "train", "-c", "score a.csv")
    trained, scored = map(json.loads, done.stdout.splitlines())
    assert (trained["source"]["label"], trained["source"]["features"]) == ("kind", ["size"])
    assert (scored["skipped"], scored["recall"]) == (1, {"a": 1, "b": 1}) and "source" not in scored


def test_standard_output_is_appended_to_and_never_replaced():
    with open(write("all.log", "kept\n"), "a") as log:
        lines = ["-c", "train", "-c", "predict li-hang --out /dev/stdout --force"]
        subprocess.run([*PROGRAM, *lines], stdout=log, stderr=subprocess.DEVNULL, check=True)
    assert Path("all.log").read_text().startswith("kept\nrow,")


@pytest.mark.parametrize("how", ["-c", "--json", "piped"])
def test_csv_on_standard_output_is_alone_there(how):
    lines = ["train 5", "export data -", "model"]
    arguments = [] if how == "piped" else [word for line in lines for word in ("-c", line)]
    done = program("li-hang", *arguments, *["--json"] * (how == "--json"), typed="\n".join(lines))
    assert done.stdout == "x1,x2,label\n3,3,+1\n4,3,+1\n1,1,-1\n" and "step" in done.stderr


def test_typed_rows_outlive_the_session_and_a_files_rows_do_not(tmp_path):
    assert "No rows were kept" in program("last").stderr
    program(typed="clear\nadd 1/3,2 a\nadd 3,4 b\nload iris\nq\n")
    program("iris", "-c", "remove 1")
    done = program("-c", "add 9,9 +1", "-c", "load last", "-c", "export data -")
    assert done.stdout == f"x1,x2,label\n{1 / 3},2,a\n3,4,b\n"
    write("a.csv", "town,pay,label\n" + "Secretville,4711,private\nYork,2,b\n" * 6)
    program("a.csv", "-c", "add York,5 b")
    assert program("last", "-c", "export data -").stdout == "town,pay,label\nYork,5,b\n"
    kept = "".join(path.read_text() for path in (tmp_path / "state").rglob("*.json"))
    assert not any(secret in kept for secret in ("Secretville", "4711", "private"))
