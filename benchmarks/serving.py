"""The server's latency, rate and endurance, seen by clients on the same machine."""

import asyncio
import itertools
import json
import re
import statistics
import subprocess
import time
from collections import Counter
from contextlib import aclosing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks.measuring import LEXBRIDGE
from lexbridge.options.server import KEY_VARIABLE, ServeOptions

CLIENTS, SHORT_WORDS, FIRST_NUMBER = 32, 10, 7_000_000
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![0-9])[7-9][0-9]{6}(?![0-9])")


def post(body, kind=b"application/json"):
    head = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
    return head % (kind, len(body)) + body


def bad_requests():
    large = b"x" * (ServeOptions.max_bytes + 1)
    chunked = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    bodies = [b'{"q": ', b"[]", b'{"q": 1}', b'{"q": "\\ud800"}', b'{"q": "\xff"}', b"[" * 9999, large]
    return [
        *map(post, bodies),
        post(b'{"q": "a", "source": "none", "target": "none"}'),
        post(b"--b\r\nno form", b"multipart/form-data; boundary=b"),
        chunked + b"%x\r\n%s\r\n0\r\n\r\n" % (len(large), large),
        b"not HTTP\r\n\r\n",
    ]


class Client:
    """One kept-alive connection. A full HTTP client would take a large share of the cores being measured."""

    def __init__(self, port):
        self._port, self._streams = port, None

    async def ask(self, request):
        self._streams = reader, writer = self._streams or await asyncio.open_connection(
            "127.0.0.1", self._port
        )
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head)
        body = await reader.readexactly(int(length[1])) if length else b""
        if b"connection: close" in head.lower():
            await self.aclose()
        return int(head[9:12]), body

    async def aclose(self):
        if self._streams:
            self._streams[1].transport.abort()
            self._streams = None


async def latency(port, request):
    times = []
    async with aclosing(Client(port)) as client:
        for _ in range(200):
            began = time.perf_counter()
            status, body = await client.ask(request)
            times.append(time.perf_counter() - began)
            assert status == 200, body
    return 1000 * statistics.median(times)


async def rate(port, requests):
    waiting = iter(requests)

    async def work():
        async with aclosing(Client(port)) as client:
            for request in waiting:
                status, body = await client.ask(request)
                assert status == 200, body

    began = time.perf_counter()
    await asyncio.gather(*(work() for _ in range(CLIENTS)))
    return len(requests) / (time.perf_counter() - began)


async def soak(port, server, request_for, sentences, seconds):
    statuses, faults = Counter(), Counter(wrong_request=0, number_lost=0, bad_accepted=0, dropped=0)
    numbers, bad = itertools.count(FIRST_NUMBER), itertools.cycle(bad_requests())
    usable = itertools.cycle(sentence for sentence in sentences if not _NUMBER.search(sentence))
    end = time.perf_counter() + seconds

    async def once(client, number):
        spoilt = number % 20 == 0
        status, body = await client.ask(next(bad) if spoilt else request_for(f"{number} {next(usable)}"))
        statuses[status] += 1
        if status == 200 and spoilt:
            faults["bad_accepted"] += 1
        elif status == 200:
            found = set(_NUMBER.findall(json.loads(body)["translatedText"]))
            faults["wrong_request"] += bool(found - {str(number)})
            faults["number_lost"] += not found

    async def work():
        async with aclosing(Client(port)) as client:
            while time.perf_counter() < end:
                try:
                    await once(client, next(numbers))
                except (ConnectionError, asyncio.IncompleteReadError):
                    faults["dropped"] += 1
                    await client.aclose()

    def megabytes():
        return psutil.Process(server.pid).memory_info().rss / 1e6

    start, working = megabytes(), asyncio.gather(*(work() for _ in range(2 * CLIENTS)))
    await asyncio.sleep(seconds / 2)
    middle = megabytes()
    await working
    return {
        "statuses": statuses,
        "server_errors": sum(count for status, count in statuses.items() if status >= 500),
        **faults,
        "rss_mb": [start, middle, megabytes()],
    }


@contextmanager
def running(folder, *options):
    command = ["env", "-u", KEY_VARIABLE, LEXBRIDGE, "serve", folder, "--port", "0", "--json", "-q", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield server, json.loads(server.stdout.readline())
        finally:
            server.terminate()


def measure_server(folder, sentences_file, soak_seconds, *options):
    """The rate is of one pass over the file, a line to a request. `options` go to `lexbridge serve`."""
    sentences = [line for line in Path(sentences_file).read_text("utf-8-sig").split("\n") if line.strip()]
    with running(folder, *options) as (server, facts):
        port, (source, target) = urlsplit(facts["url"]).port, facts["directions"][0]

        def request_for(text):
            return post(json.dumps({"q": text, "source": source, "target": target}).encode())

        short = min(sentences, key=lambda sentence: abs(len(sentence.split()) - SHORT_WORDS))
        return {
            "median_ms": asyncio.run(latency(port, request_for(short))),
            "sentences_per_second": asyncio.run(rate(port, [*map(request_for, sentences)])),
            **asyncio.run(soak(port, server, request_for, sentences, float(soak_seconds))),
        }
