import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.language import detect_language
from tagloom.text.normalise import normalise_word
from tagloom.text.segment import MAX_SENTENCE_WORDS, segment
from tagloom.text.words import with_word_spans, word_spans

AWKWARD = st.text("aB1 .\n\r\0'’:Ð\u0301\u200d\ufeff\u3000\u202f😀あ漢ﾎﾟ。\ud83d", max_size=40)


def words(text, language="en", spans=None, **options):
    document = segment(Document(1, text, spans), language, **options)
    return [" ".join(sentence.words) for sentence in document.sentences]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("It tripped. We reset it.", "en", ["It tripped .", "We reset it ."]),
        ("Night shift\r\nall quiet", "en", ["Night shift", "all quiet"]),
        ("Mr. Ito's gauge read 10.8 bar.", "en", ["Mr . Ito ' s gauge read 10.8 bar ."]),
        ("Ask Mr.\nNext line", "en", ["Ask Mr .", "Next line"]),
        ("The U.S. Navy came.", "en", ["The U.S . Navy came ."]),
        ("Nombre:Ana. La Dra. Ruiz vino.", "es-MX", ["Nombre : Ana .", "La Dra . Ruiz vino ."]),
        ("配管に亀裂が発生。弁を交換", "auto", ["配管 に 亀裂 が 発生 。", "弁 を 交換"]),
        (" \n\u3000", "ja", []),
    ],
)
def test_sentences_and_words(text, language, expected):
    assert words(text, language) == expected


@given(AWKWARD | st.text(max_size=40), st.sampled_from(["en", "ja"]))
def test_every_character_but_space_is_in_one_word(text, language):
    sentences = segment(Document(1, text), language, cleans=False).sentences
    end = 0
    for sentence in sentences:
        assert "\n" not in text[sentence.start : sentence.end]
        for word, (start, stop) in zip(sentence.words, sentence.offsets, strict=True):
            assert start >= end
            assert not text[end:start].strip()
            assert word == text[start:stop] == word.strip() != ""
            end = stop
    assert not text[end:].strip()


@given(AWKWARD, st.sampled_from(["en", "ja"]), st.sets(st.integers(0, 40)))
def test_training_breaks_never_cut_a_span(text, language, cuts):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    pairs = zip(cuts[::2], cuts[1::2], strict=False)
    spans = tuple(Span(a, b, "X") for a, b in pairs if text[a:b] == text[a:b].strip())
    document = segment(Document(1, text, spans), language, respect_spans=True, cleans=False)
    assert with_word_spans([document], word_spans(document))[0].spans == spans
    assert "".join("".join(w for s in document.sentences for w in s.words).split()) == "".join(
        text.split()
    )


def test_spans_place_breaks_only_when_asked():
    text, spans = "Feedpump fell. Then quiet.", (Span(4, 19, "X"),)
    assert words(text, spans=spans) == ["Feedpump fell .", "Then quiet ."]
    assert words(text, spans=spans, respect_spans=True) == ["Feed pump fell . Then quiet ."]


def test_given_tokens_are_kept_and_sentences_joined_only_under_a_span():
    given_sentences = tuple(
        Sentence((w,), ((n * 4, n * 4 + 3),)) for n, w in enumerate(["a.b"] * 3)
    )
    document = Document(1, "a.b a.b a.b", (Span(0, 7, "X"),), given_sentences)
    assert segment(document, "en") is document
    joined = segment(document, "en", respect_spans=True).sentences
    assert [sentence.words for sentence in joined] == [("a.b", "a.b"), ("a.b",)]


@pytest.mark.parametrize(("unit", "language"), [("pump\0 ", "en"), ("ア漢", "ja"), ("x", "ja")])
def test_an_endless_line_is_broken_and_loses_nothing(unit, language):
    text = unit * 30_000
    sentences = segment(Document(1, text), language).sentences
    assert max(map(len, sentences)) == MAX_SENTENCE_WORDS
    assert "".join(word for each in sentences for word in each.words) == text.replace(" ", "")


def test_the_length_limit_gives_way_to_a_span():
    span = Span(2 * MAX_SENTENCE_WORDS - 2, 2 * MAX_SENTENCE_WORDS + 3, "X")
    document = segment(Document(1, "a " * 600, (span,)), "en", respect_spans=True)
    assert [len(each) for each in document.sentences] == [252, 250, 98]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("PUMP P-101 TRIP HI VIB", "en"),
        ("The pump was sent to La Plata on the barge.", "en"),
        ("La bomba de agua se paró en la noche por una fuga.", "es"),
        ("De pomp van het gemaal is op een dag gestopt.", "nl"),
        ("No.2 BFP ﾄﾘｯﾌﾟ", "ja"),
        ("Насос остановился ночью", "und"),
    ],
)
def test_language(text, language):
    assert detect_language([text]) == language


def test_a_bad_language_is_named():
    with pytest.raises(TagloomError, match="'japanese' is not a language code"):
        words("text", "japanese")


def test_missing_japanese_extra_is_explained_and_torch_is_never_loaded():
    script = """
import sys
sys.modules["fugashi"] = None
from tagloom.text.document import Document
from tagloom.text.segment import segment
segment(Document(1, "Plain text."), "en")
print("torch" in sys.modules)
segment(Document(1, "弁を交換"), "ja")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "False"
    assert "pip install '.[ja]'" in done.stderr


def test_words_are_normalised_for_the_encoder():
    given_words = ["ﾎﾟﾝﾌﾟ", "㈱", "８０℃", "Pump"]
    assert list(map(normalise_word, given_words)) == ["ポンプ", "(株)", "80°C", "Pump"]
