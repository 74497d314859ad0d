"""How slow work says what it is doing, and stays open to Ctrl-C. Only the shell listens."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class _Thread(threading.local):
    """What each thread is doing."""

    def __init__(self) -> None:
        self.jobs: list[str] = []  # the outermost first
        self.stop: threading.Event | None = None  # in a worker, it is set when the work is no longer wanted


listeners: list[Callable[[str], None]] = []
_this = _Thread()
_awaited: list[str] = []  # the jobs of `wait_for`, in any thread


def report(text: str) -> None:
    """Say what is going on, unless it is only a part of a larger job. A worker stops here if it should."""
    if _this.stop is None:
        for listener in listeners:
            listener([*_awaited, *_this.jobs, text][0])
    elif _this.stop.is_set():
        raise KeyboardInterrupt


def each(job: str, items: Sequence[T]) -> Iterator[T]:
    """Go through `items`, reporting the share done."""
    jobs = _this.jobs
    for done, item in enumerate(items):
        jobs.append(f"{job}: {done / len(items):.0%}")
        try:
            report(job)
            yield item
        finally:
            jobs.pop()


@contextmanager
def silenced() -> Iterator[None]:
    heard, listeners[:] = listeners[:], []
    try:
        yield
    finally:
        listeners[:] = heard


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(job: str, work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """Do the work for each item on so many threads, and return the results in order."""
    if threads < 2 or len(items) < 2:
        return list(map(work, each(job, items)))
    return _on_threads(job, work, items, threads)


def wait_for(job: str, work: Callable[[], R]) -> R:
    """Do `work`, which is deaf to Ctrl-C, on another thread, so that this one can still hear it."""
    _awaited.append(job)
    try:
        return _on_threads(job, lambda _: work(), [None], 1)[0]
    finally:
        _awaited.remove(job)


def _on_threads(job: str, work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """Use daemon threads, unlike `concurrent.futures`, so that leaving never waits for abandoned work."""
    results: dict[int, Any] = {}
    failures: list[BaseException] = []
    waiting, stop = iter(range(len(items))), threading.Event()

    def serve() -> None:
        _this.stop = stop
        try:
            for place in waiting:
                report(job)
                results[place] = work(items[place])
        except BaseException as failure:
            failures.append(failure)
        if failures or len(results) == len(items):
            stop.set()

    try:
        for _ in range(min(threads, len(items))):
            threading.Thread(target=serve, daemon=True).start()
        while not stop.wait(0.05):
            report(f"{job}: {len(results) / len(items):.0%}")
    finally:
        stop.set()
    if failures:
        raise failures[0]
    return [results[place] for place in range(len(items))]
