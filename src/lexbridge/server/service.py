"""What the API's calls do, apart from HTTP."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from lexbridge.documents import translate_html
from lexbridge.server.batching import Batcher, Lane
from lexbridge.server.catalogue import Catalogue
from lexbridge.server.pieces import LONGEST, cut, joined
from lexbridge.server.replies import Refusal
from lexbridge.server.schemas import DetectQuestion, Directed, LookupQuestion, TranslateQuestion

if TYPE_CHECKING:
    from lexbridge.translation.translator import Translator

T = TypeVar("T")

_LEAST_CONFIDENCE = 1  # percent
_BULK_CHARACTERS = 50_000


class Service:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._batcher = catalogue, Batcher()
        self._bulk = ThreadPoolExecutor(1, "lexbridge-bulk")
        for translator in catalogue.translators.values():  # engines and libraries load on first use
            self._batcher.worker.submit(
                translator.translate, [*translator.frequent_words[:5], "So. So so."]
            ).result()

    async def translate(self, question: TranslateQuestion) -> dict[str, Any]:
        """Translate a text or a list of texts"""
        texts = question.texts
        if not texts:
            raise Refusal(400, "Invalid request: missing q parameter")
        is_html = question.format == "html"
        prose = await self._aside(_prose_of, texts) if is_html else texts
        translator, notes = self._direction(question, prose)
        if translator is None:
            found = [[text] for text in texts]
        elif is_html:
            translated = await self._translate_texts(Lane(translator, 1), prose)
            found = await self._aside(lambda pages: _filled(pages, translated), texts)
        else:
            found = await self._translate_texts(Lane(translator, 1 + max(question.alternatives, 0)), texts)
        columns: dict[str, list[Any]] = {"translatedText": [ranked[0] for ranked in found]}
        if question.alternatives > 0:
            columns["alternatives"] = [list(dict.fromkeys(ranked))[1:] for ranked in found]
        if "detectedLanguage" in notes:
            columns["detectedLanguage"] = [notes["detectedLanguage"]] * len(texts)
        single = isinstance(question.q, str)
        return notes | {name: column[0] if single else column for name, column in columns.items()}

    async def detect(self, question: DetectQuestion) -> list[dict[str, Any]]:
        """Rank the served languages for a text"""
        best, *others = self._detect(question.texts, self._catalogue.codes)
        return [best, *(other for other in others if other["confidence"] >= _LEAST_CONFIDENCE)]

    async def lookup(self, question: LookupQuestion) -> dict[str, Any]:
        """Look up a word's translations"""
        word = question.q.strip()
        translator, notes = self._direction(question, [word], is_word=True)
        entries = await self._batcher.call(translator.lookup, word, question.k) if translator else []
        rows = [
            {
                "translation": entry.translation,
                "score": float(entry.score),
                "confidence": None if entry.confidence is None else float(entry.confidence),
                "given": bool(entry.given),
            }
            for entry in entries
        ]
        return {"translations": rows, **notes}

    def _detect(self, texts: list[str], among: list[str]) -> list[dict[str, Any]]:
        ranked = self._catalogue.detector.detect(texts, among)
        return [{"language": code, "confidence": confidence} for code, confidence in ranked]

    def _direction(
        self, question: Directed, texts: list[str], is_word: bool = False
    ) -> tuple[Translator | None, dict[str, Any]]:
        """The translator, or None for a text in the target language, and what to tell the client."""
        notes: dict[str, Any] = {}
        source = question.source
        if source.lower() == "auto":
            notes["detectedLanguage"] = self._source_of(texts, question.target, is_word)
            source = notes["detectedLanguage"]["language"]
        pair = self._catalogue.direction(source, question.target)
        if warning := self._catalogue.warnings.get(pair):
            notes["warning"] = warning
        return self._catalogue.translators.get(pair), notes

    def _source_of(self, texts: list[str], target: str, is_word: bool) -> dict[str, Any]:
        """The likeliest language that reaches the target, unless the text is clearly in another."""
        translated, own = self._catalogue.sources_for(target)
        if is_word:
            return self._detect(texts, translated)[0]
        usable = translated + own
        ranked = self._detect(texts, list(dict.fromkeys(usable + self._catalogue.codes)))
        best = next(found for found in ranked if found["language"] in usable)
        if best is not ranked[0] and best["confidence"] < _LEAST_CONFIDENCE:
            cause = f"The text seems to be in {ranked[0]['language']}, which is not translated into {target}"
            raise Refusal(400, f"{cause} here; if it is not, name its language")
        return best

    async def _translate_texts(self, lane: Lane, texts: list[str]) -> list[list[str]]:
        if all(len(text) <= LONGEST for text in texts):
            return await self._batcher.translate(lane, texts)
        cuts = await self._aside(lambda long: list(map(cut, long)), texts)
        found = iter(await self._batcher.translate(lane, [piece for pieces, _ in cuts for piece in pieces]))
        return [joined(list(islice(found, len(gaps))), gaps) for _, gaps in cuts]

    async def _aside(self, work: Callable[[list[str]], T], texts: list[str]) -> T:
        """Large requests take turns on one thread, or a few would hold every thread, and much memory."""
        large = sum(map(len, texts)) + len(texts) > _BULK_CHARACTERS
        return await asyncio.get_running_loop().run_in_executor(self._bulk if large else None, work, texts)


def _prose_of(pages: list[str]) -> list[str]:
    """One pass collects the texts and a second fills them in, so no thread waits for the model."""
    prose: list[str] = []

    def collect(texts: list[str]) -> list[str]:
        prose.extend(texts)
        return texts

    for page in pages:
        translate_html(page, collect)
    return prose


def _filled(pages: list[str], translated: list[list[str]]) -> list[list[str]]:
    found = iter(translated)
    return [[translate_html(page, lambda texts: [next(found)[0] for _ in texts])] for page in pages]
