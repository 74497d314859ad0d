"""The docs say what the program does. UPDATE_DOCS=1 rewrites their generated parts."""

import doctest
import os
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, write

from perceptron_repl.shell.command import COMMANDS
from perceptron_repl.shell.commands.loading import READING
from perceptron_repl.shell.commands.manual import JOBS, NUMBERS, commands_for, own_parameters, takes_settings
from perceptron_repl.shell.commands.results import SETTINGS
from perceptron_repl.shell.console import Console
from perceptron_repl.shell.session import prompt_text
from perceptron_repl.view.text import Screen

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def assert_holds(page, text):
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(text, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("name", ["README.md", "docs/tutorial.md"])
def test_transcripts_are_real(shell, monkeypatch, name):
    monkeypatch.setattr(Console, "screen", Screen(wraps=True))

    def replay(block):
        lines = re.findall(r"(?m)^[\w,]+> (.*)", block[1])
        shown = (f"{prompt_text(shell.workspace)}{line}\n{shell.text(line)}" for line in lines)
        return f"```console\n{''.join(shown)}```"

    text, blocks = re.subn(r"(?s)```console\n(.*?)```", replay, (ROOT / name).read_text(encoding="utf-8"))
    assert blocks
    assert_holds(ROOT / name, text)


def table(parameters):
    rows = ("| `" + each.usage.replace("|", r"\|") + f"` | {each.help} |" for each in parameters)
    return "\n".join(["| Parameter | Meaning (default) |", "|---|---|", *rows])


def test_the_reference_matches_the_command_table():
    parts = ["# Commands", f"This page is generated from the command table. {NUMBERS} `q` quits."]
    listed = [entry for job in JOBS for entry in commands_for(job)]
    assert len(listed) == len(COMMANDS)
    for entry in listed:
        own = [each for each in own_parameters(entry) if each not in READING]
        reads = " Takes the [options for reading](#reading-a-file)." * (READING[0] in entry.parameters)
        settings = " Takes the [settings](#settings)." * takes_settings(entry)
        examples = ", ".join(f"`{each}`" for each in entry.examples if each != entry.name)
        parts += [f"## `{entry.usage}`", entry.description + reads + settings]
        parts += [f"Such as {examples}."] * bool(examples) + [table(own)] * bool(own)
    parts += [
        "## Reading a file",
        table(READING),
        "## Settings",
        "Any of these starts a new run; [Training](training.md) explains them.",
        table(SETTINGS),
    ]
    assert_holds(ROOT / "docs/commands.md", "\n\n".join(parts) + "\n")


@pytest.mark.parametrize("example", [each for entry in COMMANDS.values() for each in entry.examples])
def test_every_example_in_help_works(shell, example):
    write("test.csv", "x1,x2,label\n1,4,+1\n5,1,-1\n")
    shell.text("train 20", "2,5", "log epochs")
    if example.startswith("watch"):
        assert "needs a terminal" in shell.error(example)
    else:
        assert shell.text(example)


def test_the_python_example_works():
    failed, tried = doctest.testfile(str(ROOT / "docs/models.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


HOMEWORK_PAGE = (ROOT / "docs/homework.md").read_text("utf-8")
HOMEWORK = [line.split(" | ") for line in HOMEWORK_PAGE.splitlines() if line.endswith(") |")]


@pytest.mark.parametrize("cells", HOMEWORK, ids=lambda cells: cells[0][2:30])
def test_the_homework_page_is_right(shell, cells):
    *_, data, line, updates, result = cells
    answer = shell.json(*re.findall("`(.*?)`", data + line))
    numbers = [float(Fraction(each)) for each in re.findall(r"[-\d./]+", result)]
    numbers = pytest.approx(numbers, rel=1e-14) if "--decay" in line else numbers  # its rates are floats
    vectors = np.column_stack([np.atleast_2d(answer["weights"]), np.atleast_1d(answer["bias"])])
    assert (answer["updates"], vectors.ravel().tolist()) == (int(updates), numbers)
    assert len(HOMEWORK) == 22


def test_the_lab_runs_and_its_findings_hold(shell):
    page = (ROOT / "docs/lab.md").read_text("utf-8")
    results = [shell.json(line) for line in re.search(r"(?s)```\n(.*?)```", page)[1].splitlines()]
    compared = [each for result in results for each in result.get("results", ())]
    assert re.findall(r"\d\.\d%", page) == [f"{each['test_error']:.1%}" for each in compared]
    written = [Path(result["path"]).read_text("utf-8") for result in results if "path" in result]
    assert [text[:4] for text in written] == ["<svg", "marg", "<svg"]
