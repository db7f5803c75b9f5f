"""The processes that torchrun starts. Alone, every method does nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
import torch.distributed as dist
from torch import Tensor

from lexbridge.errors import InputError
from lexbridge.training.launch import is_one_of_several


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader reads and writes the result folder, so machines need no shared disk."""
        return self.rank == 0

    def add_up(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its sum over the processes."""
        if self.size > 1:
            flat = torch.cat([tensor.reshape(-1) for tensor in tensors])
            dist.all_reduce(flat)
            for tensor, total in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
                tensor.copy_(total.view_as(tensor))

    def highest(self, *values: float) -> Sequence[float]:
        if self.size == 1:
            return values
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        dist.all_reduce(shared, dist.ReduceOp.MAX)
        return shared.tolist()

    def from_leader(self, data: bytes) -> bytes:
        if self.size == 1 or not (size := int(self.highest(len(data) if self.leads else 0)[0])):
            return data
        shared = torch.frombuffer(bytearray(data if self.leads else size), dtype=torch.uint8).to(self.device)
        dist.broadcast(shared, 0)
        return shared.cpu().numpy().tobytes()


@contextmanager
def joining(device: torch.device) -> Iterator[Team]:
    if not is_one_of_several():
        yield Team(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.getenv("LOCAL_RANK", "0")))
        if device.index >= torch.cuda.device_count():
            raise InputError(
                "there are more processes than GPUs; lower --nproc-per-node, or use --device cpu"
            )
        torch.cuda.set_device(device)
    own = not dist.is_initialized()
    if own:
        dist.init_process_group("nccl" if device.type == "cuda" and dist.is_nccl_available() else "gloo")
    try:
        yield Team(device, dist.get_rank(), dist.get_world_size())
    finally:
        if own:
            dist.destroy_process_group()
