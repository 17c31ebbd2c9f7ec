import json
import random
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from tagloom.core.errors import TagloomError
from tagloom.corpus.splitting import in_folds
from tagloom.models.crf import tagger as tagger_module
from tagloom.models.crf.features import WINDOW
from tagloom.models.crf.fitting import attribute_sequences, export_weights, train_crfsuite
from tagloom.models.crf.learner import encode_problems, examples_of, fit_all
from tagloom.models.crf.model import DESCRIPTION_FILE, WEIGHTS_FILE, CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner, crf_system
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.driver import run_rounds
from tagloom.models.lattice import tag_marginals
from tagloom.models.predictions import load_predictions
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.tags import may_follow, tag_set, tags_to_spans
from tagloom.text.words import character_span
from tests.tiny import document, spans_found

PHRASES = {
    "部品 名": [["feed", "pump"], ["配管"], ["valve"], ["a:b", "\\\t"]],
    "x|y-z": [["cracked"], ["badly", "worn", "out"], ["\0"], ["-->"]],
    None: [["the"], ["was"], ["　"], ["on", "10:30"], ["😀"], ["out"], ["x" * 500]],
}
LABELS = ["x|y-z", "部品 名"]


def make_documents(count, seed, noise=0.0):
    chance, documents = random.Random(seed), []
    for number in range(count):
        words, spans = [], []
        for label in chance.choices(list(PHRASES), k=chance.randint(1, 6)):
            phrase = chance.choice(PHRASES[label])
            if label and chance.random() >= noise:
                spans.append(Span(len(words), len(words) + len(phrase), label))
            words += phrase
        starts = np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
        offsets = tuple((at, at + len(word)) for at, word in zip(starts, words, strict=False))
        sentence = Sentence(tuple(words), offsets)
        in_text = tuple(character_span(sentence, span) for span in spans)
        documents.append(Document(number, " ".join(words), in_text, (sentence,)))
    return documents


TRAIN, UNSEEN = make_documents(150, 1), make_documents(40, 2)


@pytest.fixture(scope="module")
def model():
    return fit_all([examples_of(TRAIN)], CrfSettings())[0]


@pytest.mark.parametrize("learner", ["lbfgs", "ap", "pa", "arow"])
def test_exported_weights_tag_as_crfsuite_does(learner, tmp_path):
    sets = [examples_of(make_documents(80, 3, noise=0.2)), examples_of(UNSEEN)]
    table, (train, unseen) = encode_problems(sets, use_pos=False)
    crf = train_crfsuite(table, train, CrfSettings(learner=learner), tmp_path / "model")
    model = export_weights(crf, table, train.tags).answering(LABELS)
    tagger, compared = CrfTagger(model), 0
    for unseen_one, attributes in zip(UNSEEN, attribute_sequences(table, unseen), strict=True):
        tags = [train.tags[int(tag)] for tag in crf.predict_single(attributes)]
        if all(map(may_follow, ["O", *tags], tags)):
            compared += 1
            assert spans_found(tagger, [unseen_one]) == [tags_to_spans(tags)]
        places = range(len(train.tags))
        theirs = [[row[str(n)] for n in places] for row in crf.predict_marginals_single(attributes)]
        emissions, transitions = tagger.emissions(unseen_one.sentences), model.transitions
        ours = tag_marginals(
            emissions, [len(tags)], transitions.astype(float), np.zeros(len(places))
        )
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
    assert compared > len(UNSEEN) / 2


def test_odd_words_and_labels_are_learnt(model):
    tagged = CrfTagger(model).tag(UNSEEN)
    assert np.mean([found == gold for found, gold in zip(tagged, UNSEEN, strict=True)]) > 0.9


def test_marginals_of_an_online_learner_do_not_saturate(model):
    scores = [span.score for spans in spans_found(CrfTagger(model), UNSEEN) for span in spans]
    assert 0.7 < np.median(scores) < 0.9999


def test_a_fit_repeats_exactly_whatever_is_fitted_beside_it(model):
    larger = [examples_of(make_documents(200, seed)) for seed in range(4, 8)]
    *_, again = fit_all([*larger, examples_of(TRAIN)], CrfSettings())
    assert again.features == model.features
    assert np.array_equal(again.states, model.states)


def test_sets_that_differ_only_in_label_names_share_one_fit():
    renamed = [
        replace(each, spans=tuple(replace(s, label=f"new {s.label}") for s in each.spans))
        for each in TRAIN
    ]
    first, second = fit_all([examples_of(TRAIN), examples_of(renamed)], CrfSettings())
    assert first.states is second.states
    assert CrfTagger(second).tag(renamed[:5]) == renamed[:5]


def test_a_saved_model_answers_the_same_in_any_batches(model, tmp_path, monkeypatch):
    together = list(CrfTagger(model).predict(UNSEEN))
    model.save(tmp_path)
    monkeypatch.setattr(tagger_module, "CACHED_TOKENS", 3)
    monkeypatch.setattr(tagger_module, "BATCH_WORDS", 9)
    loaded = CrfTagger.load(tmp_path)
    for one, other in zip(together, list(loaded.predict(UNSEEN[::-1]))[::-1], strict=True):
        assert one.spans == other.spans
        assert np.array_equal(one.marginals, other.marginals)
    assert len(loaded._cache) <= 3
    assert spans_found(loaded, [Document(1, "", sentences=())]) == []


def test_a_projection_sums_the_marginals(model):
    [whole] = CrfTagger(model).predict(UNSEEN[:1])
    [merged] = CrfTagger(model.answering(["one"], lambda _: "one")).predict(UNSEEN[:1])
    expected = whole.marginals[:, 1:3] + whole.marginals[:, 3:5]
    np.testing.assert_allclose(merged.marginals[:, 1:], expected, atol=1e-6)
    assert merged.spans == tuple(replace(span, label="one") for span in whole.spans) != ()


@pytest.mark.parametrize("name", [DESCRIPTION_FILE, WEIGHTS_FILE])
@pytest.mark.parametrize("damage", ["missing", "cut", "changed", "a list"])
def test_a_damaged_model_is_refused(model, tmp_path, name, damage):
    model.save(tmp_path)
    content = (tmp_path / name).read_bytes()
    (tmp_path / name).unlink()
    if damage != "missing":
        damaged = {"cut": content[:99], "changed": content.replace(b"s", b"t"), "a list": b"[]"}
        (tmp_path / name).write_bytes(damaged[damage])
    with pytest.raises(TagloomError, match="is damaged"):
        CrfTagger.load(tmp_path)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / DESCRIPTION_FILE).write_text(json.dumps({"version": 99}))
    with pytest.raises(TagloomError, match="Upgrade Tagloom"):
        CrfTagger.load(tmp_path)


def test_tagging_imports_no_learner():
    code = "import sys, tagloom.models.crf.tagger; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "sklearn_crfsuite", "torch", "pyarrow"} & set(modules)


def test_text_with_no_span_gives_a_model_that_finds_none():
    [model] = fit_all([examples_of(make_documents(3, 1, noise=1))], CrfSettings())
    assert set(spans_found(CrfTagger(model.answering(LABELS)), UNSEEN)) == {()}


def test_what_cannot_be_trained_is_refused():
    with pytest.raises(TagloomError, match="no sentence"):
        fit_all([[]], CrfSettings())
    with pytest.raises(TagloomError, match="no parts of speech"):
        fit_all([examples_of(TRAIN)], CrfSettings(pos=True))


def test_a_fold_is_tagged_by_a_model_that_never_saw_it(tmp_path):
    sentence = Sentence(("unique",), ((0, 6),))
    once = Document("once", "unique", (Span(0, 6, "rare"),), (sentence,))
    system, plan = (
        crf_system(tmp_path, CrfSettings()),
        in_folds([*TRAIN, once], 2, test_picked=True),
    )
    run_rounds(system, CrfLearner(["rare", *LABELS], CrfSettings()), plan)
    *others, last = load_predictions(system.predictions(), "cv")[1]
    assert last.marginals[0, 1] == 0  # its own fold's model never met the label
    right = [found.spans == e.spans for found, e in zip(others, examples_of(TRAIN), strict=True)]
    assert np.mean(right) > 0.9


@pytest.mark.parametrize(("lines", "words"), [(1000, 3), (200, 20)])
def test_many_labels_take_little_more_memory_than_few(lines, words):
    def peak_bytes(label_count):
        labels = [f"label {number}" for number in range(label_count)]
        count = len(tags := tag_set(labels))
        states = np.random.default_rng(0).random((1, WINDOW, count), np.float32)
        weights = states, np.zeros((count, count), np.float32)
        tagger = CrfTagger(CrfModel(["bias"], tags, *weights, labels, [*range(count)], 1.0, "none"))
        tracemalloc.start()
        assert len(spans_found(tagger, documents)) == lines
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    documents = [document([[f"w{line}x{at}" for at in range(words)]]) for line in range(lines)]
    assert peak_bytes(196) < peak_bytes(3) + 40e6


@pytest.mark.parametrize(
    "name",
    [
        "山田 太郎",
        # What a name in Windows's own code page is to CRFsuite: not UTF-8.
        pytest.param(
            "山田".encode("cp932").decode(errors="surrogateescape"),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs byte file names"),
            id="cp932",
        ),
    ],
)
def test_the_temporary_folder_may_have_any_name(model, name, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / name))
    [again] = fit_all([examples_of(TRAIN)], CrfSettings())
    assert np.array_equal(again.states, model.states)
