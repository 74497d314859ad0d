"""Writing files."""

import os
import threading
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["newdir/", "."])
def test_a_folders_name_gets_a_message(shell, name):
    assert "names a folder" in shell.error("train 5", f"save {name}") and not os.listdir()


def test_an_impossible_descriptor_gets_a_message(shell):
    assert "Cannot write" in shell.error("export data /dev/fd/99999999999999999999")


def test_a_pipe_is_written_to_and_stays_a_pipe(shell):
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()))
    reader.start()
    shell.json("load li-hang", "export data pipe")
    reader.join()
    assert received[0].startswith("x1,x2,label\n3,3,+1") and Path("pipe").is_fifo()
