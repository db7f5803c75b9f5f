"""Who may use the server: holders of a key, or with no key, anyone but a foreign web page."""

from __future__ import annotations

import hashlib
import hmac
import re
from collections.abc import Sequence

from lexbridge.errors import InputError
from lexbridge.options.server import KEY_VARIABLE, ServeOptions, listed
from lexbridge.server.replies import Refusal

# Names whose meaning no outside DNS server can change, as it does in a rebinding attack.
_FIXED_NAME = re.compile(r"|([\w-]+\.)*localhost\.?|[0-9]{1,3}(\.[0-9]{1,3}){3}|\[[0-9a-f:.]+\]")
_PORT = re.compile(r":[0-9]*$")
# Plug-ins that the user has installed. No web page can send these.
_PLUG_INS = (
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
    "vscode-webview://",
    "app://",
)


def _digest(key: str) -> bytes:
    """Equal in length for all keys, so that comparing tells nothing of a key's length."""
    return hashlib.sha256(key.encode(errors="backslashreplace")).digest()


class Access:
    def __init__(self, keys: Sequence[str], options: ServeOptions, loopback: bool = True) -> None:
        if not all(key.strip() for key in keys):
            raise InputError(
                f"the API key is empty; give a long random one, or unset an empty ${KEY_VARIABLE}"
            )
        self._digests = [_digest(key) for key in keys]
        self._origins = listed(options.allow_origins)
        self._hosts = listed(options.allow_hosts)
        self._any_host = not loopback and not self._hosts
        self.needs_key = bool(keys)

    def check_key(self, key: str | None) -> None:
        if not self.needs_key:
            return
        if not key:
            raise Refusal(403, "This server needs an API key; send it as api_key")
        given = _digest(key)
        if not sum(hmac.compare_digest(given, digest) for digest in self._digests):
            raise Refusal(403, "Invalid API key")

    def check_site(self, host: str, origin: str | None) -> None:
        """A page elsewhere can make a browser call this server, but cannot forge these headers."""
        if self.needs_key:
            return
        name = _PORT.sub("", host)
        if not (self._any_host or _FIXED_NAME.fullmatch(name) or name in self._hosts):
            raise Refusal(403, "This server does not answer to that name; start it with --allow-hosts")
        if origin is None or "*" in self._origins or origin in self._origins or origin.startswith(_PLUG_INS):
            return
        if origin not in (f"http://{host}", f"https://{host}"):
            raise Refusal(
                403, "Pages from other sites may not use this server; start it with --allow-origins"
            )
