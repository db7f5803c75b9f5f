"""Filling in the empty entries of a gettext catalogue."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from typing import NamedTuple

from anyascii import anyascii

from lexbridge.corpus.po import parse_po
from lexbridge.documents.access_keys import keeping_access_keys
from lexbridge.documents.job import DEFAULT_ENCODING, Job
from lexbridge.documents.po_entries import Entry, entries, written
from lexbridge.documents.po_formats import Syntax, syntaxes
from lexbridge.documents.po_header import Header, charset_in
from lexbridge.documents.po_plurals import Plurals, usual_plural_forms
from lexbridge.documents.segments import Answer, Translated, answer_all
from lexbridge.documents.splicing import Edit, newline_of, spliced
from lexbridge.errors import InputError
from lexbridge.files.lines import codec_name
from lexbridge.languages import same_language


class _Message(NamedTuple):
    text: str
    syntaxes: list[Syntax]
    charset: str

    def fit(self, translation: str) -> str | None:
        # gettext wants a line break at either end of both strings or of neither.
        if translation.startswith("\n") != self.text.startswith("\n"):
            translation = "\n" * self.text.startswith("\n") + translation.lstrip("\n")
        if translation.endswith("\n") != self.text.endswith("\n"):
            translation = translation.rstrip("\n") + "\n" * self.text.endswith("\n")
        for character in set(translation):
            if not character.encode(self.charset, "ignore"):
                if character.isalnum():
                    return None
                translation = translation.replace(character, anyascii(character))  # such as a curly quote
        for syntax in self.syntaxes:
            repaired = syntax.repaired(self.text, translation)
            if repaired is None:
                return None
            translation = repaired
        return translation


def translate_po(job: Job) -> Translated:
    encoding = _encoding(job)
    with job.again() as location:
        parse_po(location, encoding)  # refuses bad syntax
    text = job.decoded(encoding)
    found, newline = entries(text, encoding), newline_of(text)
    for entry in found:
        if "msgid" not in entry.strings or not entry.translations:
            message = 'this entry lacks its msgid or msgstr; an untranslated one has msgstr ""'
            raise InputError(message, job.location, _line(text, entry.start))

    header = Header(found)
    if _is_template(job, header, found):
        header.ignored = {"Language", "Plural-Forms"}
    job.require_languages(header.get("X-Source-Language"), header.get("Language"), _line(text, header.start))
    fields = _missing_fields(job, header, encoding, any("msgid_plural" in entry.strings for entry in found))
    charset = "utf-8" if "Content-Type" in fields else encoding
    plurals = Plurals.parse(fields.get("Plural-Forms") or header.get("Plural-Forms"))

    gaps = [(entry, wanted) for entry in found if (wanted := _wanted(entry, plurals, charset))]
    messages = [each for _, wanted in gaps for each in wanted.values()]
    answers = iter(answer_all(messages, keeping_access_keys(job.translate), job.memory))
    edits = [header.setting(fields, newline)] if fields else []
    outcomes: list[Answer[Entry] | None] = []
    for entry, wanted in gaps:
        own = {keyword: answer for keyword in wanted if (answer := next(answers))}
        if len(own) < len(wanted):
            outcomes.append(None)
        else:
            edits += _filling(entry, own, newline)
            outcomes.append(Answer(entry, all(answer.from_memory for answer in own.values())))
    return Translated.counting(spliced(text, edits).encode(charset), outcomes)


def _line(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _is_template(job: Job, header: Header, found: list[Entry]) -> bool:
    """Django's, for one, is the empty catalogue of the source language."""
    filled = any(
        part.value for entry in found if entry.value("msgid") for part in entry.translations.values()
    )
    declared = header.get("Language")
    in_source, in_target = (
        same_language(declared, own or "und") for own in (job.source_lang, job.target_lang)
    )
    return not filled and in_source and not in_target


def _encoding(job: Job) -> str:
    """The header names the charset, unless the user or a byte-order mark does."""
    if job.encoding != DEFAULT_ENCODING or job.data.startswith(codecs.BOM_UTF8):
        return codec_name(job.encoding)
    return charset_in(job.data.decode("latin-1")) or "utf-8"


def _missing_fields(job: Job, header: Header, encoding: str, has_plurals: bool) -> dict[str, str]:
    fields = {}
    if not header.get("Language") and job.target_code:
        fields["Language"] = job.target_code.replace("-", "_")
    if charset_in(header.get("Content-Type")) != encoding:
        fields["Content-Type"] = "text/plain; charset=UTF-8"
    declared = header.get("Plural-Forms")
    if (has_plurals or declared or header.ignored) and not Plurals.parse(declared):
        fields["Plural-Forms"] = usual_plural_forms(header.get("Language") or job.target_code)
    return fields


def _wanted(entry: Entry, plurals: Plurals | None, charset: str) -> dict[str, _Message]:
    """What to translate for each empty msgstr."""
    singular, declared = entry.value("msgid"), syntaxes(entry.flags)
    if not singular or all(part.value for part in entry.translations.values()):
        return {}
    sources = {"msgstr": singular}
    if plurals and "msgid_plural" in entry.strings:
        forms = plurals.sources(singular, entry.value("msgid_plural"), declared)
        sources = {f"msgstr[{form}]": source for form, source in enumerate(forms)}
    return {
        key: _Message(source, declared, charset) for key, source in sources.items() if not entry.value(key)
    }


def _filling(entry: Entry, answers: dict[str, Answer[str]], newline: str) -> Iterator[Edit]:
    # The memory knows neither contexts nor plural forms, so there its text needs review too.
    certain = entry.strings.keys() == {"msgid", "msgstr"} and all(
        each.from_memory for each in answers.values()
    )
    if not certain and "fuzzy" not in entry.flags:
        yield entry.marking_fuzzy(newline)
    old = entry.translations
    lines = {keyword: part.raw for keyword, part in old.items() if part.value}
    lines |= {keyword: written(keyword, answer.value, newline) for keyword, answer in answers.items()}
    first, last = min(old.values()), max(old.values())
    in_order = sorted(lines, key=lambda keyword: (len(keyword), keyword))
    yield Edit(first.start, last.end, newline.join(lines[keyword] for keyword in in_order))
