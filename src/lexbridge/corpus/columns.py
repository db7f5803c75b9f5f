"""Which columns of a table, or keys of an object, hold the sentences."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lexbridge.corpus.naming import closeness, column_language, is_known, table_languages
from lexbridge.corpus.units import Languages, Layout
from lexbridge.dictionary.headers import names_one_language, word_columns
from lexbridge.files import Location

Columns = tuple[Layout, list[int]]

_ROLES = [
    re.compile(rf"(?i)({names})([ _-]?(text|sentence|segment|string))?( ?\(.*\))?")
    for names in (
        "source|src|input|original|msgid|sentence[ _]?1?|text[ _]?1?",
        "target|tgt|trg|output|translation|translated|reference|msgstr|sentence[ _]?2|text[ _]?2",
    )
]


def unnamed(location: Location, places: Sequence[int] = (0, 1)) -> Columns:
    """A source and a target column, of whose languages only the file's name can tell."""
    return Layout(str(location), table_languages(location), guessed=(0, 1)), list(places)


def named_columns(names: Sequence[str], location: Location, wanted: Languages, sure: bool) -> Columns | None:
    """The columns, if `names` is a header. Unless that is `sure`, `yes` and `oui` are words, not tags."""
    asked = {name.lower(): name for name in wanted if name}
    found = {
        at: language
        for at, name in enumerate(names)
        if (language := asked.get(name.lower()) or column_language(name))
    }
    if len(names) > 2:  # beside two other columns, these number the rows
        found = {at: name for at, name in found.items() if name not in ("id", "no") or name in asked}
    known = {at: name for at, name in found.items() if is_known(name) or name.lower() in asked}
    if len(set(known.values())) >= 2:
        return _by_language(names, found if sure else known, location)
    roles = [[at for at, name in enumerate(names) if role.fullmatch(name)] for role in _ROLES]
    if all(roles):
        return _by_role([places[0] for places in roles], known, location)
    if sure and len(set(found.values())) >= 2:
        return _by_language(names, found, location)
    if places := word_columns(list(names)) or (sure and names_one_language(list(names)) and (0, 1)):
        return _by_role(places, known, location)
    return None


def _by_language(names: Sequence[str], languages: dict[int, str], location: Location) -> Columns:
    # Tools often sort the keys, so the direction in a name such as fr-en.jsonl comes before their order.
    first = table_languages(location)[0] or ""
    places = sorted(
        languages,
        key=lambda at: (not re.search("(?i)source|src", names[at]), not closeness(languages[at], first)),
    )
    return Layout(str(location), tuple(languages[at] for at in places)), places


def _by_role(places: Sequence[int], languages: dict[int, str], location: Location) -> Columns:
    if not any(at in languages for at in places):
        return unnamed(location, places)
    return Layout(str(location), tuple(languages.get(at) for at in places)), list(places)
