"""HTML cut into slices that join up to the original.

Tree parsers rewrite what they read, and `html.parser` takes quadratic time on unfinished tags.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from html.entities import html5
from typing import Literal, NamedTuple

# Whatever begins also matches, if need be up to the end of the text, so the time is linear.
_VALUE = r"""\s*+("[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
# A template's code must not be escaped. A plain {{ field }} stays in the text, where it is free to move.
_TEMPLATE = r"\{%(?:(?!\{%|%\}|</).)*+%\}|<%(?:(?!<%|%>).)*+%>|\{\{[^{}<>&]*+(?:(?!</)[^{}])++\}\}"
_MARKUP = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?(?:php|=).*?(?:\?>|\Z)"
    rf"|{_TEMPLATE}|&(?P<entity>[a-z][\w.-]*+;)"
    r"|<!DOCTYPE[^>\[]*+\[.*?(?:\]\s*+>|\Z)"
    rf"|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>(?:[^>=]++|={_VALUE})*+)>?|<[!?/][^>]*+>?",
    re.DOTALL | re.IGNORECASE | re.ASCII,
)
_ATTRIBUTE = re.compile(rf"([^\s/=]++)(?:\s*+={_VALUE})?")
_WITHOUT_MARKUP = {"iframe", "noembed", "noframes", "script", "style", "textarea", "title", "xmp"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source"}
_VOID |= {"track", "wbr"}


class Token(NamedTuple):
    kind: Literal["text", "start", "end", "empty", "other"]
    raw: str
    name: str = ""
    attributes: str = ""

    def attribute(self, wanted: str) -> str:
        values = (value for name, value in _ATTRIBUTE.findall(self.attributes) if name.lower() == wanted)
        return next((value.strip("\"'") for value in values), "")


def tokens(markup: str) -> Iterator[Token]:
    place = 0
    while match := _MARKUP.search(markup, place):
        if match.start() > place:
            yield Token("text", markup[place : match.start()])
        token, place = _token(match), match.end()
        yield token
        if token.kind == "start" and token.name in _WITHOUT_MARKUP:
            end = re.compile(rf"</{token.name}[\s/>]", re.IGNORECASE).search(markup, place)
            start, place = place, end.start() if end else len(markup)
            yield Token("text" if token.name == "title" else "other", markup[start:place])
    if place < len(markup):
        yield Token("text", markup[place:])


def _token(match: re.Match[str]) -> Token:
    if not match["name"]:  # XHTML may declare entities of its own
        return Token("text" if (match["entity"] or "") in html5 else "other", match[0])
    name, attributes = match["name"].lower(), match["attributes"]
    if match["slash"]:
        return Token("end", match[0], name)
    # The slash of <a href=/docs/> belongs to the address.
    closed = attributes == "/" or attributes.endswith(('"/', "'/", " /", "\n/", "\t/"))
    return Token("empty" if closed or name in _VOID else "start", match[0], name, attributes)
