"""Reading and completing a catalogue's header."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from lexbridge.documents.po_entries import Entry, quoted, written
from lexbridge.documents.splicing import Edit
from lexbridge.errors import InputError
from lexbridge.files.lines import codec_name


def charset_in(text: str) -> str | None:
    """The codec that a Content-Type names, unless it is a template's CHARSET or no good for writing."""
    match = re.search(r"text/plain;\s*charset=\s*([\w.:-]+)", text, re.ASCII | re.IGNORECASE)
    try:
        name = codec_name(match[1]) if match else None
    except InputError:
        return None
    return None if name is None or name.startswith(("ascii", "utf-16", "utf-32")) else name


class Header:
    def __init__(self, entries: Sequence[Entry]) -> None:
        headers = (entry for entry in entries if not entry.value("msgid") and "msgctxt" not in entry.strings)
        self._part = next((entry.strings.get("msgstr") for entry in headers), None)
        self.start = self._part.start if self._part else 0
        self._text = self._part.value if self._part else ""
        self.ignored: set[str] = set()  # fields that count as missing

    def get(self, name: str) -> str:
        match = re.search(rf"^{name}:(.*)", self._text, re.MULTILINE)
        return match[1].strip() if match and name not in self.ignored else ""

    def setting(self, fields: Mapping[str, str], newline: str) -> Edit:
        text = self._text if self._text.endswith("\n") or not self._text else self._text + "\n"
        raw = self._part.raw if self._part else 'msgstr ""'
        in_place = text == self._text
        for name, value in fields.items():
            line = f"{name}: {value}\n"
            if old := re.search(rf"^{name}:.*\n", text, re.MULTILINE):
                in_place &= quoted(old[0]) in raw  # the field has a line to itself
                text, raw = text.replace(old[0], line, 1), raw.replace(quoted(old[0]), quoted(line), 1)
            else:
                text, raw = text + line, raw + newline + quoted(line)
        raw = raw if in_place else written("msgstr", text, newline)
        if self._part:
            return Edit(self._part.start, self._part.end, raw)
        return Edit(0, 0, newline.join(['msgid ""', raw, "", ""]))
