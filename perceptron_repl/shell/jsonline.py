"""A result as one line of JSON."""

import json
from collections.abc import Iterator
from typing import Any


def encode(fields: dict[str, Any]) -> Iterator[str]:
    """An iterator among the values yields a long list in batches, so that it is never held whole."""
    streams = {name: value for name, value in fields.items() if isinstance(value, Iterator)}
    text = json.dumps({name: value for name, value in fields.items() if name not in streams})[:-1]
    for name, batches in streams.items():
        text += f', "{name}": ['
        for place, batch in enumerate(batches):
            yield text + (", " if place else "") + json.dumps(batch)[1:-1]
            text = ""
        text += "]"
    yield text + "}\n"
