"""Where the parts of each entry lie in the text of a valid catalogue, which polib does not tell."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lexbridge.documents.splicing import Edit

_STRING = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"')
_PART = re.compile(
    rf"^[^\S\n]*+(?:(?P<comment>#[^\r\n]*)|(?P<keyword>msg[\w\[\]]+)(?:\s*+{_STRING.pattern})*+)",
    re.MULTILINE,
)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPES = {code: f"\\{code:03o}" for code in range(1, 32)} | {0: "", ord("\\"): "\\\\", ord('"'): '\\"'}
_ESCAPES |= {ord(character): "\\" + letter for letter, character in _CONTROLS.items()}
_BYTE = r"\\([0-7]{1,3})|\\x([0-9a-fA-F]{1,2})"


class Part(NamedTuple):
    start: int
    end: int
    raw: str
    value: str


@dataclass
class Entry:
    comments: list[Part] = field(default_factory=list)
    strings: dict[str, Part] = field(default_factory=dict)  # by keyword

    def value(self, keyword: str) -> str:
        return self.strings[keyword].value if keyword in self.strings else ""

    @property
    def start(self) -> int:
        return next(iter(self.strings.values())).start

    @property
    def translations(self) -> dict[str, Part]:
        return {keyword: part for keyword, part in self.strings.items() if keyword.startswith("msgstr")}

    @property
    def flags(self) -> list[str]:
        lines = (part.value[2:] for part in self.comments if part.value.startswith("#,"))
        return [flag.strip() for line in lines for flag in line.split(",")]

    def marking_fuzzy(self, newline: str) -> Edit:
        for part in self.comments:
            if part.value.startswith("#,"):
                return Edit(
                    part.start, part.end, "#, fuzzy" + (part.value[1:] if part.value[2:].strip() else "")
                )
        start = next((part.start for part in self.comments if part.value.startswith("#|")), self.start)
        return Edit(start, start, "#, fuzzy" + newline)


def entries(text: str, encoding: str) -> list[Entry]:
    """The entries that are not obsolete."""
    found = [Entry()]
    for match in _PART.finditer(text):
        keyword = match["keyword"] or ""
        if not keyword.startswith("msgstr") and (
            found[-1].translations or (keyword in ("msgctxt", "msgid") and "msgid" in found[-1].strings)
        ):
            found.append(Entry())
        if keyword:
            value = _unescaped("".join(_STRING.findall(match[0])), encoding)
            found[-1].strings[keyword] = Part(*match.span(), match[0], value)
        elif match["comment"].startswith("#~"):
            found[-1].comments.clear()  # they belong to the obsolete entry
        else:
            found[-1].comments.append(Part(*match.span(), match[0], match["comment"]))
    return [entry for entry in found if entry.strings]


def _unescaped(string: str, encoding: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match["letter"]:
            return _CONTROLS.get(match["letter"], match["letter"])
        codes = [int(octal, 8) if octal else int(hexa, 16) for octal, hexa in re.findall(_BYTE, match[0])]
        return bytes(code % 256 for code in codes).decode(encoding, "replace")

    return re.sub(rf"(?:{_BYTE})+|\\(?P<letter>.)", character, string)


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def written(keyword: str, text: str, newline: str) -> str:
    """A keyword and its string, with a line for each line of the string, as gettext writes them."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    return f"{keyword} " + newline.join(map(quoted, lines if len(lines) == 1 else ["", *lines]))
