"""The languages that the names of files and columns stand for."""

from __future__ import annotations

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import PurePosixPath

from lexbridge.corpus.units import Languages
from lexbridge.dictionary.headers import LANGUAGES
from lexbridge.files import Location
from lexbridge.files.writing import COMPRESSIONS
from lexbridge.languages import same_language, subtags

_CODES = {name: group.split()[0] for group in LANGUAGES.split(", ") for name in group.split()}
_TAG = re.compile(r"([a-z]{2,3}|[A-Z]{2,3})([-_]([A-Za-z]{2}|[A-Z][a-z]{3}|[0-9]{3}))*")
_OTHER_WORDS = re.compile("src|tgt|trg|tar|txt|ref|hyp|mt|in|out|dev|val|tok|raw|idx|key|url|uid|num|row")


def is_tag(name: str) -> bool:
    """Whether this has the shape of a language tag, and is not a usual abbreviation for something else."""
    return bool(_TAG.fullmatch(name)) and not _OTHER_WORDS.fullmatch(name.lower())


def as_tags(source: str, target: str) -> Languages:
    """A result's two languages, if they are ones that a file could be asked for."""
    return (source, target) if is_tag(source) and is_tag(target) else (None, None)


def is_known(name: str) -> bool:
    return subtags(name)[0] in _CODES


@lru_cache(maxsize=4096)
def closeness(a: str, b: str) -> int:
    """2 for the same tag, 1 for forms of one language (en-US, eng, English), otherwise 0."""
    one, other = subtags(a), subtags(b)
    if one == other:
        return 2
    return int(same_language(*("-".join([_CODES.get(tag[0], tag[0]), *tag[1:]]) for tag in (one, other))))


def column_language(name: str) -> str | None:
    """The language in a column name such as `fr`, `pt-BR`, `French`, `text_fr` or `Source (en-US)`."""
    if is_tag(name):
        return name.lower() if name.isupper() else name
    name = re.sub(r"(?i)source|target|src|tgt|text|sentence|translation", " ", name).strip(" _-.:()[]")
    if name.lower() == "id":  # `source_id` is not Indonesian
        return None
    if is_tag(name) and is_known(name):
        return column_language(name)
    return _CODES.get(unicodedata.normalize("NFC", re.sub(r" \(.*", "", name)).lower())


def plain_name(location: Location) -> PurePosixPath:
    """A file's name without its folder, query or compression."""
    path = PurePosixPath(os.fspath(location).replace("\\", "/"))
    path = PurePosixPath(path.name.split("?")[0] if "://" in os.fspath(location) else path.name)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def couple_languages(source: Location, target: Location) -> Languages:
    """The tags that tell two names apart, as in `news.de-en.de` and `news.de-en.en`."""
    for separator in (r"\.", r"[._-]"):
        names = [re.split(separator, plain_name(location).name) for location in (source, target)]
        differing = [(a, b) for a, b in zip(*names, strict=False) if a != b and is_tag(a) and is_tag(b)]
        for tags in reversed(differing):
            # Any three letters could be a language, so an unknown one must be a suffix or beside a known one.
            if any(map(is_known, tags)) or all(
                name[1:][-1:] == [t] for name, t in zip(names, tags, strict=True)
            ):
                return column_language(tags[0]), column_language(tags[1])
    return None, None


def table_languages(location: Location) -> Languages:
    """The languages in a name such as `news.fr-en.tsv`."""
    found = re.search(r"(?<![^._-])([a-z]{2,3})[-_]([a-z]{2,3})(?![^._-])", plain_name(location).stem)
    return (found[1], found[2]) if found and all(map(is_known, found.groups())) else (None, None)
