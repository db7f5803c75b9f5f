"""A web server on loopback that serves bytes from memory."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, unquote(self.path.partition("?")[0])
        body, status = server.files.get(path, 404), 200
        server.tokens.append(self.headers["Authorization"])
        if isinstance(body, int):
            return self.send_error(body)
        if isinstance(body, str):
            self.send_response(302)
            self.send_header("Location", body)
            return self.end_headers()
        if server.ranges and (span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or "")):
            body, status = body[int(span[1]) : int(span[2]) + 1], 206
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        server.sent += len(body)
        with suppress(ConnectionError):
            self.wfile.write(body[: server.drop_after])

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(files, ranges=False, drop_after=None):
    """`files` maps a path to its bytes, an error status, or a path to redirect to."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.ranges, server.drop_after = files, ranges, drop_after
        server.url, server.sent, server.tokens = f"http://127.0.0.1:{server.server_port}", 0, []
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
