"""Which columns of a table, or keys of an object, hold the sentences."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from lexbridge.corpus.naming import closeness, column_language, is_known, table_languages
from lexbridge.corpus.units import Languages, Layout
from lexbridge.dictionary.headers import names_one_language, word_columns
from lexbridge.files import Location

_ROLES = [
    re.compile(rf"(?i)({names})([ _-]?(text|sentence|segment|string))?( ?\(.*\))?")
    for names in (
        "source|src|input|original|msgid|sentence[ _]?1?|text[ _]?1?",
        "target|tgt|trg|output|translation|translated|reference|msgstr|sentence[ _]?2|text[ _]?2",
    )
]
_ROW_LANGUAGES = [
    re.compile(rf"(?i)({names})[ _-]?(lang|language|locale)([ _-]?code)?")
    for names in ("source|src", "target|tgt|trg")
]
_ASIDE = re.compile(
    r"(?i)(\w+[ _])?(id|no\.?|#|key|name|url|date|context|category|domain|split|score|notes?|comments?|)"
)


class Columns(NamedTuple):
    layout: Layout
    places: Sequence[int]
    tags: Sequence[int] = ()  # the two columns in which each row names its own languages

    def layout_of(self, cells: Sequence[Any]) -> Layout:
        if not self.tags:
            return self.layout
        names = ("" if cells[at] == "auto" else str(cells[at] or "") for at in self.tags)
        return Layout(self.layout.origin, tuple(column_language(name) or name or None for name in names))


def by_place(
    places: Sequence[int], location: Location, wanted: Languages, names: Sequence[str] = ()
) -> Columns:
    """A source and a target column, in the languages that their names tell, or else the file's name."""
    known = _known(_languages(names, wanted), wanted)
    if any(at in known for at in places):
        layout = Layout(str(location), tuple(known.get(at) for at in places))
    else:
        layout = Layout(str(location), table_languages(location, wanted), guessed=(0, 1))
    tags = _matches(_ROW_LANGUAGES, names)
    return Columns(layout, places, [found[0] for found in tags] if all(tags) else ())


def named_columns(names: Sequence[str], location: Location, wanted: Languages, sure: bool) -> Columns | None:
    """The columns, if `names` is a header. Unless that is `sure`, `yes` and `oui` are words, not tags."""
    found = _languages(names, wanted)
    known = _known(found, wanted)
    if len(set(known.values())) >= 2:
        return _by_language(names, found if sure else known, location, wanted)
    if places := _role_places(names):
        return by_place(places, location, wanted, names)
    if sure and len(set(found.values())) >= 2:
        return _by_language(names, found, location, wanted)
    places = word_columns(list(names))
    if places and not any(is_aside(names[at]) for at in places):
        return by_place(places, location, wanted, names)
    texts = [at for at, name in enumerate(names) if not is_aside(name)]
    titles = [names[at].title() if sure else names[at] for at in texts]
    if all(map(str.istitle, titles)) and any(names_one_language(list(two)) for two in pairwise(titles)):
        return _beside_unknown(names, texts, location, wanted)
    return by_place(places, location, wanted, names) if places else None


def is_aside(name: str) -> bool:
    """Whether a column of this name holds facts about a pair."""
    return bool(_ASIDE.fullmatch(name))


def _beside_unknown(
    names: Sequence[str], places: Sequence[int], location: Location, wanted: Languages
) -> Columns:
    """A language that we have no code for goes by its name, so that it is not mixed with another."""
    codes = [code for code in wanted if code and not is_known(code)]
    languages = [
        column_language(name) or next((code for code in codes if name.startswith(code.lower())), name)
        for name in (names[at].lower() for at in places)
    ]
    guessed = tuple(at for at, language in enumerate(languages) if not is_known(language))
    return Columns(Layout(str(location), tuple(languages), guessed), places)


def _languages(names: Sequence[str], wanted: Languages) -> dict[int, str]:
    asked = {name.lower(): name for name in wanted if name}
    found = {at: asked.get(name.lower()) or column_language(name) for at, name in enumerate(names)}
    # Beside two other columns, `id` and a leading `no` number the rows.
    numbering = {"id", "no" if found.get(0) == "no" else ""} - set(asked) if len(names) > 2 else set()
    return {at: language for at, language in found.items() if language and language not in numbering}


def _known(languages: dict[int, str], wanted: Languages) -> dict[int, str]:
    return {at: name for at, name in languages.items() if is_known(name) or name in wanted}


def _matches(patterns: Sequence[re.Pattern[str]], names: Sequence[str]) -> list[list[int]]:
    return [[at for at, name in enumerate(names) if pattern.fullmatch(name)] for pattern in patterns]


def _role_places(names: Sequence[str]) -> tuple[int, int] | None:
    sources, targets = _matches(_ROLES, names)
    if not sources or not targets:
        return None
    # Beside other candidates, `source` and `reference` say where a text came from.
    target = min(targets, key=lambda at: names[at].lower() == "reference" and at < sources[0])
    matched = names[target].lower() == "target"
    return min(sources, key=lambda at: (names[at].lower() == "source") != matched), target


def _by_language(
    names: Sequence[str], languages: dict[int, str], location: Location, wanted: Languages
) -> Columns:
    # Tools often sort the keys, so the direction in a name such as fr-en.jsonl comes before their order.
    first = table_languages(location, wanted)[0] or ""
    places = sorted(
        languages,
        key=lambda at: (not re.search("(?i)source|src", names[at]), not closeness(languages[at], first)),
    )
    return Columns(Layout(str(location), tuple(languages[at] for at in places)), places)
