"""Choosing the two languages of a corpus, and finding them in each unit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from lexbridge.corpus.naming import closeness
from lexbridge.corpus.units import Languages, Layout
from lexbridge.errors import InputError
from lexbridge.progress import log

Places = tuple[int, int]
_OVERRULED, _UNKNOWN = 0, 1  # how well a text fits a language; a match adds its closeness


def direct(layouts: Sequence[Layout], named: Languages) -> tuple[Languages, dict[Layout, Places]]:
    """The source and target languages, and their places in each layout that has both."""
    languages = _choose(layouts, named)
    if None in languages and len(held := _distinct(layouts)) > 1:  # the unnamed side would fit any of them
        message = f"the files hold {', '.join(held)} and a language that they do not name"
        raise InputError(f"{message}; choose two with --source-lang and --target-lang", layouts[0].origin)
    found = {layout: best for layout in layouts if (best := _best_places(layout, languages))}
    if layouts and not found:
        wanted = " and ".join(language or "another language" for language in languages)
        message = f"has no text in both {wanted}; it holds {', '.join(_distinct(layouts))}"
        raise InputError(f"{message}, so check --source-lang and --target-lang", layouts[0].origin)
    if fitting := {layout: places for layout, (places, overruled) in found.items() if not overruled}:
        _warn_of_varieties(fitting, languages)
        return languages, fitting
    for layout in found:
        seems, taken = (
            " and ".join(name or "?" for name in names) for names in (layout.languages, languages)
        )
        log.warning("%s seems to hold %s, and is read as %s", layout.origin, seems, taken)
    return languages, {layout: places for layout, (places, _) in found.items()}


def _warn_of_varieties(places: dict[Layout, Places], languages: Languages) -> None:
    for side, flag in enumerate(("--source-lang", "--target-lang")):
        read = {name for layout, at in places.items() if (name := layout.languages[at[side]])}
        if not all(closeness(a, b) for a, b in combinations(read, 2)):
            forms = ", ".join(sorted(read))
            log.warning("%s are all read as %s; to keep one, name it with %s", forms, languages[side], flag)


def _choose(layouts: Sequence[Layout], named: Languages) -> Languages:
    source, target = named
    if (source and target) or not layouts:
        return named
    given = source or target
    if given and (holding := [layout for layout in layouts if _holds(layout.languages, given)]):
        others = _distinct(holding, besides=given)
        if target and len(others) > 1 and not any(_holds(one.languages[:1], target) for one in holding):
            others = _distinct(one._replace(languages=one.languages[:1]) for one in holding)
        if len(others) > 1:
            raise _ambiguous(holding)
        other = others[0] if others else None
        return (source, other) if source else (other, target)
    if len(_distinct(layouts)) > 2:
        raise _ambiguous(layouts)
    fullest = max(layouts, key=lambda layout: len(_distinct([layout])))
    first = fullest.languages[0]
    second = next((name for name in fullest.languages[1:] if not _holds([first], name or "")), None)
    return source or first, target or second


def _holds(languages: Iterable[str | None], wanted: str) -> bool:
    return any(language and closeness(language, wanted) for language in languages)


def _distinct(layouts: Iterable[Layout], besides: str = "") -> list[str]:
    found: list[str] = []
    for layout in layouts:
        for language in layout.languages:
            if language and not _holds([*found, besides], language):
                found.append(language)
    return found


def _ambiguous(layouts: Sequence[Layout]) -> InputError:
    languages = _distinct(layouts)
    origins = list(dict.fromkeys(layout.origin for layout in layouts))
    return InputError(
        f"holds {len(languages)} languages ({', '.join(languages)}); choose two, as in "
        f"--source-lang {languages[0]} --target-lang {languages[1]}",
        origins[0] + (f" with {len(origins) - 1} more" if origins[1:] else ""),
    )


def _best_places(layout: Layout, languages: Languages) -> tuple[Places, bool] | None:
    """The places that fit best, in the file's order at a tie, and whether they overrule a guess."""
    sources, targets = ([_fit(layout, at, name) for at in range(len(layout.languages))] for name in languages)
    possible = [(i, j) for i, j in permutations(range(len(sources)), 2) if min(sources[i], targets[j]) >= 0]
    if not possible:
        return None
    i, j = max(possible, key=lambda places: sources[places[0]] + targets[places[1]])
    return (i, j), _OVERRULED in (sources[i], targets[j])


def _fit(layout: Layout, place: int, wanted: str | None) -> int:
    language = layout.languages[place]
    if language is None or wanted is None:
        return _UNKNOWN
    if close := closeness(language, wanted):
        return _UNKNOWN + close
    return _OVERRULED if place in layout.guessed else -1
