import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from server.fakes import Shouter, serving

from lexbridge.server import bodies
from lexbridge.server.batching import BATCH_CHARACTERS, Batcher, Lane
from lexbridge.server.pieces import LONGEST, cut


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


def test_waiting_requests_share_a_batch_and_a_full_queue_refuses(caplog):
    translator, texts = Shouter(), ["one", "secret boom", "two"]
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
        assert sorted(translator.batches[2]) == texts
        assert failed.status == 500 and site.translate("more").status == 200
    assert "ValueError" in caplog.text and "secret" not in caplog.text + failed.body["error"]


@pytest.mark.parametrize("join", [list, "\n".join, " ".join])
@pytest.mark.parametrize("alternatives", [0, 1])
def test_a_huge_request_lets_a_small_one_through(join, alternatives):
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


def test_work_stops_when_its_client_leaves():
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
