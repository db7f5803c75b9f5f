"""Translation memories in TMX."""

from __future__ import annotations

from lexbridge.corpus.naming import closeness
from lexbridge.corpus.units import UNTRANSLATED, Languages, Layout, Units
from lexbridge.corpus.xml import XML_LANG, local_name, segment_text, stream_xml
from lexbridge.errors import InputError
from lexbridge.files import Location


def read_tmx(location: Location, encoding: str, wanted: Languages) -> Units:
    origin, source = str(location), ""
    for unit in stream_xml(location, "header", "tu"):
        if local_name(unit) == "header":
            source = unit.get("srclang", "")
            continue
        variants = []
        for variant in unit.iterchildren("{*}tuv"):
            language = variant.get(XML_LANG) or variant.get("lang")  # `lang` until TMX 1.2
            if not language:
                message = 'this <tuv> has no language; add one, as in xml:lang="fr"'
                raise InputError(message, location, variant.sourceline)
            variants.append((language, segment_text(next(variant.iterchildren("{*}seg"), None), location)))
        if len(variants) < 2:
            yield UNTRANSLATED
            continue
        first = unit.get("srclang", source)
        languages, texts = zip(*sorted(variants, key=lambda found: -closeness(found[0], first)), strict=True)
        yield Layout(origin, languages), texts
