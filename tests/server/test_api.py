import json
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.error import HTTPError

import pytest
from hypothesis import given
from hypothesis import strategies as st
from libretranslatepy import LibreTranslateAPI
from server.fakes import Shouter, serving

from lexbridge.server.catalogue import Catalogue
from lexbridge.server.replies import Refusal

FORM = "application/x-www-form-urlencoded"


def test_libretranslates_own_client(site):
    client = LibreTranslateAPI(site.url)
    assert client.translate("où est le chat ?\n\n+&=", "fr", "en") == "OÙ EST LE CHAT ?\n\n+&="
    assert client.detect("The dog is in the house")[0]["language"] == "en"
    assert [(one["code"], one["name"], one["targets"]) for one in client.languages()] == [
        ("fr", "French", ["en"]),
        ("en", "English", ["fr"]),
        ("ar", "Arabic", ["en"]),
    ]
    with pytest.raises(HTTPError, match="400"):
        client.translate("chat", "fr", "es")


@pytest.mark.skipif(not shutil.which("curl"), reason="no curl")
def test_the_curl_line_of_the_docs(site):
    page = Path(__file__).parents[2] / "docs" / "server.md"
    line = next(line for line in page.read_text("utf-8").split("\n") if line.startswith("curl "))
    job = [*shlex.split(line.replace("localhost:5000", site.url)), "--noproxy", "*"]
    assert json.loads(subprocess.check_output(job)) == {"translatedText": "BONJOUR."}


def test_lists_alternatives_and_detection_have_the_shape_of_q(site):
    assert site.translate("le chat").body == {"translatedText": "LE CHAT"}
    one = site.translate("le chat", source="auto", alternatives=1).body
    assert (one["alternatives"], one["detectedLanguage"]["language"]) == (["Le Chat"], "fr")
    several = site.translate(["le chat", "", "7"], source="auto", alternatives=5).body
    assert several["translatedText"] == ["LE CHAT", "", "7"]
    assert several["alternatives"] == [["Le Chat", "le chat"], [], []]
    assert several["detectedLanguage"] == [one["detectedLanguage"]] * 3


def test_every_way_to_send_the_fields(site):
    fields = {"q": "été\r\na\u2028b", "source": "FR", "target": "en-US", "alternatives": "0", "format": ""}
    parts = "".join(
        f'--b\r\nContent-Disposition: form-data; name="{k}"\r\n\r\n{fields[k]}\r\n' for k in fields
    )
    as_json = json.dumps({**fields, "q": "été\na\u2028b", "api_key": None, "unknown": 1})
    encoded = "q=%C3%A9t%C3%A9%0D%0Aa%E2%80%A8b&source=fr&target=en"
    for path, body, kind in [
        ("/translate", parts + "--b--\r\n", "multipart/form-data; boundary=b"),
        ("//translate/", encoded, FORM),
        (f"/translate?{encoded}", "", "application/json"),
        ("/translate", as_json, FORM),
        ("/translate", "\ufeff" + as_json, "application/json; charset=utf-8"),
    ]:
        assert site.ask("POST", path, body.encode(), Content_Type=kind).body == {
            "translatedText": "ÉTÉ\nA\u2028B"
        }
    assert site.ask("POST", "/translate", "q=a&q=b&source=fr&target=en").body["translatedText"] == ["A", "B"]


def test_an_offer_of_http2_is_declined_and_the_body_kept(site):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AA"}
    with site.connect() as connection:
        for headers in ({}, offer, offer, {}):
            connection.request("POST", "/translate", "q=chat&source=fr&target=en", headers)
            assert json.load(connection.getresponse()) == {"translatedText": "CHAT"}


def test_a_length_of_many_digits(site):
    assert site.ask("POST", "/detect", "q=a", Content_Length="0" * 5000 + "3").status == 200


def test_a_form_that_is_cut_short_or_too_long(site):
    part, path = '--b\r\nContent-Disposition: form-data; name="q"\r\n\r\nchat\r\n', "/detect"
    for body, status in [(part + "--b--", 200), (part * 2, 400), (part * 1001 + "--b--", 400)]:
        assert site.ask("POST", path, body, Content_Type="multipart/form-data; boundary=b").status == status


def test_html_keeps_its_markup(site):
    pages = ['<p class="a">le chat</p><script>b</script>', "<br>", "<li>un &amp; deux</li>"]
    assert site.translate(pages, format="html", alternatives=2).body == {
        "translatedText": ['<p class="a">LE CHAT</p><script>b</script>', "<br>", "<li>UN &amp; DEUX</li>"],
        "alternatives": [[], [], []],
    }


def test_a_pages_language_is_that_of_its_prose(site):
    page = f"<script>{'in the house ' * 50}</script><p>le chat</p>"
    assert (
        site.translate(page, source="AUTO", format="html").body["translatedText"].endswith("<p>LE CHAT</p>")
    )


def test_a_detected_language_that_does_not_reach_the_target_is_refused(site):
    answer = site.translate("مرحبا بالعالم", source="auto", target="fr")
    assert answer.status == 400 and "in ar, which is not translated into fr" in answer.body["error"]
    assert site.translate("12", source="auto", target="fr").body["detectedLanguage"]["language"] == "en"


def test_a_text_in_the_target_language_is_left_alone(site):
    assert site.translate("the cat", source="auto").body["translatedText"] == "the cat"
    assert site.translate("le chat", target="fr").body["translatedText"] == "le chat"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Les châteaux", "fr"),
        ("THINK", "en"),
        ("العالم", "ar"),
        ("<the of and>chien", "fr"),
        ("chien https://the.house/of/the/world `thinking`", "fr"),
        (["", "dog"], "en"),
    ],
)
def test_detection(site, text, language):
    best = site.post("/detect", q=text).body[0]
    assert best["language"] == language and 50 < best["confidence"] <= 100


def test_no_words_give_no_confidence(site):
    assert site.post("/detect", q="12 😀").body == [{"language": "fr", "confidence": 0}]


def test_lookup(site):
    def look_up(word, **fields):
        return site.post("/lookup", q=word, source="fr", target="en", **fields).body["translations"]

    assert look_up(" chat ", k=1) == [
        {"translation": "cat", "score": 0.8, "confidence": 0.91, "given": False}
    ]
    assert look_up("chat")[1]["confidence"] is None
    assert look_up("xyz") == []


def test_a_failed_model_says_so(site):
    assert "failed" in site.translate("قطة", source="ar").body["warning"]
    assert "failed" in site.post("/lookup", q="قطة", source="auto", target="en").body["warning"]
    assert "failed" in site.ask("GET", "/languages").body[2]["warnings"]["en"]


def test_the_first_folder_wins_a_direction_and_codes_are_matched_loosely(caplog):
    first = Shouter("fr_CA", "en")
    catalogue = Catalogue([first, Shouter("fr_CA", "en"), Shouter("en", "fr_FR")])
    assert catalogue.translators["fr_CA", "en"] is first and "named first" in caplog.text
    assert catalogue.direction("fr", "EN-gb") == ("fr_CA", "en")
    assert catalogue.direction("en", "fr") == catalogue.direction("EN", "fr-fr") == ("en", "fr_FR")
    assert catalogue.sources_for("fr") == (["en"], ["fr_CA", "fr_FR"])
    for source, target in [("en", "fr-BE"), ("en", "fr-CA")]:
        with pytest.raises(Refusal):
            catalogue.direction(source, target)
    assert catalogue.languages()[0]["name"] == "French (CA)"


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"q": ""}, "missing q"),
        ({"q": []}, "missing q"),
        ({"q": ["a", 1]}, "q:"),
        ({"q": "\ud800"}, "Invalid JSON"),
        ({"source": None}, "missing source"),
        ({"target": "es"}, "es is not supported"),
        ({"target": "ar"}, "fr is not translated into ar"),
        ({"source": "auto", "target": "ar"}, "Nothing is translated into ar"),
        ({"format": "pdf"}, "format:"),
        ({"alternatives": "many"}, "alternatives:"),
        ({"alternatives": float("inf")}, "alternatives:"),
        ({"alternatives": 11}, "10"),
    ],
)
def test_bad_fields(site, fields, said):
    answer = site.translate(**{"q": "chat", **fields})
    assert answer.status == 400 and list(answer.body) == ["error"] and said in answer.body["error"]


@pytest.mark.parametrize("kind", ["application/json", FORM, "multipart/form-data; boundary=b", "multipart/x"])
def test_bad_bodies(site, kind):
    bodies = [b"", b"[]", b"null", b'{"q":', b"[" * 9999, b'{"q":' + b"9" * 9999 + b"}", b"q=%ff", b"\xff\0"]
    for body in [*bodies, b"a&" * 9999, b"--b\r\n\r\n\r\n--b--", b"--b\r\nbad header\r\n\r\n"]:
        answer = site.ask("POST", "/translate", body, Content_Type=kind)
        assert answer.status == 400 and list(answer.body) == ["error"], body


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(["q", "source", "format", "alternatives", "k", "api_key"]), _VALUES))
def test_no_json_gives_a_server_error(site, fields):
    for path in ("/translate", "/detect", "/lookup"):
        assert site.post(path, **{"q": "a", "source": "auto", "target": "en", **fields}).status in (200, 400)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/nothing", 404), ("GET", "/translate", 405), ("PUT", "/", 405), ("POST", "/suggest", 403)],
)
def test_other_errors_have_the_same_shape(site, method, path, status):
    answer = site.ask(method, path)
    assert answer.status == status and list(answer.body) == ["error"]


def test_settings_health_and_docs(site):
    assert site.ask("GET", "/health").body["status"] == "ok"
    settings = site.ask("GET", "/frontend/settings").body
    assert settings["language"]["target"] == {"code": "en", "name": "English"} and not settings["keyRequired"]
    paths = site.ask("GET", "/openapi.json").body["paths"]
    assert (
        "alternatives" in paths["/translate"]["post"]["requestBody"]["content"][FORM]["schema"]["properties"]
    )
    docs = site.ask("GET", "/docs").body
    assert all(path in docs for path in paths) and "<code>auto</code>" in docs and "://" not in docs


def test_the_models_are_warm_before_the_first_request():
    translator = Shouter()
    with serving(translator):
        assert len(translator.batches) == 1
