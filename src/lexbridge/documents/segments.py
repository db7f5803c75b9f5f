"""Getting a translation for each segment of a document, from the memory or else the translator."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from lexbridge.documents.memory import recall

Translate = Callable[[list[str]], list[str]]
Fitted = TypeVar("Fitted", covariant=True)

# An ICU message with branches is a small program, which no sentence translator keeps working.
_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal|choice)\s*,")


class Segment(Protocol[Fitted]):
    @property
    def text(self) -> str: ...

    def fit(self, translation: str) -> Fitted | None:
        """What to write for `translation`, or None if it would break the document."""


class Answer(NamedTuple, Generic[Fitted]):
    value: Fitted
    from_memory: bool


@dataclass(frozen=True)
class Translated:
    """A translated file, and what became of the entries, segments or blocks that needed translating."""

    content: bytes
    translated: int
    from_memory: int
    left: int

    @classmethod
    def counting(cls, content: bytes, answers: Sequence[Answer[object] | None]) -> Translated:
        remembered = [answer.from_memory for answer in answers if answer]
        return cls(content, remembered.count(False), remembered.count(True), len(answers) - len(remembered))


def answer_all(
    segments: Sequence[Segment[Fitted]], translate: Translate, memory: Mapping[str, str] | None
) -> list[Answer[Fitted] | None]:
    """An answer for each segment, None where nothing fits. `translate` is called exactly once."""
    recalled = [_answer(segment, recall(segment.text, memory), True) for segment in segments]
    pairs = list(zip(segments, recalled, strict=True))
    wanted = dict.fromkeys(segment.text for segment, answer in pairs if not answer)
    texts = [text for text in wanted if text.strip() and not _CHOICE.search(text)]
    translations = {text: text for text in wanted if not text.strip()}
    translations.update(zip(texts, translate(texts), strict=True))
    return [answer or _answer(segment, translations.get(segment.text), False) for segment, answer in pairs]


def _answer(segment: Segment[Fitted], translation: str | None, from_memory: bool) -> Answer[Fitted] | None:
    if translation is None or (segment.text.strip() and not translation.strip()):
        return None
    value = segment.fit(translation)
    return None if value is None else Answer(value, from_memory)
