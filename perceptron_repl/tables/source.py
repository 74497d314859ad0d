"""From a file, a pipe or an archive to text."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.limits import MAX_LINE_BYTES, MAX_ROWS, check_bytes, check_size
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables.options import AmbiguousInput, Request
from perceptron_repl.wording import listing

STANDARD_INPUT = Path("-")
GLANCE_BYTES = 1 << 18
_CHUNK = 1 << 18  # characters read at a time
_SPARE_LINES = MAX_ROWS // 100  # for titles, comments and empty lines
_LATIN = ("windows-1252", "windows-1250", "windows-1254")
_LEGACY = (*_LATIN, "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "koi8-r")
_LEGACY_ASIAN = ("gb18030", "big5", "cp932", "euc-jp", "cp949")


class TextStream(NamedTuple):
    """A file's text, of which the first lines have been read."""

    opening: list[str]  # the first lines, which tell the form
    rest: TextIO
    most_lines: int
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, stream: TextIO, most_lines: int, notes: tuple[str, ...]) -> "TextStream":
        opening = stream.readlines(_CHUNK) or [""]
        return cls([opening[0].removeprefix("\ufeff"), *opening[1:]], stream, most_lines, notes)

    def chunks(self, first_line: int = 1) -> Iterator[str]:
        """Yield the text in chunks of whole lines, each with its end."""
        chunk = "".join(self.opening[first_line - 1 :])
        while chunk or (chunk := self.rest.read(_CHUNK) + self.rest.readline()):
            yield chunk if chunk.endswith("\n") else chunk + "\n"
            chunk = ""

    def check_size(self, first_line: int, width: int, word_columns: int) -> None:
        """Refuse a table that is too large, leaving room for a label, an id, some text and a few comments."""
        check_size((self.most_lines - first_line) * 99 // 100, max(width - 2 - word_columns, width // 2))

    def report(self, line: int) -> None:
        progress.report(f"Reading: {min(line / self.most_lines, 1):.0%}")


def unsupported(form: str) -> PerceptronError:
    return PerceptronError(f"This is {form}, which cannot be read here. Save the table as CSV or .xlsx.")


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        is_stdin = path is STANDARD_INPUT
        with open(sys.stdin.fileno() if is_stdin else path, "rb", closefd=not is_stdin) as file:
            if is_stdin or not file.seekable():
                with _spooled(file) as copy:
                    yield copy
            else:
                check_bytes(size := os.fstat(file.fileno()).st_size, packed=size)
                yield file
    except OSError as error:
        raise PerceptronError(f"Cannot read it: {error.strerror or error}.") from error


@contextmanager
def _spooled(pipe: io.BufferedReader) -> Iterator[Any]:
    """Copy a pipe to a nameless file, since it gives its text once and that is measured before it is read."""
    import tempfile

    with tempfile.TemporaryFile() as copy:
        lines = 0
        while block := pipe.read1(MAX_LINE_BYTES):
            copy.write(block)
            lines += block.count(b"\n") or block.count(b"\r")
            if not lines and copy.tell() > 2 * MAX_LINE_BYTES:
                break  # enough to refuse it for its first line
            check_size(lines - _SPARE_LINES, 1)
            check_bytes(copy.tell(), packed=copy.tell())
            progress.report(f"Receiving: {copy.tell() // 1_000_000:,} MB")
        copy.seek(0)
        yield copy


@contextmanager
def decoded(file: io.BufferedReader, request: Request) -> Iterator[TextStream]:
    encoding = request.options.encoding
    with _unpacked(file) as stream:
        if request.is_glance:
            stream = io.BytesIO(stream.read(GLANCE_BYTES) + stream.readline(MAX_LINE_BYTES))
        lines, sample = _measure(stream, file)
        stream.seek(0)
        encoding = encoding or _encoding(sample)
        notes = () if encoding.lower().startswith(("ascii", "utf")) else (f"Read the text as {encoding}.",)
        try:
            text = io.TextIOWrapper(stream, encoding)
        except (LookupError, ValueError) as error:
            raise PerceptronError(f"There is no encoding `{encoding}`. Try utf-8, cp1252 or gbk.") from error
        try:
            yield TextStream.of(text, lines, notes)
        except UnicodeError as error:
            raise PerceptronError(
                f"It is binary, or its text is not all {encoding}. Save it in UTF-8, or give --encoding."
            ) from error


@contextmanager
def _unpacked(file: io.BufferedReader) -> Iterator[Any]:
    if not file.peek(2).startswith(b"\x1f\x8b"):
        yield file
        return
    import gzip
    import zlib

    try:
        yield gzip.GzipFile(fileobj=file, mode="rb")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise PerceptronError("The .gz archive is damaged or cut short. Fetch or pack it again.") from error


def _encoding(sample: bytes) -> str:
    if b"\0" not in sample and sample.decode(errors="ignore").encode() == sample:
        return "utf-8"
    import chardet

    if b"\0" in sample or sample.startswith(b"\xef\xbb\xbf"):
        return chardet.detect(sample, exclude_encodings=("utf-7", "hz"))["encoding"] or "utf-8"
    # Among a table's digits its few letters are lost, so only the cells that hold them are judged.
    cells = list(dict.fromkeys(cell for cell in re.split(rb'[\t\r\n,;"]', sample) if not cell.isascii()))
    guesses = chardet.detect_all(
        b" ".join(cells[:1000]) + b"\n", ignore_threshold=True, include_encodings=_LEGACY + _LEGACY_ASIAN
    )
    names = [guess["encoding"] or "utf-8" for guess in guesses]
    best, second, *_ = *(guess["confidence"] for guess in guesses), 0, 0
    if names[0].lower() in _LATIN or best > 0.11 or best > max(0.01, 4 * second):
        return names[0]
    readings = listing(f"`{cells[0].decode(name, 'replace')[:20]}` in {name}" for name in names[:3])
    raise AmbiguousInput(
        f"Which encoding is it? One cell reads {readings}.", [{"encoding": name} for name in names[:3]]
    )


def _measure(stream: io.BufferedIOBase, file: io.BufferedReader) -> tuple[int, bytes]:
    """Return the number of lines and a sample that tells the encoding. Refuse a file that is too big."""
    lines, size, sample = 1, 0, b""
    while block := stream.read(MAX_LINE_BYTES):
        if len(block) == MAX_LINE_BYTES and b"\n" not in block and b"\r" not in block:
            raise PerceptronError(f"A line is over the limit of {MAX_LINE_BYTES:,} bytes. Is this a table?")
        block += stream.readline(MAX_LINE_BYTES)
        data = np.frombuffer(block, np.uint8)
        lines, size = lines + int(np.count_nonzero(data == ord("\n"))), size + len(block)
        if b"\r" in block:
            lone_returns = np.count_nonzero((data[:-1] == ord("\r")) & (data[1:] != ord("\n")))
            utf16_pairs = block.count(b"\r\0\n") if b"\0" in block else 0
            lines += int(lone_returns) + block.endswith(b"\r") - utf16_pairs
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block[: 1 << 16] if block.isascii() else block
        check_size(lines - _SPARE_LINES, 1)
        check_bytes(size, packed=file.tell())
        progress.report(f"Measuring the file: {size // 1_000_000:,} MB")
    if not size:
        raise PerceptronError("The file is empty.")
    return lines, sample
