"""The formats, and the one way into them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import PurePath

from lexbridge.documents.html import translate_html_file
from lexbridge.documents.job import DEFAULT_ENCODING, Job
from lexbridge.documents.po import translate_po
from lexbridge.documents.segments import Translate, Translated
from lexbridge.documents.xliff import translate_xliff
from lexbridge.errors import InputError
from lexbridge.files import Location, open_input
from lexbridge.files.writing import COMPRESSIONS

FORMATS = {"po": translate_po, "xliff": translate_xliff, "html": translate_html_file}
_SUFFIXES = {".po": "po", ".pot": "po", ".xlf": "xliff", ".xliff": "xliff"}
_SUFFIXES |= {".html": "html", ".htm": "html", ".xhtml": "html"}


def format_of(location: Location) -> str | None:
    """The format that a file's name implies; None for plain text."""
    name = os.fspath(location).lower()
    path = PurePath(re.split("[?#]", name)[0] if "://" in name else name)
    return _SUFFIXES.get(PurePath(path.stem).suffix if path.suffix in COMPRESSIONS else path.suffix)


def translate_document(
    location: Location,
    format: str,
    translate: Translate,
    *,
    source_lang: str | None,
    target_lang: str | None,
    memory: Mapping[str, str] | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> Translated:
    """The file at `location`, translated. `translate` is called once, after every check of the input."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; give --format one of text, {', '.join(FORMATS)}")
    with open_input(location) as stream:
        data = stream.read()
    return FORMATS[format](Job(location, data, encoding, source_lang, target_lang, translate, memory))
