"""A request's fields, from JSON, either kind of form, or the query string."""

from __future__ import annotations

import asyncio
import codecs
import logging
import math
from typing import Any
from urllib.parse import parse_qsl

from pydantic_core import from_json
from python_multipart.multipart import Field, FormParser, parse_options_header
from starlette.requests import Request

from lexbridge.server.replies import Refusal

SECONDS_TO_SEND = 30
_MAX_FIELDS = 1000

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its warnings quote the body


def fields_of(request: Request, body: bytes) -> dict[str, Any]:
    query, kind = request.scope["query_string"], request.headers.get("content-type", "")
    try:
        if kind.lower().startswith("multipart/"):
            fields = _gathered(_multipart(body, kind))
        elif body and ("json" in kind.lower() or body.startswith(b"{")):  # curl -d calls anything a form
            fields = _json(body)
        else:
            fields = _gathered(_urlencoded(body))
        return _gathered(_urlencoded(query)) | fields if query else fields
    except UnicodeError:
        raise Refusal(400, "Invalid request: the text is not UTF-8") from None
    except ValueError:
        raise Refusal(
            400, f"Invalid request: the form is malformed, or has over {_MAX_FIELDS:,} fields"
        ) from None


async def read_body(request: Request, max_bytes: int) -> bytes:
    size, chunks = 0, []
    if float(request.headers.get("content-length", 0)) <= max_bytes:  # int() raises on thousands of digits
        try:
            async with asyncio.timeout(SECONDS_TO_SEND):
                async for chunk in request.stream():
                    if (size := size + len(chunk)) > max_bytes:
                        break
                    chunks.append(chunk)
        except TimeoutError:
            message = f"The request did not arrive within {SECONDS_TO_SEND} seconds"
            raise Refusal(408, message, {"Connection": "close"}) from None
        if size <= max_bytes:
            return b"".join(chunks)
    raise Refusal(413, f"The request is over the limit of {max_bytes:,} bytes; send it in parts")


def _json(body: bytes) -> dict[str, Any]:
    try:
        # Unlike json.loads, this refuses lone surrogates, which could not be tokenized or sent back.
        fields = from_json(body.removeprefix(codecs.BOM_UTF8), cache_strings="keys")
    except ValueError as error:
        raise Refusal(400, f"Invalid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise Refusal(400, "Invalid JSON: the body must be an object")
    return fields


def _urlencoded(data: bytes) -> list[tuple[str, str]]:
    return parse_qsl(data.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MAX_FIELDS)


def _multipart(body: bytes, kind: str) -> list[tuple[str, str]]:
    parts: list[Field] = []
    ends: list[bool] = []

    def take(part: Field) -> None:
        parts.append(part)
        if len(parts) > _MAX_FIELDS:
            raise ValueError("too many fields")

    parser = FormParser(
        "multipart/form-data",
        take,
        on_file=None,
        on_end=lambda: ends.append(True),
        boundary=parse_options_header(kind)[1].get(b"boundary"),
        config={"MAX_MEMORY_FILE_SIZE": math.inf, "MAX_FIELD_SIZE": math.inf},  # nothing goes to disk
    )
    parser.write(body)
    if body and not ends:
        raise ValueError("the form is cut short")
    return [((part.field_name or b"").decode(), (part.value or b"").decode()) for part in parts]


def _gathered(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    """A repeated `q` makes a list. Browsers write a form's line ends as CRLF, which is undone."""
    texts = [value.replace("\r\n", "\n") for name, value in pairs if name == "q"]
    return dict(pairs) | ({"q": texts if len(texts) > 1 else texts[0]} if texts else {})
