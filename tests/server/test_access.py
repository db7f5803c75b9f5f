from urllib.error import HTTPError

import pytest
from libretranslatepy import LibreTranslateAPI
from server.fakes import Shouter, serving

from lexbridge.options.server import ServeOptions
from lexbridge.server.access import Access


def test_keys():
    with serving(Shouter(), keys=["one", "clé"]) as site:
        assert LibreTranslateAPI(site.url, "clé").translate("chat", "fr", "en") == "CHAT"
        for key in (None, "on", "one "):
            with pytest.raises(HTTPError, match="403"):
                LibreTranslateAPI(site.url, key).detect("chat")
        assert site.translate("chat", headers={"Authorization": "Bearer one"}).status == 200
        assert site.post("/lookup", q="chat", source="fr", target="en", api_key=["one"]).status == 403
        assert site.ask("GET", "/health").status == 200
        elsewhere = {"Host": "mt.example", "Origin": "https://site.example"}
        answer = site.translate("chat", api_key="one", headers=elsewhere)
        assert (answer.status, answer.headers["access-control-allow-origin"]) == (200, "https://site.example")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:5000", "Origin": "http://localhost:5000"}, 200),
        ({"Host": "[::1]:5000"}, 200),
        ({"Origin": "moz-extension://abc"}, 200),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:5000", "Origin": "http://localhost:8000"}, 403),
        ({"Host": "site.example:5000", "Origin": "http://site.example:5000"}, 403),
        ({"Host": "127.0.0.1.site.example"}, 403),
    ],
)
def test_without_a_key_foreign_pages_are_refused(site, headers, status):
    answer = site.translate("chat", headers=headers)
    assert answer.status == status
    assert status == 200 or "access-control-allow-origin" not in answer.headers


def test_sites_and_names_can_be_allowed():
    with serving(
        Shouter(), allow_origins="https://a.example, https://b.example", allow_hosts="MT.example"
    ) as site:
        preflight = site.ask("OPTIONS", "/translate", Origin="https://b.example")
        assert (preflight.status, preflight.headers["access-control-allow-origin"]) == (
            204,
            "https://b.example",
        )
        assert site.ask("OPTIONS", "/translate", Origin="https://c.example").status == 403
        assert (
            site.translate("chat", headers={"Host": "mt.example", "Origin": "https://mt.example"}).status
            == 200
        )


def test_a_server_that_is_open_on_purpose_answers_to_any_name():
    Access([], ServeOptions(), loopback=False).check_site("mt.example", None)
