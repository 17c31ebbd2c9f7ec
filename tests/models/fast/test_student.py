import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.fast import tagger as tagger_module
from tagloom.models.fast.borrow import borrow_pieces
from tagloom.models.fast.lessons import Lesson, load_lessons, save_lessons
from tagloom.models.fast.pieces import Pieces
from tagloom.models.fast.student import Student, feature_rows
from tagloom.models.fast.tagger import FastTagger
from tagloom.models.fast.training import StudentNetwork
from tagloom.text.document import Document
from tagloom.text.segment import segment
from tests.tiny import save_byte_level_encoder, save_encoder

NAMES = ["", " pump", " Paris", " re", "s", "pump", " 水", " 給", " a", "b"]
PIECES = Pieces(NAMES, np.arange(40, dtype=np.int8).reshape(10, 4), np.full(10, 0.02, np.float32))
WORDS = ["pump", "PUMPS", "給水", "7", "Paris", "?!"]
FEATURES = ["shape=a", "shape=A", "length=4"]


def cut(pieces, word):
    return [pieces.names[number] for number in pieces.cut(word)]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("PUMPS", [" pump", "s"]),
        ("ｐａｒｉｓ", [" Paris"]),
        ("repump", [" re", "pump"]),
        ("給水", [" 給", " 水"]),
        ("☃s", ["", "s"]),
        ("a" + "b" * 500, [" a", *"b" * 47]),
    ],
)
def test_a_word_is_cut_into_its_longest_pieces_in_any_case_or_width(word, expected):
    assert cut(PIECES, word) == expected


def test_pieces_come_from_either_kind_of_tokenizer(tmp_path):
    words = borrow_pieces(str(save_encoder(tmp_path / "bert", words=["水", "##水"])))
    assert cut(words, "Valves") == [" valve", "s"]
    assert cut(words, "水水") == [" 水", " 水"]  # BERT never uses ##水
    assert cut(borrow_pieces(str(save_byte_level_encoder(tmp_path / "bytes"))), "fan") == [" fan"]


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return StudentNetwork(12, len(FEATURES), 8, 10).eval()


def student_of(network):
    return Student(["A", "B"], 2, FEATURES, PIECES, network.weights())


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=6), min_size=1, max_size=5))
def test_numpy_gives_the_scores_that_torch_trained(network, sentences):
    student, words, sizes = student_of(network), np.concatenate(sentences), [*map(len, sentences)]
    rows = feature_rows(WORDS, {name: number for number, name in enumerate(FEATURES, 1)})
    expected = network(*map(torch.tensor, (PIECES.read(WORDS), rows, words, sizes))).detach()
    found = student.scores(student.word_vectors(WORDS), words, sizes)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_full_cache_changes_nothing(network, monkeypatch):
    texts = [segment(Document(n, f"pump {n} Paris re{n}"), "en") for n in range(9)]
    expected = [each.marginals for each in FastTagger(student_of(network)).predict(texts)]
    monkeypatch.setattr(tagger_module, "CACHED_WORDS", 7)
    small = FastTagger(student_of(network))
    found = [each.marginals for text in texts for each in small.predict([text])]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_lessons_keep_words_of_any_kind(tmp_path):
    words = [("New York", "\u2028"), ("給水",)]
    save_lessons(
        tmp_path / "some", [Lesson(w, np.full((len(w), 1, 3), 0.25, np.float16)) for w in words]
    )
    save_lessons(tmp_path / "none", [])
    loaded = load_lessons(tmp_path / "some")
    assert [(each.words, each.targets.sum()) for each in loaded] == [
        (words[0], 1.5),
        (words[1], 0.75),
    ]
    assert load_lessons(tmp_path / "none") == []
