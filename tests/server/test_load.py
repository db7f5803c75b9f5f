import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from server.fakes import Shouter, serving

from lexbridge.server import batching, bodies, protocol, service
from lexbridge.server.batching import BATCH_CHARACTERS, Batcher, Lane
from lexbridge.server.pieces import LONGEST, cut, joined


@pytest.fixture
def one_batch(monkeypatch):
    """So that one slow request makes the others wait."""
    monkeypatch.setattr(batching, "BATCHES_AT_ONCE", 1)


def test_a_second_batch_runs_beside_a_slow_one():
    translator = Shouter()
    with ThreadPoolExecutor(1) as pool, serving(translator) as site:
        slow = pool.submit(site.translate, "wait")
        assert translator.entered.wait(60)
        assert site.translate("chat").body["translatedText"] == "CHAT" and not slow.done()
        translator.release.set()
        assert slow.result().body["translatedText"] == "WAIT"


def test_a_large_body_is_refused_before_it_arrives(site):
    for header, value, body in [
        ("Content-Length", "100001", b""),
        ("Transfer-Encoding", "chunked", b"%x\r\n%s\r\n" % (100_001, b"x" * 100_001)),
    ]:
        with site.connect() as connection:
            connection.putrequest("POST", "/translate")
            connection.putheader(header, value)
            connection.endheaders(body)
            answer = connection.getresponse()
            assert answer.status == 413 and "100,000 bytes" in json.load(answer)["error"]


def test_a_client_that_sends_it_all_the_same_gets_the_answer(site):
    assert site.ask("POST", "/translate", b"x" * 10_000_000, Connection="close").status == 413


def test_a_body_that_never_arrives(site, monkeypatch):
    monkeypatch.setattr(bodies, "SECONDS_TO_SEND", 0)
    assert site.ask("POST", "/translate", Content_Length="5").status == 408


@pytest.mark.parametrize("offer", [b"", b"Upgrade: h2c\r\n"])
def test_headers_that_never_arrive(site, monkeypatch, offer):
    monkeypatch.setattr(protocol, "SECONDS_FOR_HEADERS", 0.05)
    start = b"GET /health HTTP/1.1\r\n" + offer
    for sent in (b"", start, start + b"Host: localhost\r\n\r\n" + start):
        with site.connect() as connection, suppress(ConnectionResetError, BrokenPipeError):
            connection.send(sent)
            while connection.sock.recv(1000):
                pass


def test_headers_without_end(site):
    with pytest.raises(ConnectionError), site.connect() as connection:
        connection.send(b"GET /health HTTP/1.1\r\nPadding: ")
        for _ in range(50):
            connection.send(b"x" * 1_000_000)


def test_large_pages_let_a_small_one_through(monkeypatch):
    release, prose_of = threading.Event(), service._prose_of

    def held(pages):
        assert len(pages[0]) < 100 or release.wait(60)
        return prose_of(pages)

    monkeypatch.setattr(service, "_prose_of", held)
    count, page = 33, f"<!--{'x' * 60_000}-->"  # more than asyncio has threads
    with ThreadPoolExecutor(count) as pool, serving(Shouter()) as site:
        large = pool.map(lambda _: site.translate(page, format="html").status, range(count))
        site.until_under_way(count)
        assert site.translate("<p>chat", format="html").body == {"translatedText": "<p>CHAT"}
        release.set()
        assert set(large) == {200}


@pytest.mark.parametrize(("text", "kind"), [("secret boom", "ValueError"), ("secret panic", "RuntimeError")])
def test_waiting_requests_share_a_batch_and_a_full_queue_refuses(one_batch, caplog, text, kind):
    translator, texts = Shouter(), ["one", text, "two"]
    with ThreadPoolExecutor(4) as pool, serving(translator, max_queue=4) as site:
        first = pool.submit(site.translate, "wait")
        assert translator.entered.wait(60)
        answers = pool.map(site.translate, texts)
        site.until_under_way(4)
        refused = site.translate("more")
        assert (refused.status, refused.headers["retry-after"]) == (429, "1")
        translator.release.set()
        one, failed, two = answers
        assert [answer.body["translatedText"] for answer in (first.result(), one, two)] == [
            "WAIT",
            "ONE",
            "TWO",
        ]
        assert sorted(translator.batches[2]) == sorted(texts)
        assert failed.status == 500 and site.translate("more").status == 200
    assert kind in caplog.text and "secret" not in caplog.text + failed.body["error"]


@pytest.mark.parametrize("join", [list, "\n".join, " ".join])
@pytest.mark.parametrize("alternatives", [0, 1])
def test_a_huge_request_lets_a_small_one_through(one_batch, join, alternatives):
    translator, lines = Shouter(), ["wait here.", *(f"ligne {number} du texte." for number in range(3000))]
    with ThreadPoolExecutor(2) as pool, serving(translator) as site:
        huge = pool.submit(site.translate, join(lines), alternatives=alternatives)
        assert translator.entered.wait(60)
        small = pool.submit(site.translate, "petit")
        site.until_under_way(2)
        translator.release.set()
        assert small.result().body["translatedText"] == "PETIT"
        assert huge.result().body["translatedText"] == join([line.upper() for line in lines])
    assert "petit" in translator.batches[2] and len(translator.batches) > 5
    assert max(sum(map(len, batch)) for batch in translator.batches) <= BATCH_CHARACTERS + LONGEST


def test_work_stops_when_its_client_leaves(one_batch):
    translator = Shouter()
    with serving(translator) as site:
        with site.connect() as connection:
            fields = {"q": ["wait"] * 5000, "source": "fr", "target": "en"}
            connection.request("POST", "/translate", json.dumps(fields))
            assert translator.entered.wait(60)
        site.until_under_way(0)
        translator.release.set()
        assert site.translate("chat").status == 200
    assert translator.batches[2:] == [["chat"]]


def test_each_of_many_requests_gets_its_own_answer():
    batcher, lanes = Batcher(), [Lane(Shouter(), 1), Lane(Shouter(), 2), Lane(Shouter("en", "fr"), 1)]

    async def client(number):
        for turn in range(10):
            texts = [f"t{number}.{turn}.{place}" * 20 for place in range(number)]
            found = await batcher.translate(lanes[turn % 3], texts)
            assert [ranked[0] for ranked in found] == [text.upper() for text in texts]

    async def clients():
        await asyncio.gather(*map(client, range(30)))

    asyncio.run(clients())


def test_chinese_is_cut_after_its_quotes_and_its_translation_gets_spaces():
    pieces, gaps = cut("他来了。「好。」" * 700)
    assert pieces[1].startswith("「")
    assert joined([["He came.", "他来了。"], ["Good.", "好。"]], gaps) == ["He came. Good.", "他来了。好。"]


@given(
    st.lists(
        st.sampled_from(["mot " * 400, "é" * 3000, "Fini. ", "\n\n", '<a b="Fini. c d">' * 90]), max_size=12
    )
)
def test_cutting_loses_nothing_and_splits_no_tag(parts):
    pieces, gaps = cut("".join(parts))
    assert "".join(piece + gap for piece, gap in zip(pieces, gaps, strict=True)) == "".join(parts)
    assert all(len(piece) < LONGEST + 20 and piece.count("<") == piece.count(">") for piece in pieces)
    assert not "".join(gaps).strip()
