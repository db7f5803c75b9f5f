"""The served languages, and which translator takes each direction."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lexbridge.errors import InputError
from lexbridge.progress import log
from lexbridge.server.detection import Detector
from lexbridge.server.names import base_of, name_of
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
        self.detector = Detector(words)
        self._aliases = {base_of(code): code for code in reversed(self.codes)}
        self._aliases |= {_folded(code): code for code in self.codes}

    def code(self, asked: str) -> str:
        """The served language that a client means: `en-US` and `EN` find `en`, and `pt` finds `pt_BR`."""
        if asked in self.codes:
            return asked
        if found := self._aliases.get(_folded(asked)) or self._aliases.get(base_of(asked)):
            return found
        raise Refusal(400, f"{asked[:40]} is not supported; this server has {', '.join(self.codes)}")

    def sources_for(self, target: str) -> list[str]:
        if sources := [source for source, other in self.translators if other == target]:
            return sources
        raise Refusal(400, f"Nothing is translated into {target} here; /languages lists the directions")

    def translator(self, source: str, target: str) -> Translator | None:
        """None for a text that is in the target language already."""
        found = self.translators.get((source, target))
        if found is None and source != target:
            raise Refusal(
                400, f"{source} is not translated into {target} here; /languages lists the directions"
            )
        return found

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


def _folded(code: str) -> str:
    return code.lower().replace("_", "-")
