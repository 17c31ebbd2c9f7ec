"""Japanese CRFs that earlier releases saved, with the spans that they gave. Never remake one."""

from pathlib import Path

import pytest

from tagloom import Tagger
from tagloom.core.files import read_json


@pytest.mark.parametrize("name", ["crf-v1-ja", "crf-v2-ja"])
def test_a_stored_crf_gives_the_spans_and_scores_that_its_release_gave(name):
    folder = Path(__file__).parents[2] / "tagging/stored" / name
    expected = read_json(folder / "spans.json")
    found = Tagger.load(folder / "model").tag_many(expected)
    rows = [[[span.start, span.end, span.label, span.score] for span in each] for each in found]
    assert rows == list(expected.values())
