"""Answers in JSON, and errors in LibreTranslate's shape."""

from __future__ import annotations

import traceback
from collections.abc import Mapping

from pydantic_core import to_json
from starlette.responses import Response

from lexbridge.errors import InputError
from lexbridge.progress import log


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers


def reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), status, headers, "application/json")


def error_reply(error: Exception) -> Response:
    if isinstance(error, Refusal):
        return reply({"error": str(error)}, error.status, error.headers)
    if isinstance(error, InputError):
        return reply({"error": str(error)}, 400)
    # The error's own message may quote the text, so only its kind and its place in the code are kept.
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    for line in (f"A request failed with {type(error).__name__}, raised at:", *frames.split("\n")):
        log.error("%s", line)
    return reply({"error": "The server failed on this request; its log says where"}, 500)
