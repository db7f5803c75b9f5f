import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.dictionary import FORMATS, Dictionary, Entry, format_of, write_entries
from lexbridge.errors import InputError

ENTRIES = [Entry("summer", "été", 0.5, 1.0, True), Entry("=1+1", 'a, "b"', -0.25, 0.125, False)]


def written(entries, format):
    stream = io.BytesIO()
    write_entries(entries, stream, format)
    return stream.getvalue().decode()


def test_tsv():
    rows = 'summer\tété\t0.5000\t1.0000\tgiven\n=1+1\ta, "b"\t-0.2500\t0.1250\tinduced\n'
    assert written(ENTRIES, "tsv") == rows
    assert written([Entry("a\tb", "c\r\n", 0, 0, False)], "tsv") == "a␉b\tc␍␊\t0.0000\t0.0000\tinduced\n"


def test_csv():
    rows = 'summer,été,0.5000,1.0000,given\r\n\'=1+1,"a, ""b""",-0.2500,0.1250,induced\r\n'
    assert written(ENTRIES, "csv") == "\ufeffword,translation,score,confidence,origin\r\n" + rows


def test_jsonl():
    entries = [*ENTRIES, Entry("a", "b", float("nan"), 0, False)]
    rows = [json.loads(line) for line in written(entries, "jsonl").splitlines()]
    assert rows == [*(entry._asdict() for entry in ENTRIES), entries[2]._asdict() | {"score": None}]


def test_muse_leaves_out_what_it_cannot_hold(caplog):
    stream = io.BytesIO()
    assert write_entries([*ENTRIES, Entry("a\xa0b", "c", 0, 0, False)], stream, "muse") == 1
    assert stream.getvalue().decode() == "summer été\n"
    assert "Left out 2 entries" in caplog.text


def test_entries_are_streamed():
    stream = io.BytesIO()

    def entries():
        yield from [ENTRIES[0]] * 25_000
        assert stream.tell() > 0

    assert write_entries(entries(), stream, "muse") == 25_000


def test_unknown_format():
    with pytest.raises(InputError, match="choose from tsv, csv, jsonl, muse"):
        written(ENTRIES, "xml")


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.CSV", "csv"), ("a.jsonl.gz", "jsonl"), ("a.muse", "muse"), ("a.txt", "tsv"), ("-", "tsv")],
)
def test_format_of(name, format):
    assert format_of(name) == format


PIECES = [*"aé中,;\"'#=-+@\\{ \t\n\r\xa0\x85\u2028", "nan", "1,000", "source", "en", "fr"]
WORDS = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(lambda w: w == w.strip(" "))
)


@pytest.mark.parametrize("format", FORMATS)
@given(pairs=st.lists(st.tuples(WORDS, WORDS), max_size=6))
def test_round_trip(tmp_path_factory, format, pairs):
    pairs = [("cat", "chat"), *pairs, ("summer", "été")]
    path = tmp_path_factory.getbasetemp() / f"round-trip.{format}"
    with path.open("wb") as stream:
        write_entries((Entry(*pair, -0.5, 0.5, False) for pair in pairs), stream, format_of(path))
    if format == "muse":
        pairs = [pair for pair in pairs if not any(map(str.isspace, "".join(pair)))]
    assert Dictionary.load(path).pairs == list(dict.fromkeys(pairs))


@pytest.mark.parametrize("format", FORMATS)
def test_induced_rows_are_counted(file, format):
    entries = [ENTRIES[0], Entry("cat", "chat", 0.5, 0.5, False), Entry("induit", "induced", 1, 1, True)]
    loaded = Dictionary.load(file(written(entries, format)))
    assert loaded.induced == loaded.swapped().induced == (0 if format == "muse" else 1)
    assert Dictionary.coerce(iter(entries)).induced == 1


@pytest.mark.parametrize(
    ("name", "chosen"), [("a.json", None), ("a.XLSX", None), ("a.xml.gz", None), ("a.tsv.zst", "tsv")]
)
def test_names_of_other_formats_are_refused(name, chosen):
    with pytest.raises(InputError, match="are not written"):
        format_of(name, chosen)
    assert (format_of("a.json", "jsonl"), format_of("words.en-fr")) == ("jsonl", "tsv")
