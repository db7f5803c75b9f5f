"""A translator at work on files: lines of text as they arrive, and documents whole."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from queue import Queue
from threading import Thread
from typing import TYPE_CHECKING

from lexbridge import progress
from lexbridge.corpus import Corpus, CorpusLike
from lexbridge.corpus.naming import as_tags
from lexbridge.documents.memory import as_memory, recall
from lexbridge.files import Location, read_lines
from lexbridge.options.corpus import CorpusFileOptions

if TYPE_CHECKING:
    from lexbridge.translation.translator import Translator

_LINES_AT_ONCE, _CHARACTERS_AT_ONCE = 4096, 1 << 20


def facing_corpus(corpus: CorpusLike, translator: Translator, encoding: str, split: str) -> Corpus:
    """The corpus in the translator's direction, where both say which languages they have."""
    source, target = as_tags(translator.source_lang, translator.target_lang)
    return Corpus.coerce(
        corpus, CorpusFileOptions(source_lang=source, target_lang=target, encoding=encoding), split
    )


def remembered(memory: CorpusLike | None, translator: Translator, encoding: str) -> dict[str, str]:
    return as_memory(() if memory is None else facing_corpus(memory, translator, encoding, "train"))


def arriving(location: Location, encoding: str) -> Iterator[list[str]]:
    """As many lines as are ready: thousands from a file, and one from a program that waits for the answer."""
    queue: Queue[str | BaseException | None] = Queue(_LINES_AT_ONCE)

    def read(_stdin: object) -> None:
        try:
            for line in read_lines(location, encoding):
                queue.put(line)
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    # The thread holds on to stdin, as Python aborts if it closes that at exit in the middle of a read.
    Thread(target=read, args=[sys.stdin], daemon=True).start()
    lines: list[str] = []
    size = 0
    while isinstance(item := queue.get(), str):
        lines.append(item)
        size += len(item)
        if queue.empty() or len(lines) >= _LINES_AT_ONCE or size >= _CHARACTERS_AT_ONCE:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines
    if item is not None:
        raise item


def translated_lines(
    location: Location, translate: Callable[[list[str]], list[str]], memory: Mapping[str, str], encoding: str
) -> Iterator[tuple[list[str], int]]:
    """Runs of translated lines, each with the number that came from the memory."""
    with progress.task("Translating", shown=location != "-") as advance:
        for lines in arriving(location, encoding):
            known = [recall(line, memory) for line in lines]
            made = iter(translate([line for line, found in zip(lines, known, strict=True) if found is None]))
            done = [next(made) if found is None else found.replace("\n", " ") for found in known]
            yield done, len(known) - known.count(None)
            advance(len(lines))
