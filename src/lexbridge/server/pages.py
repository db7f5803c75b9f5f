"""The web page, and the OpenAPI description as a page. Neither loads anything from elsewhere."""

from __future__ import annotations

import json
import re
from importlib.resources import files
from typing import Any

from fastapi import FastAPI
from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape
from starlette.requests import Request
from starlette.responses import Response

_ASSETS = {"page.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def add_pages(app: FastAPI) -> None:
    """Call it last, once the API's routes are there to be described."""
    templates = Environment(loader=PackageLoader("lexbridge.server", "page"), autoescape=True)
    templates.filters |= {"kind": _kind, "prose": _prose, "example": _example}
    for path, name in (("/", "translate.html"), ("/docs", "docs.html")):
        _add(app, path, templates.get_template(name).render(api=app.openapi()), "text/html")
    for name, kind in _ASSETS.items():
        _add(app, f"/{name}", (files("lexbridge.server") / "page" / name).read_text("utf-8"), kind)


def _add(app: FastAPI, path: str, text: str, kind: str) -> None:
    async def send(request: Request) -> Response:
        return Response(text, headers=_HEADERS, media_type=kind)

    app.add_route(path, send, include_in_schema=False)


def _kind(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    choices = [*map(_kind, schema.get("anyOf", ())), *map(json.dumps, schema.get("enum", ()))]
    kind = " or ".join(choices) or str(schema.get("type", "object"))
    return f"{kind}, up to {schema['maximum']:g}" if "maximum" in schema else kind


def _prose(text: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text))))


def _example(schema: dict[str, Any]) -> str:
    return json.dumps({name: schema["properties"][name]["examples"][0] for name in schema["required"]})
