"""A file to translate, and what to translate it with."""

from __future__ import annotations

import codecs
import io
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexbridge.documents.segments import Translate
from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.files.lines import codec_name, decode
from lexbridge.files.streams import pulled
from lexbridge.languages import subtags

DEFAULT_ENCODING = "utf-8-sig"

_BYTE_ORDERS = {
    "utf-8": ["utf-8"],
    "utf-16": ["utf-16-le", "utf-16-be"],
    "utf-32": ["utf-32-le", "utf-32-be"],
}
_NO_LANGUAGE = {"ll", "mul", "src", "tgt", "trg", "und", "xx", "zxx"}
_SYNONYMS = {"in": "id", "iw": "he", "ji": "yi", "no": "nb"}


@dataclass(frozen=True)
class _Copy:
    """Opens as the copy, and appears in messages as the original."""

    path: Path
    original: Location

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return str(self.original)


@dataclass(frozen=True)
class Job:
    location: Location
    data: bytes
    encoding: str
    source_lang: str | None
    target_lang: str | None
    translate: Translate
    memory: Mapping[str, str] | None

    @property
    def target_code(self) -> str | None:
        """The translator's target language, if it is fit to be written into a file."""
        return self.target_lang if _language(self.target_lang) else None

    @contextmanager
    def again(self) -> Iterator[Location]:
        """The file for a parser that opens it by itself, which a pipe would not allow."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "copy")
            copy.write_bytes(self.data)
            yield _Copy(copy, self.location)

    def decoded(self, encoding: str) -> str:
        return "".join(decode(pulled(io.BytesIO(self.data).read), encoding, self.location))

    def encoded(self, markup: str, encoding: str) -> bytes:
        """HTML or XML in `encoding`, with the byte order and its mark that the file had."""
        name = codec_name(encoding)
        for codec in _BYTE_ORDERS.get(name.removesuffix("-le").removesuffix("-be"), []):
            if self.data.startswith(codecs.encode("\ufeff", codec)):
                name, markup = codec, "\ufeff" + markup
        return markup.encode(name, "xmlcharrefreplace")

    def require_languages(self, source: str | None, target: str | None, line: int | None) -> None:
        """Refuse a file that declares languages which are clearly not the translator's."""
        for side, declared, own in (
            ("source", source, self.source_lang),
            ("target", target, self.target_lang),
        ):
            one, other = _language(declared), _language(own)
            if len(one) == len(other) and one != other:  # "fr" and "fra" may well be the same
                cause = f"its {side} language is {declared}, but the translator's is {own}"
                remedy = "use a translator for the file's languages, or correct the file if it is wrong"
                raise InputError(f"{cause}; {remedy}", self.location, line)


def _language(tag: str | None) -> str:
    """The language without its region or script; empty if `tag` is no language code."""
    if not tag or not re.fullmatch(r"[a-zA-Z]{2,3}([-_@.][a-zA-Z0-9]{1,8})*", tag):
        return ""
    code = subtags(tag.partition(".")[0])[0]
    return "" if code in _NO_LANGUAGE else _SYNONYMS.get(code, code)
