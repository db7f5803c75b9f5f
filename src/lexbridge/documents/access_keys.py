"""The marks of keyboard shortcuts in a program's labels: `&File`, `Save _As`, `E&xit`."""

from __future__ import annotations

import re

import regex

from lexbridge.documents.segments import Translate
from lexbridge.text.placeholders import blanked

_LONGEST_LABEL = 60
# Not R&D, max_length or _emphasis_.
_MARK = regex.compile(r"(?<![\w&\"'“‘.])[&_](?=\p{L})|(?<=\b\p{Lu}\p{Ll}*)[&_](?=\p{Ll})")
_UNDERLINED = regex.compile(r"(?<!\w)_\p{Lu}")
_TYPED_DIRECTLY = regex.compile(r"[\p{Lu}\p{Ll}\p{Hebrew}\p{Arabic}](?<=\p{L})")
_ENDING = re.compile(r"(?=[.…:：\s]{0,4}\Z)")


def keeping_access_keys(translate: Translate) -> Translate:
    """A translator that is shown whole words, and whose labels get their marks back."""

    def translate_labels(texts: list[str]) -> list[str]:
        places = list(map(_place_of_mark, texts))
        if not any(
            at is not None and _UNDERLINED.match(text, at) for text, at in zip(texts, places, strict=True)
        ):
            # With no _File beside it, User_id is a name.
            places = [at if at is None or t[at] == "&" else None for t, at in zip(texts, places, strict=True)]
        bare = [t if at is None else t[:at] + t[at + 1 :] for t, at in zip(texts, places, strict=True)]
        found = zip(translate(bare), texts, places, strict=True)
        return [new if at is None else _marked(new, old[at], old[at + 1]) for new, old, at in found]

    return translate_labels


def _place_of_mark(text: str) -> int | None:
    if len(text) > _LONGEST_LABEL or (text.endswith(".") and not text.endswith("..")):
        return None
    prose = blanked(text)
    found = _MARK.search(prose)
    is_label = found and prose.count(found[0]) == 1 and not prose.lstrip("&_ ")[0].islower()
    return found.start() if found and is_label else None


def _marked(label: str, mark: str, key: str) -> str:
    """At the same letter, or else the first. Scripts such as Chinese name the key in brackets."""
    letters = list(_TYPED_DIRECTLY.finditer(blanked(label)))
    if not letters:
        return _ENDING.sub(f"({mark}{key.upper()})", label, count=1) if label.strip() else label
    at = next((letter for letter in letters if letter[0].lower() == key.lower()), letters[0]).start()
    return label[:at] + mark + label[at:]
