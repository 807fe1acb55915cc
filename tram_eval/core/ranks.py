"""Tell the ranks of one distributed job from those of another that shares its cache."""

import os
import socket
import uuid
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple


class Sender(NamedTuple):
    """What a rank says of itself, after its rows."""

    rank: str
    origin: str

    @classmethod
    def here(cls, rank: int) -> "Sender":
        host = socket.gethostname()
        launched = os.environ.get("MASTER_PORT") or os.environ.get("SLURM_JOB_ID")
        return cls(f"rank{rank}-{host}-{os.getpid()}", launched or f"{host}-{os.getppid()}")


def launcher_job(ranks: int) -> str:
    """A name that all ranks of a torchrun, accelerate or DeepSpeed job share, or nothing."""
    port = os.environ.get("MASTER_PORT", "")
    return f"-port{port}" if port.isdecimal() and os.environ.get("WORLD_SIZE") == str(ranks) else ""


class Claim:
    """A locked file which says that a live process means to join a round."""

    def __init__(self, round_: Path, sender: Sender, lock_type: Callable[[str], Any]) -> None:
        self._round, self._lock_type = round_, lock_type
        round_.parent.mkdir(exist_ok=True)
        path = round_.with_name(f"{round_.name}-{sender.rank}.{uuid.uuid4().hex}")
        lock = lock_type(str(path))
        lock.acquire()
        self.withdraw = weakref.finalize(self, _withdraw, lock, path, os.getpid())

    def is_met_by(self, senders: Sequence[Sender]) -> bool:
        """Whether those who sent rows for this round are just those who meant to."""
        name = self._round.name
        live = list(filter(self._is_held, self._round.parent.glob(f"{name}-*")))
        if {path.stem for path in live} == {f"{name}-{each.rank}" for each in senders}:
            return True
        for path in live:  # Then the ranks that are left cannot make up a round either.
            with suppress(OSError):
                path.unlink()
        return False

    def _is_held(self, path: Path) -> bool:
        try:
            with self._lock_type(str(path)).acquire(timeout=0):
                pass
        except OSError:  # A time-out, or another user's file.
            return True
        path.unlink(missing_ok=True)
        return False


def _withdraw(lock: Any, path: Path, owner: int) -> None:
    if os.getpid() == owner:  # Not in a forked child, such as a data loader's worker.
        lock.release()
        with suppress(OSError):
            path.unlink()
