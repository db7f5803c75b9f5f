"""Translating PO, XLIFF and HTML files, leaving all but the translations as it was."""

from lexbridge.documents.formats import FORMATS, format_of, translate_document
from lexbridge.documents.html import translate_html
from lexbridge.documents.segments import Translate, Translated

__all__ = ["FORMATS", "Translate", "Translated", "format_of", "translate_document", "translate_html"]
