"""Models that earlier releases saved. Every later release must open them: never remake one.

A folder is named by the model's kind and that kind's format version. Beside each model but the
first two are the spans that its own release gave.
"""

from pathlib import Path

import pytest

from tagloom import Span, Tagger, TagloomError
from tagloom.core.files import read_json
from tests.tiny import save_encoder

STORED = Path(__file__).parent / "stored/neural-v1"
WITH_SPANS = sorted(path.parent.name for path in STORED.parent.glob("*/spans.json"))


def test_a_version_1_model_opens_with_a_copy_of_its_encoder():
    tagger = Tagger.load(STORED / "model", encoder=STORED / "encoder")
    assert tagger.tag_many(["we saw pump tripped again", "", "the fan today"]) == [
        [Span(7, 19, "Trouble")],
        [],
        [Span(4, 7, "Part")],
    ]


@pytest.mark.parametrize("name", WITH_SPANS)
def test_a_stored_model_gives_the_spans_and_scores_that_its_release_gave(name):
    folder = STORED.with_name(name)
    expected = read_json(folder / "spans.json")
    # `v1-unspaced` has an encoder of its own, whose words its release cut without their spaces.
    encoder = (folder if (folder / "encoder").is_dir() else STORED) / "encoder"
    packed = (folder / "model/encoders").is_dir()
    found = Tagger.load(folder / "model", encoder=None if packed else encoder).tag_many(expected)
    for spans, stored in zip(found, expected.values(), strict=True):
        assert spans == [Span(*each) for each in stored]
        # Another CPU may round the last place the other way.
        assert [span.score for span in spans] == pytest.approx([s[3] for s in stored], abs=2e-3)


def test_another_encoder_is_refused(tmp_path):
    with pytest.raises(TagloomError, match="not the encoder"):
        Tagger.load(STORED / "model", encoder=save_encoder(tmp_path, seed=1))


def test_a_stored_model_gives_the_relations_and_attributes_that_its_release_gave():
    folder = STORED.with_name("details-v1")
    tagger = Tagger.load(folder / "model", encoder=STORED / "encoder")
    for text, stored in read_json(folder / "details.json").items():
        found = tagger.tag_document(text)
        assert [span.attributes for span in found.spans] == stored["attributes"]
        links = [[e.head.start, e.tail.start, e.label, e.score] for e in found.relations]
        assert links == [[*each[:3], pytest.approx(each[3], abs=2e-3)] for each in stored["links"]]
