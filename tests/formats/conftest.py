import json

import pytest

from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus


@pytest.fixture
def read(tmp_path):
    """Read a corpus from text, bytes, or records to be saved as JSON Lines."""

    def read(content, name="corpus.txt", **options):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path, ReadOptions(**options))

    return read


@pytest.fixture(scope="session")
def phrases():
    """Each document's spans as (text, label); None where it is not labelled."""

    def phrases(corpus):
        return [
            None if d.spans is None else [(d.text[s.start : s.end], s.label) for s in d.spans]
            for d in corpus.documents
        ]

    return phrases
