"""Where the runs of `align-all` take place, and how many at once."""

from __future__ import annotations

import os
from collections.abc import Iterable

from lexbridge.options.many import AlignAllOptions
from lexbridge.vectors import Vectors
from lexbridge.workflows import workers
from lexbridge.workflows.cluster import RayPool

_BASE_BYTES = 700_000_000  # torch, and the blocks of a search
_COPIES = 8  # of a pair's vectors: sent, normalised, mapped and sent back


def open_pool(
    ray: str | None, options: AlignAllOptions, work: int, vectors: Iterable[Vectors]
) -> workers.Pool:
    memory = _BASE_BYTES + _COPIES * sum(sorted(table.array.nbytes for table in vectors)[-2:])
    if ray is not None:
        return RayPool(ray, options, work, memory)
    from lexbridge import runtime

    with runtime.computing(options) as device:
        asked = options.jobs or (1 if device.type == "cuda" else None)  # jobs would share one GPU's memory
    jobs, threads = workers.share(
        work, workers.cores(options.threads), workers.free_memory() // memory, asked
    )
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if options.threads is None and limit.isdecimal() and int(limit):
        threads = min(threads, int(limit))
    return workers.LocalPool(jobs, threads, options.device)
