"""HTTP and HTTPS, read as one stream."""

from __future__ import annotations

import string
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, IncompleteRead
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from lexbridge.errors import InputError
from lexbridge.files.streams import Stream, pulled, skip
from lexbridge.version import __version__

TIMEOUT_SECONDS = 60


class RefusedError(InputError):
    """The server answered with an HTTP error."""

    def __init__(self, error: HTTPError, url: str) -> None:
        remedy = "try again later" if error.code >= 429 else "check the address, and that you may read it"
        super().__init__(f"the server answered {error.code} {error.reason}; {remedy}", url)
        self.status = error.code


class _Redirects(HTTPRedirectHandler):
    """A token follows a redirect within its own site, as to a renamed model, and no other."""

    def redirect_request(self, req: Request, *others: Any, **named: Any) -> Request | None:
        moved, token = super().redirect_request(req, *others, **named), req.get_header("Authorization")
        if moved and token and urlsplit(moved.full_url)[:2] == urlsplit(req.full_url)[:2]:
            moved.add_unredirected_header("Authorization", token)
        return moved


@contextmanager
def download(url: str, span: range | None = None, token: str | None = None) -> Iterator[Stream]:
    """The body of `url`; with `span`, from its start, and no more than it where the server allows."""
    try:
        request = Request(quote(url, string.punctuation), headers={"User-Agent": f"lexbridge/{__version__}"})
        if span:
            request.add_header("Range", f"bytes={span.start}-{span.stop - 1}")
        if token:
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        response = build_opener(_Redirects).open(request, timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        raise RefusedError(error, url) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise InputError(f"cannot connect ({cause}); check the address and the network", url) from None

    def pull(size: int) -> bytes:
        try:
            data: bytes = response.read1(size)
            if not data and response.length:  # http.client lets a short body pass
                raise IncompleteRead(b"")
        except (OSError, HTTPException):
            raise InputError("the download broke off; try again, or download the file first", url) from None
        return data

    with response:
        stream = pulled(pull)
        if span and response.status != 206:
            skip(stream, span.start, url)
        yield stream
