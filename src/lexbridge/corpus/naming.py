"""The languages that the names of files and columns stand for."""

from __future__ import annotations

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path, PurePosixPath

from lexbridge.corpus.units import Languages
from lexbridge.dictionary.headers import LANGUAGES
from lexbridge.files import Location
from lexbridge.files.writing import COMPRESSIONS
from lexbridge.languages import same_language, subtags

_CODES = {name: group.split()[0] for group in LANGUAGES.split(", ") for name in group.split()}
_TAG = re.compile(r"([a-z]{2,3}|[A-Z]{2,3})([-_]([A-Za-z]{2}|[A-Z][a-z]{3}|[0-9]{3}))*")
_OTHER_WORDS = re.compile(
    "src|tgt|trg|tar|txt|ref|hyp|mt|in|out|dev|val|tok|raw|idx|key|url|uid|num|row|tag|doc|pos|len|set|old"
)
_NAME_PART = re.compile(r"([a-z]{2}[-_][A-Z]{2}(?![A-Za-z])|[^\W_]+)")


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


@lru_cache(maxsize=4096)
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


def _plausible(name: str, wanted: Languages) -> bool:
    """Any three letters could be a language, so a name counts only if we know it or an option gives it."""
    return is_known(name) or any(closeness(name, language) for language in wanted if language)


def _language(name: str) -> str:
    return column_language(name) or name


def couple_languages(source: Location, target: Location, wanted: Languages) -> Languages:
    """The languages that tell two paths apart, as in `news.de-en.de`, `french.txt` or `fr/train.txt`."""
    for separator in (r"\.", r"[._-]"):
        names = [re.split(separator, plain_name(location).name) for location in (source, target)]
        for a, b in reversed([(a, b) for a, b in zip(*names, strict=False) if a != b]):
            suffixes = [name[1:][-1:] for name in names] == [[a], [b]]
            one_will_do = suffixes or _plausible(a, wanted) or _plausible(b, wanted)
            if _are_languages(a, b, wanted) or (one_will_do and is_tag(a) and is_tag(b)):
                return _language(a), _language(b)
    # Folders and the words of a title are often short, so there both must be languages.
    words = (re.split(r"[/\\. ]", os.fspath(location))[::-1] for location in (source, target))
    for a, b in zip(*words, strict=False):
        if a != b and _are_languages(a, b, wanted):
            return _language(a), _language(b)
    return None, None


def _are_languages(a: str, b: str, wanted: Languages) -> bool:
    return all(_plausible(name, wanted) and (is_tag(name) or name.isalpha()) for name in (a, b))


def table_languages(location: Location, wanted: Languages) -> Languages:
    """The languages in a name such as `news.fr-en.tsv` or `French to English.csv`."""
    parts = _NAME_PART.split(re.sub(r"(?i)[ _-]to[ _-]", "-", plain_name(location).stem))
    found = [
        (a, gap, b)
        for a, gap, b in zip(parts[1::2], parts[2::2], parts[3::2], strict=False)
        # `de` and `en` are words too, as in `textes en français` and `corpus de fr-en`.
        if _are_languages(a, b, wanted) and is_tag(a) == is_tag(b) and not (is_tag(a) and gap == " ")
    ]
    match [pair for pair in found if "-" in pair[1]] or found:
        case [(a, _, b)]:
            return _language(a), _language(b)
    return None, None


def catalogue_language(location: Location, wanted: Languages) -> str | None:
    """The language in a path such as `fr.po`, `app.fr.po` or `fr/LC_MESSAGES/app.po`."""
    folders = [part for part in Path(location).parent.parts if part != "LC_MESSAGES"]
    names = plain_name(location).stem.split(".")[-1], *folders[-1:]
    return next((name for name in names if is_tag(name) and _plausible(name, wanted)), None)
