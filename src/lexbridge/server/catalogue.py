"""The served languages, and which translator takes each direction."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any

from lexbridge.errors import InputError
from lexbridge.languages import same_language, subtags
from lexbridge.progress import log
from lexbridge.server.detection import Detector
from lexbridge.server.names import name_of
from lexbridge.server.replies import Refusal

if TYPE_CHECKING:
    from lexbridge.translation.translator import Translator

_WARNINGS = {
    "failed": "This model was judged to have failed, so its translations are not to be trusted",
    "doubtful": "This model was judged doubtful, so check its translations",
}


class Catalogue:
    def __init__(self, translators: Sequence[Translator]) -> None:
        if not translators:
            raise InputError("there is nothing to serve; name a translator's or an alignment's folder")
        self.translators: dict[tuple[str, str], Translator] = {}
        self.warnings: dict[tuple[str, str], str] = {}
        words: dict[str, Sequence[str]] = {}
        for translator in translators:
            source, target = pair = translator.source_lang, translator.target_lang
            if self.translators.setdefault(pair, translator) is not translator:
                log.warning("Two folders translate %s to %s; the one named first is served", *pair)
                continue
            if warning := _WARNINGS.get(translator.verdict or ""):
                self.warnings[pair] = warning
                log.warning("%s to %s: %s", *pair, warning)
            words[source] = max(words.get(source, ()), translator.frequent_words, key=len)
            words[target] = max(words.get(target, ()), translator.frequent_target_words, key=len)
        self.codes = list(words)
        self._codes_for = lru_cache(1024)(self._match)  # `auto` asks for every served code
        self.detector = Detector(words)

    def direction(self, source: str, target: str) -> tuple[str, str]:
        """The served codes that a client means. One code twice may be no model's: the text then stays."""
        if found := self._direction(source, target):
            return found
        raise Refusal(400, f"{source} is not translated into {target} here; /languages lists the directions")

    def sources_for(self, target: str) -> tuple[list[str], list[str]]:
        """The codes that are translated into the target, and those of its own language."""
        reaching = {code: pair for code in self.codes if (pair := self._direction(code, target))}
        if translated := [code for code, pair in reaching.items() if pair in self.translators]:
            return translated, [code for code in reaching if code not in translated]
        raise Refusal(400, f"Nothing is translated into {target} here; /languages lists the directions")

    def _direction(self, source: str, target: str) -> tuple[str, str] | None:
        if (source, target) in self.translators:
            return source, target
        pairs = product(self._codes_for(source), self._codes_for(target))
        return next((pair for pair in pairs if pair in self.translators or pair[0] == pair[1]), None)

    def _match(self, asked: str) -> list[str]:
        """Nearest first: `en-US` and `EN` find `en`, and `pt` finds `pt_BR`, but `pt-PT` does not."""
        if found := [code for code in self.codes if same_language(asked, code)]:
            return sorted(found, key=lambda code: (code != asked, subtags(code) != subtags(asked)))
        raise Refusal(400, f"{asked} is not supported; this server has {', '.join(self.codes)}")

    def languages(self) -> list[dict[str, Any]]:
        return [
            {
                "code": code,
                "name": name_of(code),
                "targets": [target for source, target in self.translators if source == code],
                "warnings": {pair[1]: text for pair, text in self.warnings.items() if pair[0] == code},
            }
            for code in self.codes
        ]
