import numpy as np
import pytest

from tagloom.core.errors import TagloomError
from tagloom.encoders import extract as extraction
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.extract import extract
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.store import VectorStore

PASSAGES = [("pump", "leaked"), ("the", "fan", "stuck"), ("belt",)]


@pytest.fixture
def encoder(tiny_encoder):
    return Encoder(EncoderSettings(name=tiny_encoder))


def test_only_new_passages_are_encoded(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "SHARD_PASSAGES", 1)
    assert extract(PASSAGES[:2], encoder, tmp_path / "cache", tmp_path / "first") == 2
    assert extract(PASSAGES[1:], encoder, tmp_path / "cache", tmp_path / "second") == 1
    store = VectorStore(tmp_path / "second")
    assert PASSAGES[0] not in store
    assert store.record() == encoder.record
    for passage in PASSAGES[1:]:
        np.testing.assert_array_equal(store.read(passage), encoder.encode([passage])[0])


def test_other_layers_do_not_take_the_stored_vectors(encoder, tiny_encoder, tmp_path):
    extract(PASSAGES, encoder, tmp_path / "cache", tmp_path / "first")
    narrow = Encoder(EncoderSettings(name=tiny_encoder, layers=1))
    assert extract(PASSAGES, narrow, tmp_path / "cache", tmp_path / "second") == 3


def test_a_disk_that_is_too_small_is_refused_before_any_encoding(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(extraction, "SPARE_BYTES", 10**18)
    with pytest.raises(TagloomError, match="GB free"):
        extract(PASSAGES, encoder, tmp_path / "cache", tmp_path / "out")
    assert not list(tmp_path.rglob("*.parquet"))
