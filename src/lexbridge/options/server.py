"""Options of `serve`. API keys are not among them, so that no config file or record ever holds one."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lexbridge.errors import InputError
from lexbridge.options.base import option
from lexbridge.options.translation import EngineOptions

KEY_VARIABLE = "LEXBRIDGE_API_KEY"


def listed(text: str | None) -> list[str]:
    return (text or "").lower().replace(",", " ").split()


@dataclass(frozen=True, kw_only=True)
class ServeOptions(EngineOptions):
    max_queue: int = option(256, "requests under way at once; one more gets 429", low=1, group="limits")
    max_bytes: int = option(1_000_000, "size of a request's body; more gets 413", low=1, group="limits")
    allow_origins: str | None = option(
        None,
        "web sites whose pages may call a server that has no key, such as https://example.org, with commas "
        "between; * for all",
        group="access",
    )
    allow_hosts: str | None = option(
        None,
        "names besides localhost by which a loopback server with no key is reached, with commas between",
        group="access",
    )
    without_key: bool = option(False, "serve an address other than loopback with no API key", group="access")
    port: int = option(5000, "port to listen on; 0 takes a free one", low=0, high=65535)
    host: str = option("127.0.0.1", "address to listen on; any but loopback needs an API key")

    def __post_init__(self) -> None:
        super().__post_init__()
        for origin in listed(self.allow_origins):
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/]+", origin):
                raise InputError(f"--allow-origins takes sites such as https://example.org, not {origin!r}")
        for name in listed(self.allow_hosts):
            if not re.fullmatch(r"[\w.-]+", name):
                raise InputError(f"--allow-hosts takes names such as example.org, with no port, not {name!r}")
