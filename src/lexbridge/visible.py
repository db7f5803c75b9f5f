"""Users' text as it is shown to a person."""

from __future__ import annotations

import re

# Control characters, those that reorder the text after them, and halves of surrogate pairs.
_HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: object) -> str:
    """Text that a terminal or a page shows, and does not obey."""
    return _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))
