"""Finding a file to read, and writing one without risk to what is already there."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from perceptron_repl.errors import PerceptronError

Name = str | os.PathLike[str]
STANDARD_OUTPUT = "-"


def existing(name: Name, hint: str = "Check the name and the folder.") -> Path:
    path = Path(os.path.expanduser(name))
    if not os.path.exists(path):
        raise PerceptronError(f"There is no file `{name}`. {hint}")
    if not path.is_file():
        raise PerceptronError(f"`{name}` is a folder, a pipe or a device. Name an ordinary file.")
    return path


def looks_like_json(name: str) -> bool:
    """Say whether a file is meant as one JSON object, as a model is, even if it is damaged."""
    path = os.path.expanduser(name)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        start = file.read(1 << 16).lstrip(b"\xef\xbb\xbf \t\r\n")
    holds_records = re.match(rb"\[\s*\{|\{.*\}\s*\n\s*\{", start)
    starts_as_object = re.match(rb'\{\s*"[^"]*"\s*:', start)
    return not holds_records and (name.lower().endswith(".json") or bool(starts_as_object))


def state_folder() -> Path:
    """Return the folder for what lasts from one run of the program to the next."""
    return Path(os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"), "perceptron-repl")


def open_descriptor(name: Name) -> int | None:
    """Return the open output that a name such as `-` or /dev/stdout stands for."""
    if name == STANDARD_OUTPUT:
        return 1
    folder, last = os.path.split(os.path.abspath(name))
    if folder in ("/dev/fd", "/proc/self/fd") and re.fullmatch(r"\d{1,9}", last):  # more would be no C int
        return int(last)
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.islink(name) and os.path.samestat(os.stat(name), os.fstat(descriptor)):
                return descriptor
    return None


def write(name: Name, pieces: Iterable[str], force: bool, encoding: str = "utf-8") -> None:
    write_bytes(name, codecs.iterencode(pieces, encoding, "backslashreplace"), force)


def write_bytes(name: Name, pieces: Iterable[bytes], force: bool) -> None:
    """Write a file, replacing an old one only once the new is whole. A device or pipe is written in place."""
    path = os.path.expanduser(name)
    if os.path.isdir(path) or not os.path.basename(path):
        raise PerceptronError(f"`{name}` names a folder. Add a name for the file.")
    try:
        descriptor = open_descriptor(path)
        if descriptor is None and (os.path.isfile(path) or not os.path.exists(path)):
            if os.path.exists(path) and not force:
                raise PerceptronError(
                    f"`{name}` already exists. Choose another name, or add --force to replace it."
                )
            _replace(Path(os.path.realpath(path)), pieces)
        elif descriptor is None and stat.S_ISBLK(os.stat(path).st_mode):
            raise PerceptronError(f"`{name}` is a disk. Name a file.")
        else:
            sys.stdout.flush()
            with open(path if descriptor is None else descriptor, "wb", closefd=descriptor is None) as stream:
                stream.writelines(pieces)
    except OSError as error:
        raise PerceptronError(f"Cannot write `{name}`: {error.strerror}. Try another place.") from error


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    draft = path.with_name(f".perceptron-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        if os.path.exists(draft):
            draft.unlink()
