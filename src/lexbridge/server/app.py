"""The routes."""

from __future__ import annotations

from typing import Any, NoReturn

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from lexbridge.options.server import ServeOptions
from lexbridge.server import schemas
from lexbridge.server.access import Access
from lexbridge.server.admission import Admission
from lexbridge.server.catalogue import Catalogue
from lexbridge.server.gate import Gate, Handler
from lexbridge.server.names import name_of
from lexbridge.server.pages import add_pages
from lexbridge.server.replies import Refusal, error_reply, reply
from lexbridge.server.service import Service
from lexbridge.version import __version__

_ENCODINGS = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
_ERRORS = {
    400: "The request is malformed, or its languages are not served",
    403: "The API key is missing or wrong, or the request came from another site's page",
    413: "The body is over the size limit",
    429: "The queue is full; try again shortly",
}
_TYPING_PAUSE = 150  # milliseconds


def build_app(catalogue: Catalogue, access: Access, options: ServeOptions) -> ASGIApp:
    """The models are warm when this returns."""
    app = FastAPI(
        title="lexbridge",
        version=__version__,
        description="LibreTranslate's API, with word lookup. A POST takes JSON or a form.",
        docs_url=None,  # FastAPI's own pages load scripts from a CDN
        redoc_url=None,
        exception_handlers={HTTPException: _no_route},
    )
    service, admission = Service(catalogue), Admission(access, options)
    posts: dict[str, Handler] = {"/suggest": _not_offered, "/translate_file": _not_offered}
    calls: list[tuple[Any, Any, Any]] = [
        (service.translate, schemas.TranslateQuestion, schemas.Translated),
        (service.detect, schemas.DetectQuestion, list[schemas.Detection]),
        (service.lookup, schemas.LookupQuestion, schemas.LookedUp),
    ]
    for call, question, answer in calls:
        path = f"/{call.__name__}"
        posts[path] = admission.handler(question, call)
        content = {encoding: {"schema": question.model_json_schema()} for encoding in _ENCODINGS}
        app.post(
            path,
            operation_id=call.__name__,
            summary=call.__doc__,
            response_model=answer,
            responses={code: {"model": schemas.Error, "description": why} for code, why in _ERRORS.items()},
            openapi_extra={"requestBody": {"required": True, "content": content}},
        )(posts[path])

    @app.post("/languages", include_in_schema=False)  # some clients ask this way
    @app.get("/languages", summary="List the languages and directions", response_model=list[schemas.Language])
    async def languages() -> Response:
        return reply(catalogue.languages())

    @app.head("/health", include_in_schema=False)
    @app.get("/health", summary="Check that the server is up, and count the requests under way")
    async def health() -> Response:
        return reply({"status": "ok", "requests": admission.under_way})

    @app.get("/frontend/settings", summary="Read the settings that LibreTranslate's clients ask for")
    async def settings() -> Response:
        source, target = ({"code": code, "name": name_of(code)} for code in next(iter(catalogue.translators)))
        return reply(
            {
                "apiKeys": access.needs_key,
                "keyRequired": access.needs_key,
                "charLimit": options.max_bytes,
                "frontendTimeout": _TYPING_PAUSE,
                "language": {"source": source, "target": target},
                "filesTranslation": False,
                "supportedFilesFormat": [],
                "suggestions": False,
            }
        )

    add_pages(app)
    return Gate(app, posts, access)


async def _not_offered(request: Request) -> NoReturn:
    raise Refusal(403, "This server takes no files and no suggestions")


async def _no_route(request: Request, error: HTTPException) -> Response:
    return error_reply(Refusal(error.status_code, f"{error.detail}; /docs lists the calls", error.headers))
