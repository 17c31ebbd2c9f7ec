import numpy as np
import pytest

from tagloom.core.errors import TagloomError
from tagloom.encoders.settings import MULTILINGUAL_ENCODER, EncoderSettings
from tagloom.models.probe.choice import best_encoder, probe_scores
from tagloom.models.probe.linear import probe_f1
from tagloom.text.document import Span
from tests.tiny import reports


def test_vectors_that_show_the_spans_score_and_noise_does_not():
    random = np.random.default_rng(0)
    places = random.integers(6, size=60)
    gold = [[Span(int(at), int(at) + 1, "Part")] for at in places]
    # Wide enough to memorise, were a sentence scored by a tagger that had seen it.
    noise = random.normal(size=(60, 6, 500)).astype(np.float32)
    telling = noise + 2 * np.eye(6, dtype=np.float32)[places][:, :, None]
    folds = np.arange(60) % 3
    assert probe_f1(list(telling), gold, folds) == 1
    assert probe_f1(list(noise), gold, folds) < 0.3


def test_the_first_listed_wins_unless_another_clearly_leads():
    assert best_encoder({"first": 0.700, "second": 0.705}) == "first"
    assert best_encoder({"first": 0.700, "second": 0.705, "third": 0.72}) == "third"


def test_an_encoder_that_cannot_be_had_is_passed_over_with_a_notice(tiny_encoder, tmp_path, caplog):
    absent = str(tmp_path / "absent")
    scores = probe_scores([absent, tiny_encoder], reports(40, 1), tmp_path / "cache")
    assert list(scores) == [tiny_encoder]
    assert scores[tiny_encoder] > 0.3
    assert f"{absent} was not tried" in caplog.text
    with pytest.raises(TagloomError, match="absent"):
        probe_scores([absent], reports(40, 1), tmp_path / "cache")


def test_a_name_overrules_the_short_list():
    listed = {"en": ["one", "two"], "de": "three"}
    settings = EncoderSettings(by_language=listed)
    assert settings.shortlist("en") == ["one", "two"]
    assert settings.shortlist("de") == ["three"]
    assert settings.shortlist("ja") == [MULTILINGUAL_ENCODER]
    assert EncoderSettings(name="mine", by_language=listed).shortlist("en") == ["mine"]
