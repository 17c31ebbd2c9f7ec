import shutil
from itertools import pairwise

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.batching import filled_batches
from tagloom.core.errors import TagloomError
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.passage import SEPARATOR
from tagloom.encoders.pretrained import load_pretrained, piece_cutter
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.windows import cut_windows
from tests.tiny import FILLERS, save_encoder


def encoder_at(name, precision="float32", **settings):
    return Encoder(EncoderSettings(name=str(name), precision=precision, **settings))


@given(st.lists(st.integers(1, 6), min_size=1, max_size=60), st.integers(8, 30))
def test_windows_answer_for_each_word_once_and_fit_the_limit(sizes, limit):
    words = [[100 * at + piece for piece in range(size)] for at, size in enumerate(sizes)]
    windows = cut_windows(words, limit, [-1], [-2])
    answered = [window.pieces[at] for window in windows for at in window.first_pieces]
    assert answered == [pieces[0] for pieces in words]
    assert all(len(window.pieces) <= limit for window in windows)
    assert (len(windows) == 1) == (sum(sizes) + 2 <= limit)


def test_a_pretrained_encoder_gives_the_first_piece_in_the_last_four_layers():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    words = ["The", "feedwater", "pump", "overheated", "."]
    pieces = transformers.AutoTokenizer.from_pretrained(name)(
        words, is_split_into_words=True, return_tensors="pt"
    )
    output = transformers.AutoModel.from_pretrained(name)(**pieces, output_hidden_states=True)
    firsts = [pieces.word_ids().index(word) for word in range(len(words))]
    expected = torch.cat(output.hidden_states[-4:], dim=2)[0, firsts].detach().numpy()
    [vectors] = encoder_at(name).encode([tuple(words)])
    np.testing.assert_allclose(vectors, expected, atol=0.01)


def test_every_word_gets_a_vector(tiny_encoder):
    odd = ("\u200b", " ", "\x00", "x" * 90, "y" * 5000, "[SEP]", SEPARATOR, 7, *FILLERS * 20)
    [vectors] = encoder_at(tiny_encoder, layers=2).encode([odd])
    assert vectors.shape == (len(odd), 64)
    assert np.isfinite(vectors).all()
    assert vectors.any(axis=1).all()


def test_a_vector_does_not_depend_on_its_batch(tiny_encoder):
    encoder = encoder_at(tiny_encoder)
    passages = [tuple(FILLERS[:size]) for size in range(1, 8)] + [("pump", "fan", 3)]
    for passage, together in zip(passages, encoder.encode(passages), strict=True):
        np.testing.assert_allclose(encoder.encode([passage])[0], together, atol=0.004)


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta"])
def test_windows_laid_end_to_end_match_the_model_on_each_alone(tmp_path, kind):
    model, tokenizer, _ = load_pretrained(str(save_encoder(tmp_path, kind)))
    passages = [tuple(FILLERS[at % 3 : 3 + at % 5]) for at in range(150)]  # several batches
    for passage, found in zip(passages, encoder_at(tmp_path).encode(passages), strict=True):
        [window] = piece_cutter(model, tokenizer, adds_spaces=False).windows(passage)
        layers = model(torch.tensor([window.pieces]), output_hidden_states=True).hidden_states
        expected = torch.cat(layers[-4:], dim=2)[0, window.first_pieces]
        np.testing.assert_allclose(found, expected, atol=0.004)


@given(st.lists(st.integers(1, 40), max_size=60), st.integers(1, 100))
def test_batches_hold_each_window_once_and_are_as_full_as_they_can_be(lengths, budget):
    batches = list(filled_batches(lengths, budget))
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    sizes = [[lengths[at] for at in batch] for batch in batches]
    assert all(sum(each) <= budget or len(each) == 1 for each in sizes)
    assert all(sum(each) + following[0] > budget for each, following in pairwise(sizes))


def test_a_random_pad_follows_from_its_seed_and_reaches_its_neighbours(tiny_encoder):
    first, again, other = encoder_at(tiny_encoder).encode([(1, "fan"), (1, "fan"), (2, "fan")])
    np.testing.assert_allclose(first, again, atol=0.004)
    assert np.abs(first[1] - other[1]).max() > 0.02


def test_bfloat16_stays_close_to_float32(tiny_encoder):
    [exact], [rough] = (
        encoder_at(tiny_encoder, precision).encode([(5, *FILLERS)])
        for precision in ("float32", "bfloat16")
    )
    assert 0 < np.abs(exact - rough).max() < 0.15


def test_the_papers_japanese_tokenizer_works_without_a_fast_form(tmp_path):
    def japanese(vocabulary):
        return transformers.BertJapaneseTokenizer(
            vocabulary, word_tokenizer_type="mecab", mecab_kwargs={"mecab_dic": "unidic_lite"}
        )

    save_encoder(tmp_path, words=["配管", "に", "亀裂", "ポンプ"], tokenizer=japanese)
    assert not transformers.AutoTokenizer.from_pretrained(tmp_path).is_fast
    full, half, other = encoder_at(tmp_path).encode(
        [("ポンプ", "に", "亀裂"), ("ﾎﾟﾝﾌﾟ", "に", "亀裂"), ("配管", "に", "亀裂")]
    )
    np.testing.assert_allclose(full, half, atol=0.004)
    assert np.abs(full - other).max() > 0.1


def test_the_hash_knows_a_copy_and_refuses_other_weights(tiny_encoder, tmp_path):
    def moved_to(folder):
        return Encoder(record.model_copy(update={"name": str(folder)}))

    record = encoder_at(tiny_encoder).record
    assert moved_to(shutil.copytree(tiny_encoder, tmp_path / "copy")).record.sha256 == record.sha256
    with pytest.raises(TagloomError, match="not the encoder"):
        moved_to(save_encoder(tmp_path / "other", seed=1))
