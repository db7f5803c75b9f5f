"""Device, precision, block sizes, threads and seeds: all that differs between machines."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexbridge.errors import InputError
from lexbridge.options import ComputeOptions

T = TypeVar("T")

# torch keeps 1,024 compiled kernels in each of two caches. A search meets new shapes at every step, so they
# fill up with over a gigabyte that is never used again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


@dataclass(frozen=True)
class Hardware:
    """How products are computed on one device."""

    screening: torch.dtype  # the fastest product; what it finds is checked in float32
    rough: torch.dtype  # the fastest floating-point product, for work that tolerates noise
    block: tuple[int, int]  # queries and keys in one block of scores

    @classmethod
    def of(cls, device: torch.device) -> Hardware:
        if device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            fastest = torch.bfloat16 if native else torch.float32
            return cls(fastest, fastest, (8192, 16384))
        has = torch.cpu.get_capabilities()
        # Emulated low precision is slower than float32, so oneDNN's own cap counts as missing hardware.
        cap = (os.getenv("ONEDNN_MAX_CPU_ISA") or os.getenv("DNNL_MAX_CPU_ISA") or "ALL").upper()
        bfloat16 = cap in ("ALL", "DEFAULT", "AVX512_CORE_BF16") or "AMX" in cap or "FP16" in cap
        int8 = bfloat16 or cap == "AVX512_CORE_VNNI"
        rough = torch.bfloat16 if bfloat16 and has.get("avx512_bf16") else torch.float32
        return cls(torch.int8 if int8 and has.get("avx512_vnni") else rough, rough, (1024, 2048))


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"torch sees no CUDA device '{name}'; install a CUDA build or use --device cpu")
    return device


@contextmanager
def computing(options: ComputeOptions) -> Iterator[torch.device]:
    """The device to compute on, with the thread count set until the block ends."""
    device, before = _device(options.device), torch.get_num_threads()
    torch.set_num_threads(options.threads or before)
    try:
        with torch.no_grad(), threadpool_limits(options.threads, "blas"):
            yield device
    except RuntimeError as error:  # torch's CPU allocator has no error type of its own
        if isinstance(error, torch.OutOfMemoryError) or "DefaultCPUAllocator" in str(error):
            raise MemoryError(str(error)) from error
        raise
    finally:
        torch.set_num_threads(before)


@lru_cache(maxsize=8)
def _pool(workers: int, owner: int, process: int) -> ThreadPoolExecutor:
    """Threads are kept, as a new one must fault in its memory and compile its kernels again.

    Each calling thread and process has its own, so that nested calls cannot wait for each other.
    """
    return ThreadPoolExecutor(workers, "lexbridge")


def side_by_side(jobs: Sequence[Callable[[], T]], on_cpu: bool = True) -> list[T]:
    """Run jobs at once, sharing out the threads. Small tensors keep cores busier this way than split up."""
    threads = torch.get_num_threads()
    workers = min(threads, len(jobs))
    if workers <= 1 or not on_cpu:
        return [job() for job in jobs]

    def run(job: Callable[[], T]) -> T:
        torch.get_num_threads()  # a thread's first call resets its count, so it must come first
        torch.set_num_threads(threads // workers)
        with torch.no_grad():
            return job()

    started = [_pool(workers, threading.get_ident(), os.getpid()).submit(run, job) for job in jobs]
    try:
        return [job.result() for job in started]
    finally:
        for job in started:
            job.cancel()
        wait(started)
        torch.set_num_threads(threads)


def generator(seed: int, *purpose: int) -> torch.Generator:
    """An independent random stream for each purpose. It lives on the CPU, so every device draws alike."""
    return torch.Generator().manual_seed(int(np.random.SeedSequence([seed, *purpose]).generate_state(1)[0]))


def tensor(array: NDArray[np.generic], device: torch.device) -> torch.Tensor:
    """The array on the device, without a copy on the CPU. Callers must not write to it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The given NumPy array is not writable")
        return torch.from_numpy(np.ascontiguousarray(array)).to(device)
