"""The CRF's parts of speech for Japanese."""

import sys

import pytest

from tagloom.models.crf.japanese import parts_of_speech
from tagloom.models.crf.learner import examples_of, fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.text.breaks import _mecab
from tagloom.text.document import Document, Span
from tagloom.text.segment import segment
from tests.tiny import document, reports

PLACES = ["東京", "大阪", "札幌", "仙台", "福岡", "横浜"]
THINGS = ["配管", "倉庫", "部品", "電源", "設備", "燃料"]


def visit(noun, is_place):
    spans = (Span(3, 5, "場所"),) if is_place else ()
    return segment(Document(noun, f"昨日は{noun}を調べた。", spans), "ja")


TRAIN = [visit(noun, noun in PLACES) for noun in PLACES + THINGS]


def test_a_saved_crf_tells_an_unseen_place_from_a_thing_by_its_part_of_speech(tmp_path):
    [model] = fit_all([examples_of(TRAIN)], CrfSettings(learner="lbfgs"))
    model.save(tmp_path)
    unseen = [visit("金沢", True), visit("水槽", False), visit("那覇", True), visit("歯車", False)]
    assert CrfTagger.load(tmp_path).tag(unseen) == unseen


def test_a_cut_at_a_spans_edge_and_spaces_between_tokens_change_no_part_of_speech():
    text = "北海道で漏れた"
    [whole] = segment(Document(1, text), "ja").sentences
    labelled = Document(1, text, (Span(0, 2, "場所"),))
    [cut] = segment(labelled, "ja", respect_spans=True).sentences
    parts = parts_of_speech(whole)
    assert cut.words[:2] == ("北海", "道")
    assert parts_of_speech(cut) == [parts[0], *parts]
    assert parts_of_speech(document([whole.words]).sentences[0]) == parts
    assert "地名" in parts[0]


@pytest.mark.parametrize("word", ["\0", "\ud800", "\u3000", " ", "\x0b", "a,b", "Ð", "亜" * 2500])
def test_every_word_gets_one_and_its_neighbours_keep_theirs(word):
    parts = parts_of_speech(document([["配管", "が", word, "。", "漏れ", "た"]]).sentences[0])
    assert len(parts) == 6
    assert (parts[0][:2], parts[-1][:3]) == ("名詞", "助動詞")


def test_other_languages_have_none():
    assert fit_all([examples_of(reports(2, 1))], CrfSettings())[0].pos_source == "none"


def test_japanese_tokens_train_without_mecab_and_say_so(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    _mecab.cache_clear()
    assert fit_all([examples_of(TRAIN)], CrfSettings())[0].pos_source == "none"
    assert "`ja` extra" in caplog.text
