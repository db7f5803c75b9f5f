"""The format strings that a PO entry's flags declare, held to what `msgfmt --check` asks of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_NAMED = re.compile(r"%[({]|%<(?!PRI)|%\d+\$|%L?\d+$|\{\w|\$")


class Syntax(NamedTuple):
    directive: str  # also matches an escape, and a special character that begins nothing
    escapes: Mapping[str, str]
    takes_all: bool = False  # an unnamed argument that is not used is an error

    def arguments(self, text: str) -> tuple[set[str], list[str]]:
        """The directives that name their argument, and those that take theirs in order."""
        found = [each for each in re.findall(self.directive, text) if each not in self.escapes.values()]
        return set(filter(_NAMED.match, found)), [each for each in found if not _NAMED.match(each)]

    def repaired(self, source: str, translation: str) -> str | None:
        """`translation` with the directives of `source` and no others, if escaping can make it so."""
        wanted = self.arguments(source)
        if self.escapes and self.arguments(translation) != wanted:
            own = sorted(re.findall(self.directive, source), key=len, reverse=True)
            known = "|".join(map(re.escape, [*own, *self.escapes]))
            translation = re.sub(known, lambda match: self.escapes.get(match[0], match[0]), translation)
        return translation if self.arguments(translation) == wanted else None


_FIELD = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_PRINTF = Syntax(
    r"%[-+#0\d$.*]*+<PRI\w++>|"
    r"%(?:\([^()]*+\)|<\w++>|\d++\$)?[-+ #0']*+[\d*$.]*+(?:hh|ll|[hlLqjzt])?[a-zA-Z@%]|%\{\w++\}|%",
    {"%": "%%"},
)
_BRACES = Syntax(r"\{\{|\}\}|" + _FIELD + "|[{}]", {"{": "{{", "}": "}}"})
_SYNTAXES = {
    "java": Syntax(r"''|'[{}]'|" + _FIELD + "|['{}]", {"'": "''", "{": "'{'", "}": "'}'"}),
    "perl-brace": Syntax(r"\{\w++\}", {}),
    "python": _PRINTF._replace(takes_all=True),
    "sh": Syntax(r"\$(?:\{[^{}]*+\}|\w*+)", {}),
    **dict.fromkeys(("c++", "csharp", "python-brace", "rust"), _BRACES),
    **dict.fromkeys(("kde", "kde-kuit", "qt", "qt-plural"), Syntax(r"%L?(?:\d++|n)", {})),
    **dict.fromkeys(("lisp", "scheme"), Syntax(r"~[\d,:@#]*+.?", {"~": "~~"})),
}


def syntaxes(flags: Iterable[str]) -> list[Syntax]:
    declared = (re.fullmatch(r"(?!no-)(?:possible-)?(.+)-format", flag) for flag in flags)
    return [_SYNTAXES.get(match[1], _PRINTF) for match in declared if match]
