"""Where each element of a parsed XML document lies in its text.

Writing the tree out again would change quotes, entities, CDATA and line ends all over the file.
"""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from lexbridge.documents.splicing import Edit, newline_of

Element = Any  # lxml has no types

# The parser has accepted the text, so this need not check it.
_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(?P<kind>[!/]?)(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>?""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<!\s)\s++([^\s=]++)\s*=\s*(?:"[^"]*"|'[^']*')""")


class Span(NamedTuple):
    start: int
    inner_start: int
    inner_end: int
    end: int


class XmlText:
    def __init__(self, text: str, root: Element) -> None:
        self.text, self.newline = text, newline_of(text)
        self.spans: dict[Element, Span] = {}
        elements = root.iter("*")
        opened: list[tuple[Element, tuple[int, int]]] = []
        for match in _MARKUP.finditer(text):
            if match["kind"] == "/":
                element, start_tag = opened.pop()
                self.spans[element] = Span(*start_tag, *match.span())
            elif match["kind"] == "" and match[0].endswith("/>"):
                self.spans[next(elements)] = Span(*match.span(), match.end(), match.end())
            elif match["kind"] == "":
                opened.append((next(elements), match.span()))

    def whole(self, node: Element) -> str:
        if node not in self.spans:  # a comment, a processing instruction or an entity
            from lxml import etree

            return str(etree.tostring(node, encoding=str, with_tail=False))
        return self.text[self.spans[node].start : self.spans[node].end]

    def inner(self, element: Element) -> str:
        return self.text[self.spans[element].inner_start : self.spans[element].inner_end]

    def tags(self, element: Element) -> tuple[str, str]:
        """The start and end tags, also of an element written as <empty/>."""
        start, inner_start, inner_end, end = self.spans[element]
        if inner_end < end:
            return self.text[start:inner_start], self.text[inner_end:end]
        return self.text[start : end - 2].rstrip() + ">", f"</{_name(self.text[start:end])}>"

    def escaped(self, text: str) -> str:
        return html.escape(text, quote=False).replace("\r", "&#13;").replace("\n", self.newline)

    def setting(self, element: Element, attributes: Mapping[str, str]) -> Edit:
        start, end = self.spans[element][:2]
        return Edit(start, end, _with_attributes(self.text[start:end], attributes))

    def filling(self, element: Element, content: str, attributes: Mapping[str, str]) -> Edit:
        opening, closing = self.tags(element)
        span = self.spans[element]
        return Edit(span.start, span.end, _with_attributes(opening, attributes) + content + closing)

    def adding(self, sibling: Element, name: str, content: str, attributes: Mapping[str, str]) -> Edit:
        """A new element after `sibling`, with its indentation, namespaces and treatment of white space."""
        span, opening = self.spans[sibling], self.tags(sibling)[0]
        name = f"{sibling.prefix}:{name}" if sibling.prefix else name
        shared = "".join(
            m[0] for m in _ATTRIBUTE.finditer(opening) if m[1].startswith(("xmlns", "xml:space"))
        )
        before = self.text[max(0, span.start - 200) : span.start]
        indentation = re.search(r"\r?\n[ \t]*\Z|\Z", before)
        element = f"{_with_attributes(f'<{name}{shared}>', attributes)}{content}</{name}>"
        return Edit(span.end, span.end, (indentation[0] if indentation else "") + element)


def _name(tag: str) -> str:
    return re.split(r"[\s/>]", tag[1:], maxsplit=1)[0]


def _with_attributes(tag: str, attributes: Mapping[str, str]) -> str:
    missing = {name: f' {name}="{html.escape(value)}"' for name, value in attributes.items()}
    tag = _ATTRIBUTE.sub(lambda match: missing.pop(match[1], match[0]), tag)
    body = tag.removesuffix(">").removesuffix("/").rstrip()
    return body + "".join(missing.values()) + tag[len(body) :]
