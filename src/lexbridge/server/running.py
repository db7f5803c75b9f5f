"""From folders to a listening server. Whatever can be refused is refused before a model loads."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lexbridge.errors import InputError
from lexbridge.files import Location
from lexbridge.options.server import KEY_VARIABLE, ServeOptions
from lexbridge.options.translation import EngineOptions
from lexbridge.progress import log
from lexbridge.server import sockets

if TYPE_CHECKING:
    import uvicorn
    from starlette.types import ASGIApp

_SECONDS_TO_FINISH = 300  # or a client that never reads its answer would hold the server for ever


def serve(
    folders: Location | Sequence[Location],
    *,
    api_keys: str | Sequence[str] = (),
    ready: Callable[[str, list[tuple[str, str]]], None] | None = None,
    **options: Any,
) -> None:
    """Serve until SIGTERM or Ctrl-C. Once requests are taken, `ready` gets the address and the directions.

    Without `api_keys`, the key is $LEXBRIDGE_API_KEY if that is set.
    """
    chosen = ServeOptions.resolve(options)
    if not all(map(find_spec, ("fastapi", "uvicorn", "httptools", "python_multipart"))):
        raise InputError("the server is an extra; install it with: pip install 'lexbridge[server]'")
    from lexbridge.server.access import Access
    from lexbridge.server.app import build_app
    from lexbridge.server.catalogue import Catalogue

    address = sockets.resolve(chosen.host, chosen.port)
    keys = [api_keys] if isinstance(api_keys, str) else api_keys
    if not keys and KEY_VARIABLE in os.environ:
        keys = [os.environ[KEY_VARIABLE].strip()]  # an empty one is refused: it was meant to be a key
    access = Access(keys, chosen, address.loopback)
    if not address.loopback and not access.needs_key:
        if not chosen.without_key:
            remedy = f"set {KEY_VARIABLE}, give --api-key-file, or add --without-key"
            raise InputError(f"other machines can reach {chosen.host}, so it needs an API key; {remedy}")
        log.warning("There is no API key: anyone who can reach %s can use this server", chosen.host)

    engine = {field.name: getattr(chosen, field.name) for field in fields(EngineOptions)}
    with sockets.bound(address) as socket:
        from lexbridge.workflows.translators import load_translators

        several = [folders] if isinstance(folders, str | os.PathLike) else folders
        catalogue = Catalogue([found for folder in several for found in load_translators(folder, **engine)])
        server = server_for(build_app(catalogue, access, chosen))
        with _stopping_on_sigterm(server):
            url = sockets.listen(socket)
            if ready:
                ready(url, list(catalogue.translators))
            server.run([socket])


def server_for(app: ASGIApp) -> uvicorn.Server:
    import uvicorn

    from lexbridge.server.protocol import Connection

    return uvicorn.Server(
        uvicorn.Config(
            app,
            http=Connection,
            ws="none",
            lifespan="off",
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            # uvicorn's lines quote query strings, and its tracebacks may quote a text.
            access_log=False,
            log_config=None,
            log_level="critical",
        )
    )


@contextmanager
def _stopping_on_sigterm(server: uvicorn.Server) -> Iterator[None]:
    """Covers the moment before uvicorn takes the signal, and its raising it again after an orderly stop."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
