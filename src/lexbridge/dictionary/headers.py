"""Telling the names of columns from a first pair of words."""

from __future__ import annotations

import re
import unicodedata

# Each group has one meaning. Two names from one group translate each other, so they are a pair.
_ROLES = (
    "source src quelle fuente, target tgt trg tar cible ziel destino, "
    "word words w term terms headword lemma phrase text mot terme wort begriff palabra término, "
    "translation translations candidate traduction übersetzung traducción, "
    "language lang l langue sprache idioma"
)
LANGUAGES = (
    "en eng english anglais englisch inglés, fr fra fre french français francais französisch francés, "
    "de deu ger german deutsch allemand alemán, es spa spanish español espanol espagnol spanisch, "
    "it ita italian italiano italien italienisch, pt portuguese português, nl nld dutch nederlands, "
    "ru rus russian русский, zh zho chinese 中文, ja jpn japanese 日本語, ko kor korean 한국어, ar arabic, "
    "hi hindi, tr turkish türkçe, pl polish polski, sv swedish svenska, fi finnish suomi, cs czech, "
    "da danish, norwegian, el greek, hebrew, hu hungarian, ro romanian, uk ukrainian, bg bulgarian, "
    "ca catalan, fa persian, id indonesian, vi vietnamese, th thai, sw swahili, yo yor yoruba, "
    "bm bam bambara, gn guarani, eo esperanto, latin"
)
_MEANING = {
    name: group.split()[0] for group in f"{_ROLES}, {LANGUAGES}".split(", ") for name in group.split()
}
_LANGUAGE_NAMES = {name for name in LANGUAGES.replace(",", "").split() if len(name) > 3}
_SOURCES, _TARGETS = {"source", "word"}, {"target", "translation"}
# Beside two other names, these head facts about an entry: `id` is then not Indonesian.
_ABOUT_ENTRIES = ([{"id"}], [{"language"}, {"source", "language"}, {"target", "language"}])
# English "it" is German "es". A header kept as a pair does less harm than a pair lost.
_ALSO_PAIRS = (["it", "es"], ["es", "it"])


def word_columns(cells: list[str]) -> tuple[int, int] | None:
    """The source and target columns, if these cells name them."""
    if cells in _ALSO_PAIRS:
        return None
    named = [(column, meaning) for column, cell in enumerate(cells) if (meaning := _meaning(cell))]
    for aside in _ABOUT_ENTRIES:
        if len(others := [name for name in named if name[1] not in aside]) >= 2:
            named = others
    if {"word"} in (meanings := [meaning for _, meaning in named]) and {"translation"} in meanings:
        named = [name for name in named if name[1] != {"source"}]  # where the entry came from
    if len(named) < 2 or named[0][1] == named[1][1]:
        return None
    (first, one), (second, other) = named[:2]
    backwards = (one & _TARGETS and other & _SOURCES) or ("2" in one and "1" in other)
    return (second, first) if backwards else (first, second)


def names_one_language(cells: list[str]) -> bool:
    """Whether a language that we know stands beside a name that we don't, as in "English;Wolof"."""
    names = cells[:2]
    known = sum(name.lower() in _LANGUAGE_NAMES for name in names)
    return len(names) == 2 and known == 1 and all(map(str.istitle, names))


def names_other_languages(cells: list[str], header: list[str]) -> bool:
    """Whether this is `header` with a language changed, as "French;Wolof" is below "English;Wolof"."""
    changed = [cell for cell in cells if cell not in header]
    if len(changed) != 1 or changed[0].lower() not in _LANGUAGE_NAMES:
        return False
    if not any(name.lower() in _LANGUAGE_NAMES for name in header if name not in cells):
        return False
    return bool(word_columns(cells)) or names_one_language(cells)


def _meaning(cell: str) -> set[str]:
    """What a column name such as `Source term`, `word_1` or `en-US` says; empty for any other text."""
    cell = re.sub(r"\(.*\)|(?<=\b[a-z]{2})[-_][A-Z]{2}$", "", unicodedata.normalize("NFC", cell))
    parts = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())
    if all(map(str.isdigit, parts)) or not all(part in _MEANING or part in ("1", "2") for part in parts):
        return set()
    return {_MEANING.get(part, part) for part in parts}
