"""From a file on disk to lines of text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

from perceptron_repl import progress
from perceptron_repl.data.limits import MAX_LINE_BYTES, MAX_ROWS, check_bytes, check_size
from perceptron_repl.errors import PerceptronError

_SPARE_LINES = MAX_ROWS // 100  # for titles, comments and empty lines
_GLANCE_BYTES = 1 << 18
_LOOK_LIKE_ASCII = ("utf-7", "hz")  # in the first, +1 would start an escape
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMS = {
    b"PAR1": "a Parquet file",
    b"ARROW1": "an Arrow file",
    b"\x93NUMPY": "a NumPy array",
    b"\x89HDF": "an HDF5 file",
    b"MATLAB ": "a MATLAB file",
    b"SQLite format": "an SQLite database",
    b"%PDF": "a PDF document",
    b"BZh9": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x80\x04\x95": "a Python pickle",
    b"\x80\x05\x95": "a Python pickle",
}


class Source(NamedTuple):
    text: TextIO
    most_lines: int
    notes: tuple[str, ...] = ()
    delimiter: str | None = None  # where it is known


def unsupported(form: str) -> PerceptronError:
    return PerceptronError(f"This is {form}, which cannot be read here. Save the table as CSV or .xlsx.")


@contextmanager
def opened(path: Path, encoding: str | None, glance: bool) -> Iterator[Source]:
    """A `glance` is at the first lines only."""
    try:
        with path.open("rb") as file:
            start, size = file.peek(16), path.stat().st_size
            check_bytes(size, packed=size)
            for mark, form in _OTHER_FORMS.items():
                if start.startswith(mark):
                    raise unsupported(form)
            if start.startswith(_WORKBOOKS):
                if glance and size > _GLANCE_BYTES:
                    raise PerceptronError("A workbook cannot be read in part.")
                from perceptron_repl.tables.workbook import first_table

                text, note = first_table(path)
                yield Source(io.StringIO(text), text.count("\n"), (note,), "\t")
                return
            stream: Any = gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file
            if glance:
                stream = io.BytesIO(stream.read(_GLANCE_BYTES) + stream.readline(MAX_LINE_BYTES))
            lines, sample = _survey(stream, file)
            stream.seek(0)
            encoding = encoding or _encoding(sample)
            is_guess = not encoding.lower().startswith(("ascii", "utf"))
            notes = (f"Read the text as {encoding}.",) if is_guess else ()
            yield Source(io.TextIOWrapper(stream, encoding), lines, notes)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise PerceptronError("The .gz archive is damaged or cut short. Fetch or pack it again.") from error
    except UnicodeError as error:
        raise PerceptronError(
            f"It is binary, or its text is not all {encoding}. Save it as CSV in UTF-8."
        ) from error
    except OSError as error:
        raise PerceptronError(f"Cannot read it: {error.strerror}.") from error


def _encoding(sample: bytes) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=len(sample), exclude_encodings=_LOOK_LIKE_ASCII)
    return found["encoding"] or "utf-8"


def _survey(stream: io.BufferedIOBase, file: BinaryIO) -> tuple[int, bytes]:
    """Count the lines, refusing what is too big before it takes up memory, and pick a telling sample."""
    lines, size, sample = 1, 0, b""
    while block := stream.read(MAX_LINE_BYTES):
        if len(block) == MAX_LINE_BYTES and b"\n" not in block and b"\r" not in block:
            raise PerceptronError(f"A line is over the limit of {MAX_LINE_BYTES:,} bytes. Is this a table?")
        block += stream.readline(MAX_LINE_BYTES)
        lines, size = lines + block.count(b"\n"), size + len(block)
        if b"\r" in block:
            lines += block.count(b"\r") - block.count(b"\r\n") - block.count(b"\r\0\n")
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block[: 1 << 16] if block.isascii() else block
        check_size(lines - _SPARE_LINES, 1)
        check_bytes(size, packed=file.tell())
        progress.report(f"Measuring the file: {size // 1_000_000:,} MB")
    if not size:
        raise PerceptronError("The file is empty.")
    return lines, sample
