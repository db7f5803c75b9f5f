import pytest

from lexbridge.documents import format_of, translate_document
from lexbridge.text.placeholders import find_placeholders


class Fake:
    """A translator that keeps the real one's promises, and changes the words between the placeholders."""

    def __init__(self, change):
        self.change, self.calls = change, []

    def __call__(self, texts):
        self.calls.append(texts)
        return ["\n".join(map(self._line, text.split("\n"))) for text in texts]

    def _line(self, line):
        edges = [0, *(edge for span in find_placeholders(line) for edge in span[:2]), len(line), len(line)]
        parts = []
        for start, end, following in zip(edges[::2], edges[1::2], edges[2::2], strict=False):
            run = line[start:end]
            parts += [run.replace(run.strip(), self.change(run.strip())) if run.strip() else run]
            parts += [line[end:following]]
        return "".join(parts)


@pytest.fixture
def fake():
    return Fake


@pytest.fixture
def upper():
    return Fake(str.upper)


@pytest.fixture(
    params=[
        str.upper,
        lambda words: " ".join(reversed(words.split())),
        lambda words: f'é <b & "l\'a" \\n ]]> 5% de }} {{ {words} %',
    ],
    ids=["upper", "reversing", "unruly"],
)
def translator(request):
    return Fake(request.param)


@pytest.fixture
def run(tmp_path):
    """Translate `content` as a file called `name`, from English to French unless told otherwise."""

    def translate_file(name, content, translate, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        options = {"source_lang": "en", "target_lang": "fr", **options}
        return translate_document(path, format_of(path), translate, **options)

    return translate_file
