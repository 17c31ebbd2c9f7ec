"""Text as archives hold it is read as its clean form is, at the right places."""

import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.text.cleaning import cleaned
from tagloom.text.document import Document, Sentence, Span, sentences_of
from tagloom.text.parts import place_at
from tagloom.text.reading import as_read
from tagloom.text.store import load_documents, save_documents
from tagloom.text.words import with_word_spans, word_spans

ENGLISH = (
    "The hoist brake dragged at Bay 4 on Friday. Our rigger stripped the drum and found a "
    "scored liner. A new one is on order from the maker."
)
JAPANESE = (
    "巻上機のブレーキが引きずり、ドラムが発熱した。"
    "整備班がライニングを外して、ばねとピンを交換した。ABSは正常だった。"
)
MARKS = ["&nbsp;", "&amp;", "<br>", "<b>", "\u200b", "\xad", "\n", "\n\n", " ", ".", "\u3099", "ｶﾞ"]
PARTS = [*MARKS, "pump", "The", "LEAK", "配管", "か", "a" * 30, "１", "\u0301"]
MESSY = st.lists(st.sampled_from(PARTS), max_size=25).map("".join)


def read(text, language="auto"):
    return [each.words for each in as_read(Document(0, text), language).sentences]


def every(step, text, mark):
    return mark.join(text[at : at + step] for at in range(0, len(text), step))


@pytest.mark.parametrize(
    ("clean", "altered"),
    [
        *((ENGLISH, textwrap.fill(ENGLISH, width)) for width in (32, 40, 72)),
        (ENGLISH, textwrap.fill(ENGLISH, 40).replace("\n", " \r\n  ")),
        (ENGLISH, textwrap.fill(ENGLISH, 50).replace("\n", "<br />")),
        (ENGLISH, textwrap.fill(ENGLISH, 50).replace("\n", "_x000D_\n")),
        (ENGLISH, ENGLISH.replace(". ", ".")),
        *((ENGLISH, ENGLISH.replace(" ", e)) for e in ("&nbsp;", "&amp;nbsp;", "&#160;", "\u202f")),
        *((ENGLISH, every(3, ENGLISH, mark)) for mark in "\u200b\xad\u2060"),
        (ENGLISH, f"<p>{ENGLISH.replace('drum', '<span class=x>drum</span>')}</p>"),
        (ENGLISH.lower(), ENGLISH.upper()),
        (ENGLISH.lower(), textwrap.fill(ENGLISH, 40).upper().replace(" A ", "&NBSP;A ")),
        ("La válvula falló.", unicodedata.normalize("NFD", "La válvula falló.")),
        (JAPANESE, unicodedata.normalize("NFD", JAPANESE)),
        (JAPANESE, JAPANESE.replace("ブレーキ", "ﾌﾞﾚｰｷ").replace("ABS", "ＡＢＳ")),
        (JAPANESE, " ".join(JAPANESE)),
        (JAPANESE, "\u3000".join(JAPANESE)),
        (JAPANESE, " ".join(word for words in read(JAPANESE) for word in words)),
        *((JAPANESE, every(width, JAPANESE, "\n")) for width in (16, 20, 35)),
    ],
)
def test_an_altered_text_has_the_clean_ones_words_and_sentences(clean, altered):
    assert altered != clean
    assert read(altered) == read(clean)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("ADJ. PRESS. VALVE", 1),
        ("THE HOIST BRAKE DRAGGED. MR. ITO STRIPPED THE DRUM.", 2),
        ("check oil\nreplace seal\ngrease pins", 3),
        ("drain and refill the swing gearbox oil\ncheck pins\ngrease the boom", 3),
        ("Coolant is dripping from the top hose clamp\nTightened it", 2),
        ("Hoist report\nThe brake dragged for most of the late shift on Friday.", 2),
        ("- stripped the drum and cleaned every part of it\n- fitted a new liner.", 2),
        ("Fault: the brake drags when the hoist is lowered\nAction: fitted a liner.", 2),
        ("ブレーキの引きずりとドラムの発熱あり\nライニング交換", 2),
    ],
)
def test_a_writers_own_breaks_stay(text, sentences):
    assert len(read(text)) == sentences


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and c>d",
        "<limit> R&D &c;",
        "Mail Ana.Ruiz@plant.es",
        "U.S.A 3.5mm",
        "油圧ポンプ モーター交換",
    ],
)
def test_what_only_looks_like_a_fault_is_left_alone(text):
    assert cleaned(text).text == text


@given(MESSY, st.sampled_from(["en", "ja"]))
def test_words_are_in_order_and_each_stands_for_its_own_text(text, language):
    end = 0
    for sentence in as_read(Document(0, text), language).sentences:
        for word, (start, stop) in zip(sentence.words, sentence.offsets, strict=True):
            assert end <= start < stop <= len(text)
            assert word == word.strip() != ""
            if text[start:stop].isalpha() and text[start:stop].isascii():
                assert word.lower() == text[start:stop].lower()
            end = stop


@given(st.lists(st.tuples(st.sampled_from(MARKS[:9]), st.booleans()), max_size=12))
def test_training_spans_come_back_at_their_places(gaps):
    text, spans = "", []
    for gap, is_span in gaps:
        spans += [Span(len(text), len(text) + 5, "Part")] * is_span
        text += f"pu\xadmp{gap}"
    document = as_read(Document(0, text, tuple(spans)), "en", respect_spans=True)
    assert with_word_spans([document], word_spans(document))[0].spans == tuple(spans)


def test_a_files_tokens_are_cut_as_raw_text_is_and_keep_their_lines(tmp_path):
    text = "Fit v-belt now\nDONE"
    given = (
        Sentence(("Fit", "v-belt", "now"), ((0, 3), (4, 10), (11, 14)), ("V", "N", "R"), 7),
        Sentence(("DONE",), ((15, 19),), ("V",), 11),
    )
    document = as_read(Document(0, text, (), given, file="a.conll"), "en")
    save_documents(tmp_path / "stored.jsonl", [document])
    for each in (document, *load_documents(tmp_path / "stored.jsonl")):
        assert [s.words for s in sentences_of([each])] == read(text)
        assert read(text) == [("Fit", "v", "-", "belt", "now"), ("done",)]
        assert each.sentences[0].pos == ("V", "N", "N", "N", "R")
        assert [place_at(each, at)[1] for at in (0, 6, 11, 15)] == [7, 8, 9, 11]
