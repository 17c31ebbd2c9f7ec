"""A neural model that release 0.1 saved. Every later release must open it: never remake it."""

from pathlib import Path

import pytest

from tagloom import Span, Tagger, TagloomError
from tests.tiny import save_encoder

STORED = Path(__file__).parent / "stored/neural-v1"


def test_a_version_1_model_opens_with_a_copy_of_its_encoder():
    tagger = Tagger.load(STORED / "model", encoder=STORED / "encoder")
    assert tagger.tag_many(["we saw pump tripped again", "", "the fan today"]) == [
        [Span(7, 19, "Trouble")],
        [],
        [Span(4, 7, "Part")],
    ]


def test_another_encoder_is_refused(tmp_path):
    with pytest.raises(TagloomError, match="not the encoder"):
        Tagger.load(STORED / "model", encoder=save_encoder(tmp_path, seed=1))
