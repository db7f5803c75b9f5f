"""The spans of a text that must come through a translation untouched, and exactly once."""

from __future__ import annotations

import re
from typing import NamedTuple


class Placeholder(NamedTuple):
    start: int
    end: int
    ordered: bool  # its place among the other ordered ones carries meaning


_NAME = r"[a-zA-Z0-9_\u00c0-\u052f]"  # \w would run on into Chinese, which has no space after a name

# Every repeat is bounded, or stops at the character that began its pattern, so the time is linear.
_ROLE = r":[a-zA-Z][\w.+:-]{0,40}:"
_CODE = rf"```[^`\n]++```|``(?:[^`\n]|`(?!`))++``|(?:{_ROLE})?`[^`\n]++`(?:__?(?!\w))?"
_REFERENCE = r"\|\w(?:[\w .-]{0,60}\w)?\|_{0,2}(?!\w)|\[[#*\w-]{1,40}\]_(?!\w)|\[\^\w{1,40}\]"
_TAG = r"""</?[^\W\d][\w:.-]*+(?:\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?/?>|</?\d{1,3}/?>|<!--[^<>]*+>"""
_ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"

# The space flag is left out: "50% de" is far more common than "% d".
_SIZE = r"(?:[0-9]{1,9}|\*(?:[0-9]{1,3}\$)?)"
_CONVERSION = rf"[-+#0']{{0,5}}{_SIZE}?(?:\.{_SIZE})?(?:hh|ll|I64|[hlLqjzt])?"
_PRINTF = rf"(?<![0-9])%{_CONVERSION}[diouxXeEfFgGaAcsprn@]|%{_CONVERSION}[dsf](?![^\W\d])"
_INTTYPE = rf"%{_CONVERSION}<PRI\w{{1,12}}>"
_NAMED_PRINTF = rf"%%|%(?:\([^()%\n]{{1,80}}\)|<(?!PRI)\w{{1,80}}>|[0-9]{{1,3}}\$){_CONVERSION}[a-zA-Z@]"
_OTHER_PERCENT = r"(?<![0-9])%(?:L?[0-9]{1,2}(?![0-9])|[-_0^:]?[a-zA-Z])"  # Qt's and strftime's
# Symfony's %name%, Boost's %1% and Apple's %#@name@, but not the start of %ld%% or %dx%d.
_PERCENT_NAME = rf"[a-zA-Z_](?:{_NAME}|\.){{1,60}}+"
_ENCLOSED = rf"%(?:{_PERCENT_NAME}|[0-9]{{1,2}})%(?![a-zA-Z0-9%(@]|[-+#.][0-9*])|%(?:\d\$)?#@\w++@"

_SPECIFICATION = r"(?:![rsa])?(?::(?:[^{}\n]|\{\w{0,40}\}){0,60})?"
_STATEMENT = r"\{%[^{}\n]*%\}|\{\{(?:[#/^][^{}\n]*+|else)\}\}|<%(?:(?!<%|%>).)*+%>"
_TEMPLATE = r"\{\{\{[^{}\n]*+\}\}\}|\$?\{\{[^{}\n]*+\}\}|\$\{[^{}\n]++\}|\{ [$-][\w-]++ \}"
_VARIABLE = rf"(?<!{_NAME})\$(?:[a-zA-Z_]{_NAME}*+(?:\$(?!{_NAME}))?|\([a-zA-Z_]\w*+\))"
# Laravel's :name, but not the colon of <b>Note</b>:text.
_COLON_NAME = rf"""(?<![^\s(\[“«]):[a-zA-Z_]{_NAME}++|(?<=[>"']):[a-zA-Z_]{_NAME}++(?=[<"'])"""
_ESCAPE, _COMMAND = r"\\n|\\r(?![a-z])|\\t(?![a-z]{1,20}\{)", r"\\[a-zA-Z]++"
_CALL = r"(?<![a-zA-Z0-9_.])[a-zA-Z_][a-zA-Z0-9_.]*+\(\)"
_OPTION = r"(?<![^\s(\['\"“«])--[a-z][a-z0-9]++(?:-[a-z0-9]++)*+(?![\w-])"
_FIELD = rf"[%#]?\{{\$?\w[\w.\[\]-]*+(?:, ?[\w#.-]++){{0,2}}{_SPECIFICATION}\}}"

_URL_CHARACTER = r"""[^\s<>"`(){}\[\]«»“”。，、；！？（）「」]"""
_URL_PART = rf"{_URL_CHARACTER}|%\(\w{{1,80}}\)|[(\[]{_URL_CHARACTER}{{0,200}}+[)\]]|\{{\w{{0,80}}\}}"
_URL = rf"(?<![a-zA-Z0-9])(?:[a-zA-Z][a-zA-Z0-9+]{{1,15}}://|www\.(?=\w)|mailto:(?=\w))(?:{_URL_PART})*(?<![.,;:!?'’…*])"
_EMAIL = rf"(?<![a-zA-Z0-9_.+-])[a-zA-Z0-9_.+-]++@(?:[\w-]++\.)+{_NAME}++"
_SUFFIX = "txt|csv|tsv|json|ya?ml|toml|ini|cfg|conf|log|xml|html?|css|js|py|sh"
_SUFFIX += "|exe|dll|pdf|docx?|xlsx?|png|jpe?g|svg|zip|gz"
_FILE = rf"(?:(?<![\w-])[a-zA-Z0-9_-]++)?\.(?:{_SUFFIX})\b"
_PATH = r"(?<![\w/.~])(?:(?:~|\.\.?|/[\w.-]++)(?:/[\w.-]++)*/|[A-Z]:\\(?:[\w.-]++\\)*)[\w.-]*(?<!\.)"
_BLOB = r"(?<![a-zA-Z0-9+/=])[a-zA-Z0-9+/=]{60,}+"  # a hash or base64
_AUTOLINK = r"<[\w.+-]++(?:://|@)[^\s<>]++>"

# One word in single stars names a parameter in documentation; anything longer or stronger is prose.
_PARAMETER = r"(?<![\w*])\*[a-zA-Z_][a-zA-Z0-9_.]*+\*(?![\w*])"
_EMPHASIS = r"(?<![\w*])(?P<stars>\*{1,3})(?P<stressed>[^\s*][^*\n]*+)(?<!\s)(?P=stars)(?![\w*])"
_LINK = r"!?\[(?P<label>[^\[\]\n]*+)\]\((?:[^()\s\[]|\([^()\s\[]*+\))++(?: \"[^\"\n\[]*+\")?\)"

_PATTERN = re.compile(
    "|".join(
        [
            rf"(?P<statement>{_STATEMENT})",
            *(_CODE, _REFERENCE, _ENTITY, _AUTOLINK, _URL, _EMAIL, _ENCLOSED, _NAMED_PRINTF, _TEMPLATE),
            *(_VARIABLE, _COLON_NAME, _FIELD, _PARAMETER, _PATH, _CALL, _OPTION, _FILE, _BLOB),
            rf"(?P<ordered>{_TAG}|{_INTTYPE}|{_PRINTF}|\{{{_SPECIFICATION}\}}|{_ESCAPE})",
            *(_COMMAND, _OTHER_PERCENT, _EMPHASIS, _LINK),
        ]
    )
)
_HINT = re.compile(r"[%{<&`*|\[@$/\\]|\.[a-z]|:[a-zA-Z_]|--|\(\)|www\.|mailto:|(?<!\S)\S{60}")


def find_placeholders(text: str) -> list[Placeholder]:
    """Format fields, tags, entities, addresses, files, code and markup, in order and never overlapping."""
    return _find(text, 0, len(text)) if _HINT.search(text) else []


def blanked(text: str) -> str:
    """`text` with a space for each character of a placeholder."""
    characters = list(text)
    for start, end, _ in find_placeholders(text):
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _find(text: str, start: int, end: int) -> list[Placeholder]:
    found = []
    for match in _PATTERN.finditer(text, start, end):
        if match.lastgroup in ("stressed", "label") and match[match.lastgroup]:
            first, last = match.span(match.lastgroup)  # prose between two markers
            found.append(Placeholder(match.start(), first, True))
            found += _find(text, first, last)
            found.append(Placeholder(last, match.end(), True))
        else:
            found.append(Placeholder(*match.span(), match.lastgroup in ("ordered", "statement")))
    return found
