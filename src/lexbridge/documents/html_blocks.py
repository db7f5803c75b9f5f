"""Which parts of a page are prose, and which stretches of it are translated together."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lexbridge.documents.html_tokens import Token, tokens
from lexbridge.documents.inline import Code, is_filler

_BLOCK = re.compile(
    "address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset"
    "|figcaption|figure|footer|form|h[1-6r]|head|header|hgroup|html|legend|li|main|menu|nav|noscript|[ou]l"
    "|optgroup|option|p|pre|section|select|summary|table|t[dhr]|tbody|template|tfoot|thead|title"
)
_INSIDE_PARAGRAPHS = {"br", "button", "noscript", "select", "template"}
_KEPT = {"code", "kbd", "math", "pre", "samp", "svg", "tt", "var"}
# Elements whose end tag may be left out, and the start tags that then end them. Most blocks end a <p>.
_SECTIONS = {"tbody", "tfoot", "thead"}
_ENDED_BY = {
    "head": {"body"},
    "li": {"li"},
    "option": {"option", "optgroup"},
    "optgroup": {"optgroup"},
    "tr": {"tr", *_SECTIONS},
    **dict.fromkeys(("dd", "dt"), frozenset({"dd", "dt"})),
    **dict.fromkeys(("caption", "td", "th"), frozenset({"td", "th", "tr", *_SECTIONS})),
    **dict.fromkeys(_SECTIONS, _SECTIONS),
}


class Piece(NamedTuple):
    raw: str
    code: Code | None  # None for prose


class _Element(NamedTuple):
    name: str
    block: str  # the innermost block, which may be this element
    code: bool
    declined: bool  # by translate="no", which an element within can undo

    @property
    def kept(self) -> bool:
        return self.code or self.declined


class _OpenElements:
    def __init__(self) -> None:
        self._stack = [_Element("", "", False, False)]
        self._counts: Counter[str] = Counter()

    @property
    def kept(self) -> bool:
        return self._stack[-1].kept

    def open(self, token: Token, is_block: bool) -> None:
        while is_block and _ends(token.name, self._stack[-1].block):
            self.close(self._stack[-1].block)
        parent = self._stack[-1]
        declined = {"no": True, "yes": False}.get(token.attribute("translate").lower(), parent.declined)
        declined |= "notranslate" in token.attribute("class").split()
        block = token.name if is_block else parent.block
        self._stack.append(_Element(token.name, block, parent.code or token.name in _KEPT, declined))
        self._counts[token.name] += 1

    def close(self, name: str) -> None:
        remaining = self._counts[name] - 1
        while 0 <= remaining < self._counts[name]:
            self._counts[self._stack.pop().name] -= 1


def _ends(start: str, block: str) -> bool:
    return start not in _INSIDE_PARAGRAPHS if block == "p" else start in _ENDED_BY.get(block, ())


def blocks(markup: str) -> Iterator[list[Piece]]:
    """All of `markup`, in stretches that no sentence crosses."""
    elements = _OpenElements()
    block: list[Piece] = []
    after_link = False
    for token in tokens(markup):
        was_kept = elements.kept
        # The title of an inline picture does not end the sentence around it.
        is_block = bool(_BLOCK.fullmatch(token.name)) and not (was_kept and token.name == "title")
        if token.kind == "start":
            elements.open(token, is_block)
        elif token.kind == "end":
            elements.close(token.name)

        # Links with nothing but a separator between them are a menu, not a sentence.
        if is_block or (after_link and (token.kind, token.name) == ("start", "a")):
            yield block
            block = []
        if token.kind != "text" or not is_filler(token.raw):
            after_link = (token.kind, token.name) == ("end", "a")

        if is_block:
            yield [Piece(token.raw, Code.ALONE)]
        elif was_kept or elements.kept:
            block.append(Piece(token.raw, Code.ALONE))
        elif token.kind == "end" and block and block[-1].code is Code.OPEN:
            block[-1] = Piece(block[-1].raw + token.raw, Code.ALONE)  # an icon or an anchor: it stays empty
        else:
            codes = {"text": None, "start": Code.OPEN, "end": Code.CLOSE}
            block.append(Piece(token.raw, codes.get(token.kind, Code.ALONE)))
    yield block
