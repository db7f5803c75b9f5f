"""A catalogue's plural forms, and which of them takes the singular's translation."""

from __future__ import annotations

import gettext
import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexbridge.documents.po_formats import Syntax
from lexbridge.languages import subtags
from lexbridge.text.placeholders import find_placeholders

_FEW = "n%10>=2 && n%10<=4 && (n%100<12 || n%100>14)"
_ONE = "n%10==1 && n%100!=11"
_RULES = {
    "bm bo dz id ig ii ja jv km ko lo ms my sah sg su th to vi wo yo yue zh": (1, "0"),
    "ak am as bho fa ff fr gu hi kn ln mg nso oc pt_br si ti wa zu": (2, "n > 1"),
    "ceb fil tl": (2, "n%10==4 || n%10==6 || n%10==9"),
    "is mk": (2, "n%10!=1 || n%100==11"),
    "be bs hr ru sr uk": (3, f"{_ONE} ? 0 : {_FEW} ? 1 : 2"),
    "cs sk": (3, "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2"),
    "iu se sma smj smn sms": (3, "n==1 ? 0 : n==2 ? 1 : 2"),
    "lt": (3, f"{_ONE} ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2"),
    "lv": (3, f"{_ONE} ? 0 : n!=0 ? 1 : 2"),
    "pl": (3, f"n==1 ? 0 : {_FEW} ? 1 : 2"),
    "ro": (3, "n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2"),
    "cy": (4, "n==1 ? 0 : n==2 ? 1 : n!=8 && n!=11 ? 2 : 3"),
    "gd": (4, "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3"),
    "dsb hsb sl": (4, "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3"),
    "ga": (5, "n==1 ? 0 : n==2 ? 1 : n>2 && n<7 ? 2 : n>6 && n<11 ? 3 : 4"),
    "mt": (5, "n==1 ? 0 : n==2 ? 1 : n==0 || (n%100>2 && n%100<11) ? 2 : n%100>10 && n%100<20 ? 3 : 4"),
    "br": (
        5,
        "n%100/10==1 || n%100/10==7 || n%100/10==9 ? 4 : n%10==1 ? 0 : n%10==2 ? 1"
        " : n%10==3 || n%10==4 || n%10==9 ? 2 : n!=0 && n%1000000==0 ? 3 : 4",
    ),
    "ar": (6, "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"),
}
_BY_LANGUAGE = {language: rule for languages, rule in _RULES.items() for language in languages.split()}
MAX_FORMS = 100


def usual_plural_forms(language: str | None) -> str:
    """A value for the Plural-Forms field; English's for a language that is not listed."""
    parts = subtags(language or "")
    count, rule = _BY_LANGUAGE.get("_".join(parts)) or _BY_LANGUAGE.get(parts[0], (2, "n != 1"))
    return f"nplurals={count}; plural=({rule});"


@dataclass(frozen=True)
class Plurals:
    count: int
    singular: int | None  # the form for 1, unless 2 has it too
    singular_recurs: bool  # as in Russian, where it also serves 21, 31, ...

    @classmethod
    def parse(cls, field: str) -> Plurals | None:
        """The meaning of a Plural-Forms field; None if it has none."""
        count, rule = re.search(r"nplurals\s*=\s*([0-9]{1,9})", field), re.search(r"plural\s*=([^;]+)", field)
        if not count or not rule:
            return None
        try:
            forms = list(map(gettext.c2py(rule[1].strip()), range(1001)))  # the numbers that msgfmt tries
        except (ValueError, ZeroDivisionError):
            return None
        if not max(forms) < int(count[1]) <= MAX_FORMS:
            return None
        return cls(int(count[1]), None if forms[1] == forms[2] else forms[1], forms[1] in forms[2:])

    def sources(self, singular: str, plural: str, syntaxes: Sequence[Syntax]) -> list[str]:
        """The text to translate for each form."""
        usable = all(self._stands_in(syntax, singular, plural) for syntax in syntaxes)
        if self.singular_recurs:  # many catalogues have no format flags
            usable &= len(find_placeholders(singular)) >= len(find_placeholders(plural))
        return [singular if usable and form == self.singular else plural for form in range(self.count)]

    def _stands_in(self, syntax: Syntax, singular: str, plural: str) -> bool:
        """Every form is given the plural's arguments, and "One file" must not be shown for 21."""
        (names, ordered), (all_names, all_ordered) = syntax.arguments(singular), syntax.arguments(plural)
        if self.singular_recurs:
            return (names, ordered) == (all_names, all_ordered)
        return names <= all_names and ordered == all_ordered[: None if syntax.takes_all else len(ordered)]
