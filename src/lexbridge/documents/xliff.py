"""Filling in the targets of an XLIFF 1.2 or 2.0 file."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from lexbridge.corpus.xml import local_name, parse_xml
from lexbridge.documents.access_keys import keeping_access_keys
from lexbridge.documents.job import Job
from lexbridge.documents.segments import Translated, answer_all
from lexbridge.documents.splicing import Edit, spliced
from lexbridge.documents.xliff_gaps import gaps_1, gaps_2
from lexbridge.documents.xml_text import Element, XmlText
from lexbridge.errors import InputError


def translate_xliff(job: Job) -> Translated:
    with job.again() as location:
        tree = parse_xml(location)
    root = tree.getroot()
    if local_name(root) != "xliff":
        message = f"begins with <{local_name(root)}>, not <xliff>; name its format with --format"
        raise InputError(message, job.location, root.sourceline)
    # lxml reports UTF-8 for a file that gives its encoding only by a byte-order mark.
    encoding = "utf-16" if job.data.startswith((b"\xff\xfe", b"\xfe\xff")) else tree.docinfo.encoding
    xml = XmlText(job.decoded(encoding), root)
    is_2 = root.get("version", "").startswith("2") or "srcLang" in root.attrib

    edits = list(_languages(job, xml, root, is_2))
    gaps = list((gaps_2 if is_2 else gaps_1)(xml, root))
    sources = [source for gap in gaps for source in gap.sources]
    answers = answer_all(sources, keeping_access_keys(job.translate), job.memory)
    remaining = iter(answers)
    for gap in gaps:
        if any(own := list(islice(remaining, len(gap.sources)))):
            edits += gap.fill(own)
    return Translated.counting(job.encoded(spliced(xml.text, edits), encoding), answers)


def _languages(job: Job, xml: XmlText, root: Element, is_2: bool) -> Iterator[Edit]:
    """Check the declared languages, and add the target's. Version 2 allows no target without one."""
    source, target = ("srcLang", "trgLang") if is_2 else ("source-language", "target-language")
    code = job.target_code or ("und" if is_2 else None)
    for element in [root] if is_2 else root.iterchildren("{*}file"):
        job.require_languages(element.get(source), element.get(target), element.sourceline)
        if code and not element.get(target):
            yield xml.setting(element, {target: code.replace("_", "-").replace("@", "-")})
