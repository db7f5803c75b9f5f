"""Jobs on a running Ray cluster. Inputs and results travel by its object store, never by files."""

from __future__ import annotations

import logging
import os
import re
import socket
from collections.abc import Callable
from concurrent.futures import Future
from importlib import import_module
from typing import Any

from lexbridge.errors import InputError
from lexbridge.options.many import AlignAllOptions
from lexbridge.progress import log
from lexbridge.vectors import Vectors
from lexbridge.workflows.workers import KILLED, describe


def import_ray(address: str) -> Any:
    """Ray, once the address is known to be worth trying."""
    if address == "local" or os.path.isfile(address):  # noqa: PTH113 (Path.is_file raises on overlong names)
        raise InputError(f"--ray takes a cluster's address, not {address!r}; without one, put --ray last")
    try:
        ray = import_module("ray")
    except ImportError:
        raise InputError("--ray needs Ray; install it with: pip install 'lexbridge[cluster]'") from None
    if found := re.fullmatch(r"(?:ray://)?\[?([^/\[\]]+)\]?:([0-9]{1,5})", address):
        try:  # Ray itself would retry for minutes
            socket.create_connection((found[1], int(found[2])), timeout=10).close()
        except (OSError, OverflowError, UnicodeError) as error:
            raise _unreachable(address, error) from None
    return ray


def _unreachable(address: str, error: Exception) -> InputError:
    remedy = "start one with `ray start --head`, or check the address"
    return InputError(f"no Ray cluster answers at {address!r} ({error}); {remedy}")


class RayPool:
    """Plain tasks, each booking its cores and memory. Ray's joblib back end loses a pool with one worker."""

    def __init__(self, address: str, options: AlignAllOptions, work: int, memory: int) -> None:
        self._ray = ray = import_ray(address)
        self._connected = not ray.is_initialized()
        if self._connected:
            try:
                ray.init(address=address, logging_level=logging.ERROR)
            except (OSError, RuntimeError, ValueError) as error:
                raise _unreachable(address, error) from None
        gpu = options.device.startswith("cuda")
        self.threads, self.device = options.threads or 1, "cuda" if gpu else "cpu"
        self.size = min(work, options.jobs or work)
        self._needs = {"num_cpus": self.threads, "num_gpus": int(gpu), "memory": memory}
        self._stored: dict[int, Any] = {}
        self._tasks: dict[int, Any] = {}
        needs = {"CPU": self.threads, "GPU": int(gpu), "memory": memory}
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        room = int(sum(min(has.get(name, 0) // n for name, n in needs.items() if n) for has in nodes))
        if not room:  # a cluster that scales may still add one
            wanted = f"{self.threads} CPUs, {int(gpu)} GPUs and {memory / 1e9:.1f} GB"
            log.warning("No node of the cluster has the %s that a job needs; waiting for one", wanted)
        elif options.jobs is None:
            self.size = min(work, 2 * room)  # a short queue keeps it busy, and results cannot pile up

    def submit(self, lane: int, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        task = self._ray.remote(max_retries=1, **self._needs)(function)  # once more, if its node was lost
        self._tasks[lane] = task.remote(*map(self._shared, arguments))
        future: Future[Any] = self._tasks[lane].future()
        return future

    def _shared(self, argument: Any) -> Any:
        """Each language's vectors are sent once."""
        if not isinstance(argument, Vectors):
            return argument
        if id(argument) not in self._stored:
            try:
                self._stored[id(argument)] = self._ray.put(argument)
            except self._ray.exceptions.RayError as error:
                raise InputError(
                    f"the cluster cannot hold the vectors ({error}); lower --max-words"
                ) from None
        return self._stored[id(argument)]

    def explain(self, error: BaseException) -> str:
        kinds = self._ray.exceptions
        if isinstance(error, kinds.WorkerCrashedError | kinds.OutOfMemoryError | kinds.NodeDiedError):
            return KILLED
        return describe(getattr(error, "cause", error))

    def close(self) -> None:
        for task in self._tasks.values():
            self._ray.cancel(task)
        self._tasks.clear()
        self._stored.clear()
        if self._connected:
            self._ray.shutdown()
