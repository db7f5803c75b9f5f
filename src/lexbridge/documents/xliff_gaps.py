"""The places in an XLIFF file that lack a translation, and how each version marks one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lexbridge.documents.segments import Answer
from lexbridge.documents.splicing import Edit, spliced
from lexbridge.documents.xliff_source import Source, inherited
from lexbridge.documents.xml_text import Element, XmlText

Answers = Sequence[Answer[str] | None]

# By whether the text is from the memory. Version 2 has no state for "needs review" but its first.
_MARKS_1 = {
    False: {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"},
    True: {"state": "translated", "state-qualifier": "leveraged-tm"},
}
_MARKS_2 = {
    False: {"state": "initial", "subState": "lexbridge:needs-review"},
    True: {"state": "translated", "subState": "lexbridge:leveraged-tm"},
}
_SETTLED = ("final", "reviewed", "signed-off")


class Gap(NamedTuple):
    sources: list[Source]
    fill: Callable[[Answers], list[Edit]]  # called if at least one source has an answer


def gaps_1(xml: XmlText, root: Element) -> Iterator[Gap]:
    for unit in root.iter("{*}trans-unit"):
        source, segmented, target = (unit.find("{*}" + name) for name in ("source", "seg-source", "target"))
        state = None if target is None else target.get("state")
        if source is None or inherited(unit, "translate") == "no":
            continue
        if state in _SETTLED or unit.get("approved") == "yes":
            continue
        last = source if segmented is None else segmented
        segments, slots = _segments(segmented), _segments(target)
        pending = state in ("new", "needs-translation")
        if segments and slots:
            empty = [
                mid for mid in segments if mid in slots and _lacks(xml, segments[mid], slots[mid], pending)
            ]
            parts = [segments[mid] for mid in empty]
            fill = partial(_fill_segments, xml, target, [slots[mid] for mid in empty])
        elif _lacks(xml, source, target, pending):
            parts = list(segments.values()) or [source]
            fill = partial(_fill_unit, xml, last, target, list(segments.values()))
        else:
            continue
        yield Gap([Source(xml, part, set()) for part in parts], fill)


def gaps_2(xml: XmlText, root: Element) -> Iterator[Gap]:
    for unit in root.iter("{*}unit"):
        if inherited(unit, "translate") == "no":
            continue
        shields: set[str] = set()
        for part in unit.iterchildren("{*}segment", "{*}ignorable"):
            source, target, state = part.find("{*}source"), part.find("{*}target"), part.get("state")
            if source is None:
                continue
            content = Source(xml, source, shields)  # of every part, to follow the markers
            pending = state == "initial" and part.get("subState") is None
            if (
                part.tag.endswith("segment")
                and state not in _SETTLED
                and _lacks(xml, source, target, pending)
            ):
                yield Gap([content], partial(_fill_segment_2, xml, part, source, target))


def _segments(element: Element) -> dict[object, Element]:
    marks = () if element is None else element.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid", place): mark for place, mark in enumerate(marks)}


def _is_blank(element: Element) -> bool:
    return element is None or (element.find("*") is None and not "".join(element.itertext()).strip())


def _lacks(xml: XmlText, source: Element, target: Element, pending: bool) -> bool:
    """Some tools write a copy of the source where there is no translation yet, and say so in the state."""
    return not _is_blank(source) and (
        _is_blank(target) or (pending and xml.inner(target) == xml.inner(source))
    )


def _marks_1(answers: Answers) -> dict[str, str]:
    return _MARKS_1[all(answer and answer.from_memory for answer in answers)]


def _fill_segments(xml: XmlText, target: Element, slots: list[Element], answers: Answers) -> list[Edit]:
    edits = [
        xml.filling(slot, answer.value, {}) for slot, answer in zip(slots, answers, strict=True) if answer
    ]
    marks = _marks_1(answers)
    # One state covers the whole target, and the memory says nothing for the segments that were there.
    if marks is _MARKS_1[True] and len(slots) < len(_segments(target)):
        return edits
    return [xml.setting(target, marks), *edits]


def _fill_unit(
    xml: XmlText, last: Element, target: Element, segments: list[Element], answers: Answers
) -> list[Edit]:
    contents = [answer.value if answer else "" for answer in answers]
    if segments:  # the target repeats what lies between the segments
        edits = [
            xml.filling(segment, content, {}) for segment, content in zip(segments, contents, strict=True)
        ]
        contents = [spliced(xml.text, edits, xml.spans[last].inner_start, xml.spans[last].inner_end)]
    return [_target(xml, last, target, contents[0], _marks_1(answers))]


def _fill_segment_2(
    xml: XmlText, segment: Element, source: Element, target: Element, answers: Answers
) -> list[Edit]:
    [(content, from_memory)] = filter(None, answers)
    return [xml.setting(segment, _MARKS_2[from_memory]), _target(xml, source, target, content, {})]


def _target(xml: XmlText, last: Element, target: Element, content: str, marks: dict[str, str]) -> Edit:
    return (
        xml.adding(last, "target", content, marks) if target is None else xml.filling(target, content, marks)
    )
