"""What the API's calls do, apart from HTTP."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any

from lexbridge.server.batching import Batcher, Lane
from lexbridge.server.catalogue import Catalogue
from lexbridge.server.pieces import LONGEST, cut
from lexbridge.server.replies import Refusal
from lexbridge.server.schemas import DetectQuestion, Directed, LookupQuestion, TranslateQuestion

if TYPE_CHECKING:
    from lexbridge.translation.translator import Translator


class Service:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._batcher = catalogue, Batcher()
        for translator in catalogue.translators.values():  # an engine loads on its first call
            self._batcher.worker.submit(translator.translate, [*translator.frequent_words[:5], "a"]).result()

    async def translate(self, question: TranslateQuestion) -> dict[str, Any]:
        """Translate a text or a list of texts"""
        texts = question.texts
        if not texts:
            raise Refusal(400, "Invalid request: missing q parameter")
        translator, notes = self._direction(question, texts)
        if translator is None:
            found = [[text] for text in texts]
        elif question.format == "html":
            found = [[page] for page in await self._translate_html(translator, texts)]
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
        return [best, *(other for other in others if other["confidence"] >= 1)]

    async def lookup(self, question: LookupQuestion) -> dict[str, Any]:
        """Look up a word's translations"""
        word = question.q.strip()
        translator, notes = self._direction(question, [word], maybe_target=False)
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
        self, question: Directed, texts: list[str], maybe_target: bool = True
    ) -> tuple[Translator | None, dict[str, Any]]:
        """The translator, and what the client must be told about that choice."""
        catalogue = self._catalogue
        notes: dict[str, Any] = {}
        target = catalogue.code(question.target)
        if question.source == "auto":
            among = catalogue.sources_for(target) + ([target] if maybe_target else [])
            notes["detectedLanguage"] = self._detect(texts, among)[0]
            source = notes["detectedLanguage"]["language"]
        else:
            source = catalogue.code(question.source)
        if warning := catalogue.warnings.get((source, target)):
            notes["warning"] = warning
        return catalogue.translator(source, target), notes

    async def _translate_texts(self, lane: Lane, texts: list[str]) -> list[list[str]]:
        if all(len(text) <= LONGEST for text in texts):
            return await self._batcher.translate(lane, texts)
        cuts = await asyncio.to_thread(lambda: [cut(text) for text in texts])
        found = iter(await self._batcher.translate(lane, [piece for pieces, _ in cuts for piece in pieces]))
        return [_joined(list(islice(found, len(gaps))), gaps) for _, gaps in cuts]

    async def _translate_html(self, translator: Translator, pages: list[str]) -> list[str]:
        """One pass collects the texts and a second fills them in, so no thread waits for the model."""
        from lexbridge.documents import translate_html

        async def passing(translate: Callable[[list[str]], list[str]]) -> list[str]:
            return await asyncio.to_thread(lambda: [translate_html(page, translate) for page in pages])

        wanted: list[str] = []

        def collect(texts: list[str]) -> list[str]:
            wanted.extend(texts)
            return texts

        await passing(collect)
        found = iter(await self._translate_texts(Lane(translator, 1), wanted))
        return await passing(lambda texts: [next(found)[0] for _ in texts])


def _joined(pieces: list[list[str]], gaps: list[str]) -> list[str]:
    """A text's n-th translation is made of each piece's n-th, or its last."""
    return [
        "".join(ranked[min(rank, len(ranked) - 1)] + gap for ranked, gap in zip(pieces, gaps, strict=True))
        for rank in range(max(map(len, pieces)))
    ]
