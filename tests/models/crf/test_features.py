import pytest

from tagloom.models.crf import features
from tagloom.models.crf.features import FeatureTable, token_features
from tagloom.text.document import Sentence


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Madrid", {"word=madrid", "prefix1=M", "prefix2=Ma", "suffix1=d", "suffix2=id"}),
        ("Madrid", {"shape=Aa", "length=6"}),
        ("NATO", {"shape=A"}),
        ("P-101", {"shape=A-0"}),
        ("11/23/04", {"pattern=date"}),
        ("10:30", {"pattern=time"}),
        ("１９９８", {"pattern=year"}),
        ("Saturday", {"pattern=calendar"}),
        ("ﾌﾞﾚｰｷ", {"word=ブレーキ", "shape=k"}),
        ("漏れ", {"shape=ch"}),
    ],
)
def test_the_window_sees_the_papers_features(word, expected):
    assert expected <= set(token_features((word, None))[0])


def test_parts_of_speech_count_only_when_asked_for():
    sentence = Sentence(("pump",), ((0, 4),), ("NN",))
    for source in ("file", "none"):
        table = FeatureTable(source)
        table.encode(sentence)
        assert ("pos=NN" in table.features) == (source == "file")


def test_a_words_features_are_computed_once(monkeypatch):
    table, asked = FeatureTable("none"), []
    monkeypatch.setattr(features, "token_features", lambda t: asked.append(t) or token_features(t))
    sentence = Sentence(("A", "b", "A"), ((0, 1), (2, 3), (4, 5)))
    assert table.encode(sentence).tolist() == table.encode(sentence).tolist() == [1, 2, 1]
    assert asked == [("A", None), ("b", None)]
