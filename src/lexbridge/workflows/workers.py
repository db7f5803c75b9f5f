"""Jobs in other processes, so that one that crashes or is killed takes no other with it."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from lexbridge.errors import InputError
from lexbridge.progress import log

K = TypeVar("K")
KILLED = "the worker process died; if it ran out of memory, lower --jobs or --max-words"
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# A container's own limit and counters, in both versions of cgroups. Other systems have no such files.
_CONTAINER = (("memory.max", "memory.stat"), ("memory/memory.limit_in_bytes", "memory/memory.stat"))


class Pool(Protocol):
    size: int  # jobs at once
    threads: int  # of each job
    device: str

    def submit(self, lane: int, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def explain(self, error: BaseException) -> str: ...

    def close(self) -> None: ...


class Finished(NamedTuple):
    result: Any
    error: str | None
    seconds: float


def completed(
    pool: Pool, function: Callable[..., Any], jobs: Iterable[tuple[K, tuple[Any, ...]]]
) -> Iterator[tuple[K, Finished]]:
    """Results as they come. A lane waits until its result is dealt with, which bounds memory and cores."""
    waiting, free = iter(jobs), list(range(pool.size))
    running: dict[Future[Any], tuple[K, int, float]] = {}
    while True:
        while free and (job := next(waiting, None)):
            lane = free.pop()
            running[pool.submit(lane, function, *job[1])] = job[0], lane, time.monotonic()
        if not running:
            return
        future = wait(running, return_when=FIRST_COMPLETED).done.pop()
        key, lane, began = running.pop(future)
        error, seconds = future.exception(), round(time.monotonic() - began, 2)
        if error is None:
            yield key, Finished(future.result(), None, seconds)
        else:
            yield key, Finished(None, pool.explain(error), seconds)
        free.append(lane)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; lower --jobs or --max-words"
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def share(work: int, cores: int, fitting: int, asked: int | None) -> tuple[int, int]:
    """Jobs at once, and threads for each. Jobs come first, as they use cores better than threads do."""
    jobs = max(1, min(work, cores, fitting, asked or work))
    if asked and jobs < min(asked, work):
        log.warning("Running %d at once, not %d: there is room for no more in cores or memory", jobs, asked)
    return jobs, max(1, cores // jobs)


def cores(threads: int | None) -> int:
    from joblib import cpu_count

    return min(int(cpu_count()), threads or cpu_count())


def free_memory() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    for names in _CONTAINER:
        with suppress(OSError, ValueError, KeyError):
            limit, counters = (Path("/sys/fs/cgroup", name).read_text() for name in names)
            use = dict(line.split() for line in counters.splitlines())
            free = min(free, int(limit) - int(use.get("anon") or use["total_rss"]))
    return free


def _follow(parent: int) -> None:
    """End this worker when the process that started it is gone, even if that one was killed."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            driver = psutil.Process(parent)
            while driver.is_running() and driver.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class LocalPool:
    """One of joblib's executors for each lane, because a shared one fails all its jobs when a worker dies."""

    def __init__(self, size: int, threads: int, device: str) -> None:
        self.size, self.threads, self.device = size, threads, device
        self._lanes: dict[int, Any] = {}

    def submit(self, lane: int, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        from joblib.externals.loky import ProcessPoolExecutor

        with suppress(KeyError, BrokenExecutor):  # a lane that is new, or whose worker died
            return cast(Future[Any], self._lanes[lane].submit(function, *arguments))
        limits = dict.fromkeys(_THREAD_COUNTS, str(self.threads))
        self._lanes[lane] = ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),), env=limits)
        return cast(Future[Any], self._lanes[lane].submit(function, *arguments))

    def explain(self, error: BaseException) -> str:
        return KILLED if isinstance(error, BrokenExecutor) else describe(error)

    def close(self) -> None:
        for executor in self._lanes.values():
            executor.shutdown(kill_workers=True)
