"""Notes and progress. The library only reports them; the command layer decides how they are shown."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

log = logging.getLogger("lexbridge")

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def task(description: str, total: float | None = None, shown: bool = True) -> AbstractContextManager[Advance]:
    """A stretch of work. Call what it yields with each amount done."""
    return (display.get() if shown else _silent)(description, total)
