"""What torchrun tells the processes that it starts."""

from __future__ import annotations

import os


def is_one_of_several() -> bool:
    return "MASTER_ADDR" in os.environ and os.getenv("WORLD_SIZE", "1") != "1"


def is_first() -> bool:
    return not is_one_of_several() or os.getenv("RANK", "0") == "0"
