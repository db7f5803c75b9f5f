"""Two threads run the models, on batches drawn fairly from the requests that wait."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from lexbridge.translation.translator import Translator

T = TypeVar("T")

BATCH_CHARACTERS = 8000  # enough for the engine's bulk rate, and so the longest wait behind a large request
_COST_OF_A_TEXT = 20  # in characters, or a list of empty texts would be free
BATCHES_AT_ONCE = 2  # with one batch, cores idle at its end and while its answers go out


class Lane(NamedTuple):
    """What requests must have in common to share a batch."""

    translator: Translator
    choices: int

    def run(self, texts: list[str]) -> list[list[str]]:
        if self.choices == 1:
            return [[text] for text in self.translator.translate(texts)]
        return [[one.text for one in found] for found in self.translator.alternatives(texts, self.choices)]


@dataclass(eq=False)
class _Job:
    lane: Lane
    texts: deque[str]
    future: asyncio.Future[list[list[str]]]
    results: list[list[str]] = field(default_factory=list)


def _guarded(function: Callable[..., T], *arguments: Any) -> T:
    """A Rust library's panic is no Exception: it would stop the batches, and leave requests unanswered."""
    try:
        return function(*arguments)
    except Exception:
        raise
    except BaseException as panic:
        raise RuntimeError(type(panic).__name__).with_traceback(panic.__traceback__) from None


class Batcher:
    def __init__(self) -> None:
        self.worker = ThreadPoolExecutor(BATCHES_AT_ONCE, "lexbridge-models")
        self._jobs: deque[_Job] = deque()
        self._running: set[asyncio.Task[Any] | None] = set()

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Run on one of the models' threads, between two batches."""
        return await asyncio.get_running_loop().run_in_executor(self.worker, _guarded, function, *arguments)

    async def translate(self, lane: Lane, texts: list[str]) -> list[list[str]]:
        """Each text's translations, best first."""
        if not texts:
            return []
        job = _Job(lane, deque(texts), asyncio.get_running_loop().create_future())
        self._jobs.append(job)
        if len(self._running) < BATCHES_AT_ONCE:
            self._running.add(asyncio.create_task(self._work()))
        return await job.future

    async def _work(self) -> None:
        try:
            while self._jobs:
                batch = self._draw()
                await self._run(batch)
                self._jobs.extend(job for job in batch if not job.future.done())
        finally:
            self._running.discard(asyncio.current_task())

    def _draw(self) -> dict[_Job, list[str]]:
        """Take a text from each job in turn, in the lane of the job that has waited longest."""
        waiting = [job for job in self._jobs if not job.future.done()]  # its client may have left
        turns = deque(job for job in waiting if job.lane == waiting[0].lane)
        batch: dict[_Job, list[str]] = {}
        room = BATCH_CHARACTERS
        while turns and room > 0:
            job = turns.popleft()
            text = job.texts.popleft()
            batch.setdefault(job, []).append(text)
            room -= (len(text) + _COST_OF_A_TEXT) * job.lane.choices
            if job.texts:
                turns.append(job)
        self._jobs = deque(job for job in waiting if job not in batch)
        return batch

    async def _run(self, batch: dict[_Job, list[str]]) -> None:
        if not batch:
            return
        first = next(iter(batch))
        try:
            results = await self.call(first.lane.run, [text for texts in batch.values() for text in texts])
            if len(results) != sum(map(len, batch.values())):
                raise RuntimeError("texts and translations differ in number")  # they would go to others
        except Exception as error:
            if len(batch) > 1:  # find whose text it was
                for job, texts in batch.items():
                    await self._run({job: texts})
            elif not first.future.done():
                first.future.set_exception(error)
            return
        found = iter(results)
        for job, texts in batch.items():
            job.results.extend(next(found) for _ in texts)
            if not job.texts and not job.future.done():
                job.future.set_result(job.results)
