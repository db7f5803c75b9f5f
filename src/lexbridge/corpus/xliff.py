"""XLIFF 1.2 and 2.0."""

from __future__ import annotations

from typing import Any

from lexbridge.corpus.units import UNREVIEWED, UNTRANSLATED, Languages, Layout, Units
from lexbridge.corpus.xml import XML_LANG, local_name, parse_xml, segment_text
from lexbridge.errors import InputError
from lexbridge.files import Location


def read_xliff(location: Location, encoding: str, wanted: Languages) -> Units:
    root = parse_xml(location).getroot()
    if local_name(root) != "xliff":
        message = f"is not XLIFF, as it begins with <{local_name(root)}>; export it as XLIFF 1.2 or 2.0"
        raise InputError(message, location, root.sourceline)
    for file in root.iter("{*}file"):
        source_lang = file.get("source-language") or root.get("srcLang")
        target_lang = file.get("target-language") or root.get("trgLang")
        for unit in file.iter("{*}trans-unit", "{*}segment"):
            target = unit.find("{*}target")
            for sides in _segments(unit, target):
                texts = [segment_text(side, location) for side in sides]
                if not texts[1].strip():
                    yield UNTRANSLATED
                else:
                    layout = Layout(str(location), (source_lang, target_lang or target.get(XML_LANG)))
                    yield _unfinished(unit, target) or (layout, texts)


def _segments(unit: Any, target: Any) -> list[tuple[Any, Any]]:
    """Sources with their targets. A paragraph that 1.2 divides may be translated only in part."""
    sources, targets = (
        {} if side is None else {mark.get("mid"): mark for mark in side.iterfind(".//{*}mrk[@mtype='seg']")}
        for side in (unit.find("{*}seg-source"), target)
    )
    if sources and targets:
        return [(source, targets.get(key)) for key, source in sources.items()]
    return [(unit.find("{*}source"), target)]


def _unfinished(unit: Any, target: Any) -> str | None:
    """Why a target is no translation to learn from. 1.2 marks the target, and 2.0 the segment."""
    state = target.get("state") or unit.get("state") or ""
    translate = next((flag for node in (unit, *unit.iterancestors()) if (flag := node.get("translate"))), "")
    if translate == "no" or state in ("new", "needs-translation"):
        return UNTRANSLATED
    if state.startswith("needs-") or "needs-" in unit.get("subState", ""):
        return UNREVIEWED
    return UNTRANSLATED if state == "initial" else None
