"""A translator that shouts, and a real server around it."""

import http.client
import json
import threading
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

from lexbridge.dictionary import Entry
from lexbridge.options.server import ServeOptions
from lexbridge.server import sockets
from lexbridge.server.access import Access
from lexbridge.server.app import build_app
from lexbridge.server.catalogue import Catalogue
from lexbridge.server.running import server_for

WORDS = {
    "fr": "de la le et les est un une je chat chien maison bonjour monde dans nous heureux château",
    "en": "the of and to is in it that cat dog house hello world with nothing thinking weather",
    "ar": "في من على مرحبا بالعالم قطة",
}


class Panic(BaseException):
    pass


class Shouter:
    """A text with `wait` stays in the model until `release` is set, and `boom` or `panic` fails."""

    def __init__(self, source="fr", target="en", verdict=None):
        self.source_lang, self.target_lang, self.verdict = source, target, verdict
        self.frequent_words, self.frequent_target_words = (
            WORDS[code[:2]].split() for code in (source, target)
        )
        self.batches, self.entered, self.release = [], threading.Event(), threading.Event()

    def translate(self, texts):
        self.batches.append(texts)
        if any("wait" in text for text in texts):
            self.entered.set()
            assert self.release.wait(60)
        if any("boom" in text for text in texts):
            raise ValueError(f"cannot take {texts}")
        if any("panic" in text for text in texts):
            raise Panic(texts)
        return [text.upper() for text in texts]

    def alternatives(self, texts, n):
        forms = [[text, text.title(), text.lower()] for text in self.translate(texts)]
        return [[SimpleNamespace(text=form, score=0.0) for form in ranked[:n]] for ranked in forms]

    def lookup(self, word, k):
        entries = [Entry(word, "cat", 0.8, 0.91, False), Entry(word, "<b>kitty</b>", 0.5, None, True)]
        return entries[:k] if word == "chat" else []


def until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("it never happened")


class Site:
    def __init__(self, url):
        self.url = url

    def connect(self):
        return closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=60))

    def ask(self, method, path, body=None, **headers):
        with self.connect() as connection:
            connection.request(method, path, body, {key.replace("_", "-"): headers[key] for key in headers})
            answer = connection.getresponse()
            data = answer.read()
        is_json = answer.headers["content-type"] == "application/json"
        return SimpleNamespace(
            status=answer.status, headers=answer.headers, body=json.loads(data) if is_json else data.decode()
        )

    def post(self, path, headers=None, **fields):
        return self.ask("POST", path, json.dumps(fields), Content_Type="application/json", **(headers or {}))

    def translate(self, q, **fields):
        return self.post("/translate", **{"q": q, "source": "fr", "target": "en", **fields})

    def until_under_way(self, count):
        until(lambda: self.ask("GET", "/health").body["requests"] == count)


@contextmanager
def serving(*translators, keys=(), **options):
    chosen = ServeOptions(**options)
    server = server_for(build_app(Catalogue(translators), Access(keys, chosen), chosen))
    with sockets.bound(sockets.resolve("127.0.0.1", 0)) as socket:
        site, thread = Site(sockets.listen(socket)), threading.Thread(target=server.run, args=([socket],))
        thread.start()
        try:
            yield site
        finally:
            for translator in translators:
                translator.release.set()
            server.should_exit = True
            thread.join()
