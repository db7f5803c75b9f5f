"""Gettext catalogues."""

from __future__ import annotations

import gettext
import re
from contextlib import suppress
from typing import Any

from lexbridge.corpus.naming import catalogue_language
from lexbridge.corpus.rows import all_lines
from lexbridge.corpus.units import FUZZY, OBSOLETE, UNTRANSLATED, Languages, Layout, Units
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.files.lines import codec_name

_LINE = re.compile(r'\s*(#.*|(msg\w+(\[\d+\])?\s*)?"(?:[^"\\]++|\\.)*+")?\s*')
_TIGHT = re.compile(
    r'^(#(?=[^\s#~|:,.])|#[:,.](?=\S)|msg\w+(?="))'
)  # gettext needs no space here; polib does


class _Lines(str):
    """polib takes a path, or content that it breaks at U+2028 and form feeds too. This is neither."""

    lines: list[str]

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.lines


def parse_po(location: Location, encoding: str = "utf-8-sig") -> Any:
    """The polib.POFile of a file."""
    import polib

    content = _Lines()
    content.lines = [_TIGHT.sub(r"\1 ", line) for line in all_lines(location, encoding)]
    for number, line in enumerate(content.lines, 1):
        if not _LINE.fullmatch(line):  # polib would take a string that is cut short
            raise _invalid(location, number)
    try:
        return polib.pofile(content, encoding=codec_name(encoding))
    except OSError as error:
        found = re.search(r"\(line (\d+)\)", str(error))
        raise _invalid(location, int(found[1]) if found else None) from None


def _invalid(location: Location, line: int | None) -> InputError:
    remedy = 'each msgid needs a msgstr, each string its two quotes, and a quote inside one is written \\"'
    return InputError(f"is not valid PO; {remedy}", location, line)


def read_po(location: Location, encoding: str, wanted: Languages) -> Units:
    catalogue = parse_po(location, encoding)
    source, target = (catalogue.metadata.get(key) or None for key in ("X-Source-Language", "Language"))
    guessed = tuple(at for at, declared in enumerate((source, target)) if not declared)
    layout = Layout(str(location), (source or "en", target or catalogue_language(location, wanted)), guessed)
    forms = _plural_forms(catalogue.metadata.get("Plural-Forms", ""))
    for entry in catalogue:
        pairs = [(entry.msgid, entry.msgstr)]
        if entry.msgid_plural:
            last = max(entry.msgstr_plural, default=0)
            singular, plural = (entry.msgstr_plural.get(min(form, last), "") for form in forms)
            pairs = [(entry.msgid, singular), (entry.msgid_plural, plural)]
        if entry.obsolete or entry.fuzzy:
            yield OBSOLETE if entry.obsolete else FUZZY
        elif not any(translation for _, translation in pairs):
            yield UNTRANSLATED
        else:
            yield from ((layout, pair) for pair in pairs)


def _plural_forms(header: str) -> tuple[int, int]:
    """The forms for one thing and for three. They are not always the first two: Arabic starts with zero."""
    if found := re.search(r"plural\s*=([^;]+)", header):
        with suppress(ValueError, ArithmeticError):  # a template has `plural=EXPRESSION`
            form = gettext.c2py(found[1].strip())
            return form(1), form(3)
    return 0, 1
