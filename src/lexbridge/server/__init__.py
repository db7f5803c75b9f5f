"""LibreTranslate's HTTP API and a web page, over result folders."""

from lexbridge.server.running import serve

__all__ = ["serve"]
