"""XML that expands no entity and fetches nothing, and the text of a segment in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lexbridge.errors import InputError
from lexbridge.files import Location, open_input

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False, "strip_cdata": False}
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}
_SPACING = re.compile(r"(?i)(\s|<(w:)?(br|tab)\b[^<>]*>|\\([nrt]|line|par|tab)|&nbsp;)+")
_INDENTATION = re.compile(r"\A\n[ \t]+|\n[ \t]+\Z")


def parse_xml(location: Location) -> Any:
    """The lxml ElementTree of a file, in the encoding that the file declares."""
    from lxml import etree

    with open_input(location) as stream, _explained(location):
        return etree.fromstring(stream.read(), etree.XMLParser(**_SAFE)).getroottree()


def stream_xml(location: Location, *names: str) -> Iterator[Any]:
    """The elements with these names as each ends. Each is then freed, so a file may exceed memory."""
    from lxml import etree

    parser = etree.XMLPullParser(tag=[f"{{*}}{name}" for name in names], **_SAFE)
    with open_input(location) as stream, _explained(location):
        while True:
            data = stream.read(1 << 16)
            parser.feed(data)
            for entry in parser.feed_error_log.filter_from_fatals():  # lxml lets undefined entities pass
                raise _malformed(entry.message, location, entry.line)
            if not data:
                parser.close()
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
            if not data:
                return


@contextmanager
def _explained(location: Location) -> Iterator[None]:
    from lxml import etree

    try:
        yield
    except etree.XMLSyntaxError as error:
        raise _malformed(error.msg, location, error.lineno) from None


def _malformed(cause: str, location: Location, line: int | None) -> InputError:
    cause = re.sub(r", line \d+, column \d+$", "", cause).strip().split("\n")[0]
    remedy = "correct it there, check the encoding that its first line declares, or export it again"
    return InputError(f"is not well-formed XML ({cause}); {remedy}", location, line or 1)


def local_name(element: Any) -> str:
    """The tag without its namespace; empty for comments and the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def segment_text(segment: Any, location: Location) -> str:
    """The text of a TMX or XLIFF segment, without the native code that its inline elements carry."""
    return "" if segment is None else _INDENTATION.sub("", _text(segment, location))


def _text(element: Any, location: Location) -> str:
    parts = [element.text or ""]
    for child in element:
        name = local_name(child)
        if not name and getattr(child, "name", None):
            message = f"uses the entity {child.text}, and entities are never expanded; write its text instead"
            raise InputError(message, location, element.sourceline)
        if name and _parts_words(child, name):
            parts.append(" ")
        elif name and name not in _NATIVE_CODES:
            parts.append(_text(child, location))
        parts.append(child.tail or "")
    return "".join(parts)


def _parts_words(element: Any, name: str) -> bool:
    """Whether an inline element stands for a line break, a tab or a space."""
    if {element.get(key) for key in ("type", "ctype", "subType")} & {"lb", "xlf:lb"}:
        return True
    code = element.text if name in _NATIVE_CODES else None
    return bool(_SPACING.fullmatch(code or element.get("equiv-text") or element.get("equiv") or ""))
