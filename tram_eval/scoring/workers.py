"""Read responses on all cores, once a run has shown that it is large enough to repay a pool."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager, suppress
from itertools import chain, starmap
from typing import Any

from tram_eval.core.answer import Answer
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.reading.steps.checking import Batch

# Characters of responses. Reading so many takes about as long as starting a pool.
WORTH_A_POOL = 5_000_000
_ROW_COST = 100  # In characters.
_MOST_WORKERS = 16  # More would wait for the one process that parses the file.
Answered = tuple[Batch, list[Answer]]
_Started = tuple[Batch, Future[list[Any]] | None]


def _columns(batch: Batch) -> tuple[list[Any], ...]:
    return batch.rows.responses, batch.rows.options, batch.rows.labels, batch.rows.multiple


def _read_plainly(extractor: str, *columns: list[Any]) -> list[Any]:
    """Plain tuples are pickled several times as fast."""
    return [(*each, each.doubt) for each in map(EXTRACTORS[extractor].read, *columns)]


def read_batch(batch: Batch, extractor: str) -> list[Answer]:
    return list(map(EXTRACTORS[extractor].read, *_columns(batch)))


def with_answers(batches: Iterable[Batch], extractor: str) -> Iterator[Answered]:
    """Each batch with its answers, in order."""
    work, rest = 0, iter(batches)
    for batch in rest:
        if work > WORTH_A_POOL:
            yield from _in_pool(chain([batch], rest), extractor)
            return
        work += sum(map(len, batch.rows.responses)) + _ROW_COST * len(batch.places)
        yield batch, read_batch(batch, extractor)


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
    """A worker that starts meanwhile inherits this, so none can hit it before `_follow` runs."""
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


class _Pool:
    """Where a pool cannot start, or a worker dies, this process does the reading."""

    def __init__(self, extractor: str) -> None:
        import multiprocessing

        # Unlike multiprocessing, loky neither forks a caller's threads nor runs its script again.
        import loky

        self.extractor, self.size = extractor, min(loky.cpu_count(), _MOST_WORKERS)
        self.executor = None
        if self.size > 1 and not multiprocessing.current_process().daemon:
            with suppress(OSError, NotImplementedError):  # Some sandboxes have no semaphores.
                self.executor = loky.ProcessPoolExecutor(
                    self.size, initializer=_follow, initargs=[os.getpid()]
                )

    def start(self, batch: Batch) -> _Started:
        with suppress(BrokenExecutor, OSError), _interrupts_held():
            if self.executor:
                return batch, self.executor.submit(_read_plainly, self.extractor, *_columns(batch))
        return batch, None

    def finish(self, batch: Batch, future: Future[list[Any]] | None) -> Answered:
        with suppress(BrokenExecutor):
            if future:
                return batch, list(starmap(Answer, future.result()))
        return batch, read_batch(batch, self.extractor)

    def close(self) -> None:
        if self.executor:
            self.executor.shutdown()


def _in_pool(batches: Iterable[Batch], extractor: str) -> Iterator[Answered]:
    with closing(_Pool(extractor)) as pool:
        started: deque[_Started] = deque()
        for batch in batches:
            started.append(pool.start(batch))
            if len(started) > 3 * pool.size:
                yield pool.finish(*started.popleft())
        yield from starmap(pool.finish, started)
