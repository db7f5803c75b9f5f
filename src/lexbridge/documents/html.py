"""Translating the prose of a page, and copying all the rest."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from itertools import groupby

from lexbridge.documents.html_blocks import Piece, blocks
from lexbridge.documents.inline import Code, Inline
from lexbridge.documents.job import Job
from lexbridge.documents.segments import Answer, Translate, Translated, answer_all
from lexbridge.files.lines import codec_name

_SPACE = " \t\r\n\f"  # HTML's own; a no-break space is text
_SPACES = re.compile(f"[{_SPACE}]+")
_HUGE_REFERENCE = re.compile(r"&#[0-9]{100,};?")  # past int()'s limit on digits, html.unescape raises
_OTHER_CHARSET = re.compile(r"""<(?:meta|\?xml)\s[^<>]*(?:charset|encoding)=["' ]*+(?!utf)""", re.IGNORECASE)


class _Block:
    def __init__(self, pieces: list[Piece]) -> None:
        self._raw_runs, self._markup, codes = [""], [], []
        for code, group in groupby(pieces, lambda piece: piece.code):
            raws = [piece.raw for piece in group]
            if code is None:
                self._raw_runs[-1] = "".join(raws)
                continue
            for raw in ["".join(raws)] if code is Code.ALONE else raws:
                self._markup.append(raw)
                codes.append(code)
                self._raw_runs.append("")
        self._runs = [_read(raw) for raw in self._raw_runs]
        self._inline = Inline(self._runs, codes)
        self.text = self._inline.text
        self.has_words = any(character.isalpha() for run in self._runs for character in run)

    def fit(self, translation: str) -> str | None:
        runs = self._inline.fit(translation)
        if runs is None:
            return None
        parts = zip(self._raw_runs, self._runs, runs, [*self._markup, ""], strict=True)
        return "".join(
            (raw if new == old else _written(new, raw)) + markup for raw, old, new, markup in parts
        )


def _read(raw: str) -> str:
    return _SPACES.sub(
        " ", html.unescape(_HUGE_REFERENCE.sub("\ufffd", raw)).replace("\xad", "")
    )  # soft hyphens


def _written(text: str, raw: str) -> str:
    """`text` as HTML, with the line breaks and indentation that `raw` had around it."""
    text = html.escape(text, quote=False)
    start = raw[: len(raw) - len(raw.lstrip(_SPACE))] if text.startswith(" ") else ""
    text = text[1:] if start else text
    end = raw[len(raw.rstrip(_SPACE)) :] if text.endswith(" ") else ""
    return start + (text[:-1] if end else text) + end


def _translated(
    markup: str, translate: Translate, memory: Mapping[str, str] | None
) -> tuple[str, list[Answer[str] | None]]:
    parts: list[str] = []
    prose = {}
    for pieces in blocks(markup):
        if any(piece.code is None for piece in pieces) and (block := _Block(pieces)).has_words:
            prose[len(parts)] = block
        parts.append("".join(piece.raw for piece in pieces))
    answers = answer_all(list(prose.values()), translate, memory)
    for place, answer in zip(prose, answers, strict=True):
        if answer:
            parts[place] = answer.value
    return "".join(parts), answers


def translate_html(markup: str, translate: Translate, memory: Mapping[str, str] | None = None) -> str:
    """A page or a fragment with its prose translated.

    `translate` is called exactly once, and the same markup always gives it the same list. So a caller can
    collect the texts in one pass and supply their translations in another.
    """
    return _translated(markup, translate, memory)[0]


def translate_html_file(job: Job) -> Translated:
    source = job.decoded(job.encoding)
    markup, answers = _translated(source, job.translate, job.memory)
    if codec_name(job.encoding) == "utf-8" and job.data.isascii() and _OTHER_CHARSET.search(source):
        markup = markup.encode("ascii", "xmlcharrefreplace").decode()  # a browser would misread UTF-8
    return Translated.counting(job.encoded(markup, job.encoding), answers)
