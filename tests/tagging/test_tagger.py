import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagloom
from tagloom import Span, Tagger, TagloomError

TEXT = "The feed pump tripped at night."
STORED_SCORES = [0.9056, 0.8067]


@pytest.fixture(scope="module")
def tagger(model):
    return Tagger.load(model)


def edit_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_version_1_model_still_gives_its_spans_and_scores(tagger):
    spans = tagger.tag(TEXT)
    assert spans == [Span(4, 13, "Part"), Span(14, 21, "Trouble")]
    assert [span.score for span in spans] == pytest.approx(STORED_SCORES, abs=1e-3)


def test_tag_many_equals_tag_across_chunks(tagger):
    texts = [TEXT, "", "  ", "The valve leaked.\nA fan stopped."] * 300
    expected = [tagger.tag(text) for text in texts[:4]] * 300
    assert tagger.tag_many(iter(texts)) == expected
    assert expected[1] == expected[2] == []


def test_threads_can_share_a_tagger(tagger):
    texts = [f"{'Now ' * n}the valve leaked. {TEXT}" for n in range(60)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.tag, texts)) == tagger.tag_many(texts)


@given(st.lists(st.text() | st.sampled_from([TEXT, " valve ", "😀", "\ud800"])).map("".join))
def test_spans_are_ordered_inside_the_text_and_scored(tagger, text):
    spans = tagger.tag(text)
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    assert edges == sorted(edges)
    assert all(0 <= span.score <= 1 for span in spans)


def test_what_is_not_text_is_refused(tagger):
    with pytest.raises(TypeError, match="use tag"):
        tagger.tag_many(TEXT)
    with pytest.raises(TypeError, match="text 1 is float"):
        tagger.tag_many([TEXT, float("nan")])


def test_a_crf_imports_nothing_heavy(model):
    code = (
        "import sys, tagloom; assert 'numpy' not in sys.modules;"
        f"assert tagloom.Tagger.load(sys.argv[1]).tag({TEXT!r});"
        "print(sorted({'torch', 'transformers', 'sklearn', 'distributed'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, model], text=True) == "[]\n"


def test_the_package_has_only_its_public_names():
    assert {"Span", "Tagger", "TagloomError"} <= set(dir(tagloom))
    assert not hasattr(tagloom, "Model")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: (m / "tagger/crf.safetensors").unlink(), "incomplete.*crf.safetensors"),
        (lambda m: (m / "tagger/crf.safetensors").write_bytes(b"x"), "damaged.*crf.safetensors"),
        (lambda m: (m / "model.json").unlink(), "incomplete.*model.json"),
        (lambda m: (m / "model.json").write_text('{"format'), "not valid JSON"),
        (lambda m: (m / "model.json").write_text("[]"), "not a Tagloom model"),
        (lambda m: edit_manifest(m, version=3, kind="new"), "version 3.*Upgrade"),
        (lambda m: edit_manifest(m, kind="new"), "kind 'new'.*Upgrade"),
        (lambda m: edit_manifest(m, labels=["Part", "Fault"]), "`labels` lack 'Trouble'"),
        (lambda m: edit_manifest(m, version="one"), "damaged"),
        (lambda m: edit_manifest(m, labels=None), "damaged: labels"),
        (lambda m: edit_manifest(m, files={"tagger/../../x": "0"}), "damaged: it lists"),
        (lambda m: edit_manifest(m, calibration={"raw": [0, 1], "calibrated": [1, 0]}), "rise"),
    ],
)
def test_a_bad_model_gets_a_clear_error(model_copy, damage, message):
    damage(model_copy)
    with pytest.raises(TagloomError, match=message):
        Tagger.load(model_copy)


def test_a_wrong_path_says_what_to_name(tmp_path, model):
    for path in (tmp_path, tmp_path / "absent", model / "model.json"):
        with pytest.raises(TagloomError, match="Name a model folder"):
            Tagger.load(path)


def test_the_card_may_be_edited(model_copy, tagger):
    (model_copy / "README.md").write_text("Our notes.")
    assert Tagger.load(str(model_copy)).tag(TEXT) == tagger.tag(TEXT)
