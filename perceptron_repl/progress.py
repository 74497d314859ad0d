"""How slow work says what it is doing. The shell listens; the Python API stays silent."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

listeners: list[Callable[[str], None]] = []
_outer_jobs: list[str] = []


def report(text: str) -> None:
    """Say what is going on, unless it is only a part of a larger job."""
    for listener in listeners:
        listener(_outer_jobs[0] if _outer_jobs else text)


def each(job: str, items: Sequence[T]) -> Iterator[T]:
    """Go through `items`, reporting the share done."""
    for done, item in enumerate(items):
        _outer_jobs.append(f"{job}: {done / len(items):.0%}")
        try:
            report(job)
            yield item
        finally:
            _outer_jobs.pop()


@contextmanager
def silenced() -> Iterator[None]:
    heard, listeners[:] = listeners[:], []
    try:
        yield
    finally:
        listeners[:] = heard


def wait_for(job: str, work: Callable[[], T]) -> T:
    """Do `work`, which is deaf to Ctrl-C, on another thread, so that this one can still hear it."""
    import threading

    results: list[T] = []
    failures: list[BaseException] = []
    finished = threading.Event()

    def attempt() -> None:
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)
        finished.set()

    threading.Thread(target=attempt, daemon=True).start()
    while not finished.wait(0.05):
        for listener in listeners:
            listener(job)
    if failures:
        raise failures[0]
    return results[0]
