"""The content of an XLIFF <source> or segment as something to translate."""

from __future__ import annotations

import re

from lexbridge.corpus.xml import local_name
from lexbridge.documents.inline import Code, Inline
from lexbridge.documents.xml_text import Element, XmlText

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def inherited(element: Element, attribute: str) -> str | None:
    values = (each.get(attribute) for each in (element, *element.iterancestors()))
    return next(filter(None, values), None)


def _is_protected(element: Element) -> bool:
    return bool(element.get("translate") == "no" or element.get("mtype") == "protected")


class Source:
    def __init__(self, xml: XmlText, element: Element, shields: set[str]) -> None:
        """`shields` holds the unit's open <sm translate="no"/> markers, which may span segments."""
        self._xml, self._shields = xml, shields
        self._unwrap = inherited(element, _SPACE) != "preserve"
        self._runs = [""]
        self._codes: list[Code] = []
        self._markup: list[str] = []
        self._read(element)
        self._inline = Inline(self._runs, self._codes)
        self.text = self._inline.text

    def fit(self, translation: str) -> str | None:
        runs = self._inline.fit(translation)
        if runs is None:
            return None
        parts = zip(runs, [*self._markup, ""], strict=True)
        return "".join(self._xml.escaped(run) + markup for run, markup in parts)

    def _read(self, element: Element) -> None:
        self._add_text(element.text or "")
        for child in element:
            name = local_name(child)
            if name in ("g", "mrk", "pc") and (child.text or len(child)) and not _is_protected(child):
                opening, closing = self._xml.tags(child)
                self._add_code(Code.OPEN, opening)
                self._read(child)
                self._add_code(Code.CLOSE, closing)
            else:
                self._add_code(Code.ALONE, self._xml.whole(child))
            if name == "sm" and _is_protected(child):
                self._shields.add(child.get("id"))
            elif name == "em":
                self._shields.discard(child.get("startRef"))
            self._add_text(child.tail or "")

    def _add_text(self, text: str) -> None:
        if self._shields and text:
            self._add_code(Code.ALONE, self._xml.escaped(text))
        elif self._unwrap:  # an indented line break is the file's layout; a bare one is the message's
            self._runs[-1] += re.sub(r"[ \t\n]+", lambda m: " " if re.search("\n[ \t]", m[0]) else m[0], text)
        else:
            self._runs[-1] += text

    def _add_code(self, code: Code, markup: str) -> None:
        if code is Code.ALONE and self._codes[-1:] == [code] and not self._runs[-1]:
            self._markup[-1] += markup  # so that no word comes between them
        else:
            self._codes.append(code)
            self._markup.append(markup)
            self._runs.append("")
