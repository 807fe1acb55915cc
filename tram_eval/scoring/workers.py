"""Read responses on all cores, once a run has shown that it is large enough to repay a pool."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain, starmap
from typing import Any, NamedTuple

from tram_eval.core.answer import Answer
from tram_eval.core.rows import Rows
from tram_eval.reading.steps.checking import Batch

# Characters of responses. Reading so many takes about as long as starting a pool.
WORTH_A_POOL = 5_000_000
_ROW_COST = 100  # In characters.
_MOST_WORKERS = 16  # More would wait for the one process that parses the file.
_BATCHES_FOR_A_WORKER = 3
Answered = tuple[Batch, list[Answer]]


def _read_plainly(rows: Rows, extractor: str) -> list[Any]:
    """Plain tuples are pickled several times as fast as answers."""
    return [(*each, each.doubt, each.first) for each in rows.answers(extractor)]


def with_answers(batches: Iterable[Batch], extractor: str) -> Iterator[Answered]:
    """Each batch with its answers, in order."""
    work = 0
    rest = iter(batches)
    for batch in rest:
        if work > WORTH_A_POOL:
            yield from _in_pool(chain([batch], rest), extractor)
            return
        work += sum(map(len, batch.rows.responses)) + _ROW_COST * len(batch.places)
        yield batch, list(batch.rows.answers(extractor))


def _follow(parent: int) -> None:
    """A worker leaves interrupts to its parent, and does not outlive one that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Block Ctrl-C. A worker that starts meanwhile inherits that, and so prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Its start would let interrupts through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Started(NamedTuple):
    batch: Batch
    future: Future[list[Any]] | None  # None where no worker took it.


def _new_pool(size: int) -> Executor | None:
    import multiprocessing

    import loky  # Unlike multiprocessing, it neither forks threads nor runs a user's script again.

    if size > 1 and not multiprocessing.current_process().daemon:
        with suppress(OSError, NotImplementedError):  # Some sandboxes have no semaphores.
            return loky.ProcessPoolExecutor(size, initializer=_follow, initargs=[os.getpid()])
    return None


def _start(batch: Batch, pool: Executor | None, extractor: str) -> _Started:
    rows = batch.rows
    needed = Rows(
        responses=rows.responses,
        options=rows.options,
        labels=rows.labels,
        multiple=rows.multiple,
        prompts=rows.prompts,
    )
    if pool:
        with suppress(BrokenExecutor, OSError), _interrupts_held():
            return _Started(batch, pool.submit(_read_plainly, needed, extractor))
    return _Started(batch, None)


def _finish(started: _Started, extractor: str) -> Answered:
    batch, future = started
    if future and not future.exception():
        return batch, list(starmap(Answer, future.result()))
    return batch, list(batch.rows.answers(extractor))


def _in_pool(batches: Iterable[Batch], extractor: str) -> Iterator[Answered]:
    """Where a pool cannot start, or a worker dies, this process does the reading."""
    import loky

    size = min(loky.cpu_count(), _MOST_WORKERS)
    pool = _new_pool(size)
    waiting: deque[_Started] = deque()
    with pool or nullcontext():
        for batch in batches:
            waiting.append(_start(batch, pool, extractor))
            if len(waiting) > _BATCHES_FOR_A_WORKER * size:
                yield _finish(waiting.popleft(), extractor)
        for started in waiting:
            yield _finish(started, extractor)
