"""Encoders whose tokenizers or positions are not BERT's."""

import json
import sys

import numpy as np
import pytest
import torch
import transformers

from tagloom.core.errors import TagloomError
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.pieces import needs_spaces
from tagloom.encoders.pretrained import load_pretrained, piece_cutter
from tagloom.encoders.settings import EncoderSettings
from tests.tiny import FAULTS, FILLERS, PARTS, save_byte_level_encoder, save_encoder

WORDS = ("The", "fan", "belt", "tripped")


def encoder_at(folder):
    return Encoder(EncoderSettings(name=str(folder), layers=1, precision="float32"))


def pieces_of(words, model, tokenizer, _):
    cutter = piece_cutter(model, tokenizer, adds_spaces=needs_spaces(tokenizer))
    [window] = cutter.windows(words)
    return tokenizer.convert_ids_to_tokens(window.pieces), window.first_pieces


def test_a_byte_level_encoder_reads_words_as_it_reads_running_text(tmp_path):
    model, tokenizer, _ = loaded = load_pretrained(str(save_byte_level_encoder(tmp_path)))
    assert pieces_of(WORDS, *loaded)[0] == ["[CLS]", "The", "Ġfan", "Ġbelt", "Ġtripped", "[SEP]"]
    expected = model(**tokenizer(" ".join(WORDS), return_tensors="pt")).last_hidden_state[0, 1:-1]
    encoder = encoder_at(tmp_path)
    for each in (encoder, Encoder(encoder.record)):
        np.testing.assert_allclose(each.encode([WORDS])[0], expected, atol=0.004)


def test_a_words_vector_is_never_that_of_a_bare_space(tmp_path):
    pieces, firsts = pieces_of(
        ("The", "配管"), *load_pretrained(str(save_byte_level_encoder(tmp_path)))
    )
    assert pieces[firsts[1]] == "é"  # the first byte of 配


def test_a_tokenizer_that_adds_the_space_itself_gets_no_other(tmp_path):
    save_byte_level_encoder(tmp_path)
    tokenizer = transformers.RobertaTokenizer.from_pretrained(tmp_path, add_prefix_space=True)
    assert tokenizer.tokenize("fan") == ["Ġfan"]
    assert not needs_spaces(tokenizer)


@pytest.fixture
def xlnet(tmp_path):
    """With SentencePiece's file and no tokenizer.json, and a position limit of -1."""
    trainer = pytest.importorskip("sentencepiece").SentencePieceTrainer
    with (tmp_path / "spiece.model").open("wb") as stream:
        lines = iter([" ".join([*PARTS, *FAULTS, *FILLERS])] * 9)
        trainer.train(sentence_iterator=lines, model_writer=stream, vocab_size=30, minloglevel=2)
    config = transformers.XLNetConfig(vocab_size=50, d_model=16, n_layer=1, n_head=2, d_inner=16)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    return tmp_path


def test_xlnet_with_only_sentencepieces_file_reads_a_passage_of_any_length(xlnet):
    pytest.importorskip("google.protobuf")
    short, long = encoder_at(xlnet).encode([("fan", "belt", "stuck"), tuple(FILLERS * 80)])
    assert long.shape == (640, 16)
    model, tokenizer, _ = loaded = load_pretrained(str(xlnet))
    pieces, firsts = pieces_of(("fan", "belt", "stuck"), *loaded)
    states = model(torch.tensor([tokenizer.convert_tokens_to_ids(pieces)])).last_hidden_state
    np.testing.assert_allclose(short, states[0, firsts], atol=0.004)


def test_without_sentencepiece_the_error_names_it(xlnet, monkeypatch):
    for module in ("sentencepiece", "google.protobuf", "tiktoken"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(TagloomError, match=r"pip install sentencepiece protobuf$"):
        encoder_at(xlnet)


@pytest.mark.parametrize(
    ("options", "module", "packages"),
    [
        ({"mecab_kwargs": {"mecab_dic": "ipadic"}}, "ipadic", "ipadic"),
        ({"mecab_kwargs": {"mecab_dic": "unidic_lite"}}, "unidic_lite", "unidic-lite"),
        ({"word_tokenizer_type": "sudachi"}, "sudachipy", "sudachipy sudachidict-core"),
    ],
)
def test_a_japanese_tokenizers_missing_package_is_named(
    options, module, packages, tmp_path, monkeypatch
):
    (save_encoder(tmp_path) / "tokenizer.json").unlink()
    config = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"} | options
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(TagloomError, match=f"pip install {packages}$"):
        encoder_at(tmp_path)
