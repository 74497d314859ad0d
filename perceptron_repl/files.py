"""Finding a file to read, and writing one without risk to what is already there."""

import os
from collections.abc import Iterable
from pathlib import Path

from perceptron_repl.errors import PerceptronError


def existing(name: str | os.PathLike[str], hint: str = "Check the name and the folder.") -> Path:
    path = Path(os.path.expanduser(name))
    if not os.path.exists(path):
        raise PerceptronError(f"There is no file `{name}`. {hint}")
    if not path.is_file():
        raise PerceptronError(f"`{name}` is a folder, a pipe or a device. Name an ordinary file.")
    return path


def write(name: str | os.PathLike[str], pieces: Iterable[str], force: bool, encoding: str = "utf-8") -> None:
    """Write beside the target and then rename, so that a failure leaves the old file whole."""
    path = Path(os.path.realpath(os.path.expanduser(name)))
    replacing = os.path.exists(path)
    if replacing:
        existing(name)
        if not force:
            raise PerceptronError(
                f"`{name}` already exists. Choose another name, or add --force to replace it."
            )
    draft = path.with_name(f".perceptron-{os.urandom(6).hex()}.part")
    try:
        with draft.open("x", encoding=encoding, newline="") as file:
            if replacing:
                draft.chmod(path.stat().st_mode)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise PerceptronError(f"Cannot write `{name}`: {error.strerror}. Try another place.") from error
    finally:
        if os.path.exists(draft):
            draft.unlink()
