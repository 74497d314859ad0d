"""One reader for each format. A format of text is a module with `recognises` and `read`."""

import re
from pathlib import Path

from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import source
from perceptron_repl.tables.formats import arff, delimited, libsvm
from perceptron_repl.tables.options import Request
from perceptron_repl.tables.table import Table

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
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
_OTHER_TEXTS = {
    r'\s*(\[\s*)*(\{\s*"[^"]*"\s*:|\[\s*[-\d]+[.,])': "JSON",
    r"(?i)\s*<(\?xml|!doctype|html|table)": "HTML or XML",
}


def read_table(path: Path, request: Request) -> Table:
    with source.opened(path) as file:
        start = file.peek(16)
        for mark, form in _OTHER_FILES.items():
            if start.startswith(mark):
                raise source.unsupported(form)
        if start.startswith(_WORKBOOKS):
            from perceptron_repl.tables.formats import workbook

            return workbook.read(file, request)
        if request.options.sheet is not None:
            raise PerceptronError("It is no workbook, so it has no sheets. Leave --sheet out.")
        with source.decoded(file, request) as text:
            for pattern, form in _OTHER_TEXTS.items():
                if re.match(pattern, "".join(text.opening[:20])):
                    raise source.unsupported(form)
            reader = next((each for each in (arff, libsvm) if each.recognises(text.opening)), delimited)
            table: Table = reader.read(text, request)
            return table
