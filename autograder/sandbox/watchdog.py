"""A thread that kills a child which has used too much, while the grader waits for replies."""

import contextlib
import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.sandbox import limits

_INTERVAL = 0.05


@dataclass
class Account:
    """What a child has used. `exceeded` names the limit that it was killed for."""

    pid: int
    scratch: Path
    allowed: float = 0
    spent: float = 0
    cpu: float = 0
    # The grader's own CPU time, spent on the child's calls to the reference.
    served: float = 0
    exceeded: str | None = None


class Watchdog:
    def __init__(self) -> None:
        self.watching: Account | None = None
        self._closed = False
        threading.Thread(target=self._patrol, daemon=True).start()

    def close(self) -> None:
        self._closed = True

    def _patrol(self) -> None:
        while not self._closed:
            account = self.watching
            time.sleep(_INTERVAL)
            # Most children are gone before a second look, and are never measured.
            if account and account is self.watching:
                with contextlib.suppress(psutil.Error):
                    _inspect(account)


def _inspect(account: Account) -> None:
    process = psutil.Process(account.pid)
    before, account.cpu = account.cpu, sum(process.cpu_times()[:2]) + account.served
    # Time spent queueing for a core is free. Only Linux tells that apart from waiting.
    asleep = not psutil.LINUX or process.status() == psutil.STATUS_SLEEPING
    account.spent += account.cpu - before or _INTERVAL * asleep
    if account.spent > account.allowed:
        account.exceeded = "time"
    elif process.memory_info().rss > 2 * limits.MEMORY:
        account.exceeded = "memory"
    elif _overfull(account.scratch):
        account.exceeded = "disk"
    if account.exceeded:
        process.kill()


def _overfull(scratch: Path) -> bool:
    size = count = 0
    for folder, folders, files in os.walk(scratch):
        count += len(folders) + len(files)
        if count > limits.SCRATCH_FILES or folder.count(os.sep) > 100:
            return True
        with contextlib.suppress(OSError):
            size += sum(Path(folder, file).lstat().st_size for file in files)
    return size > limits.SCRATCH
