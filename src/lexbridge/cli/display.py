"""Results to stdout, and notes and progress to stderr."""

from __future__ import annotations

import json
import logging
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from lexbridge import progress
from lexbridge.visible import visible

_SECONDS_BETWEEN_LINES = 10


def say(text: str = "") -> None:
    print(visible(text))


def tell(text: str) -> None:
    print(visible(text), file=sys.stderr, flush=True)


def show_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value, ensure_ascii=sys.stdout.isatty(), allow_nan=False))


def _cell(value: object, digits: int) -> str:
    return f"{value:.{digits}f}" if isinstance(value, float) else str(value)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len

    lines = [list(header), *([visible(_cell(value, 2)) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = (text + " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())


def show_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table on a terminal, and tab-separated rows without a header anywhere else."""
    from lexbridge.dictionary.cells import escape

    if sys.stdout.isatty():
        show_table(header, rows)
    else:
        sys.stdout.writelines("\t".join(escape(_cell(value, 4)) for value in row) + "\n" for row in rows)


def show_facts(facts: Mapping[str, Any], indent: str = "") -> None:
    for name, value in facts.items():
        if isinstance(value, Mapping):
            say(f"{indent}{name}:")
            show_facts(value, indent + "  ")
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            say(f"{indent}{name}:")
            keys = list(dict.fromkeys(key for row in value for key in row))
            show_table(keys, (["" if row.get(key) is None else row[key] for key in keys] for row in value))
        elif value not in (None, []):
            shown = " ".join(map(str, value)) if isinstance(value, list) else _cell(value, 3)
            say(f"{indent}{name}: {shown}")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def _lines(description: str, total: float | None) -> Iterator[progress.Advance]:
    began = last = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, last
        done += amount
        if done and (now := time.monotonic()) - last >= _SECONDS_BETWEEN_LINES:
            last = now
            left = (
                f"{done / total:.0%}, {(now - began) * (total / done - 1):.0f} s left"
                if total
                else f"{done:,.0f}"
            )
            tell(f"{description}: {left}")

    tell(f"{description}...")
    yield advance


class _Bars:
    """Nested tasks share one live display, which is imported only if there is a task."""

    def __init__(self) -> None:
        self._live: Any = None

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        live = self._live = self._live or Progress(
            console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        task = live.add_task(escape(visible(description)), total=total)
        live.start()
        try:
            yield lambda amount: live.advance(task, amount)
        finally:
            live.remove_task(task)
            if not live.tasks:
                live.stop()
                self._live = None


@contextmanager
def showing_progress(quiet: bool) -> Iterator[None]:
    handler, level = _Notes(), progress.log.level
    progress.log.addHandler(handler)
    progress.log.setLevel(logging.WARNING if quiet else logging.INFO)
    shown: progress.Display = _Bars() if sys.stderr.isatty() else _lines
    token = progress.display.set(progress.display.get() if quiet else shown)
    try:
        yield
    finally:
        progress.display.reset(token)
        progress.log.setLevel(level)
        progress.log.removeHandler(handler)
