"""Whole fits, on a small encoder with random weights."""

import re
from dataclasses import replace

import pytest

from benchmarks.saved_fit import prepared
from tagloom import TagloomError
from tagloom.core.files import write_json
from tagloom.corpus.resampling import Fit
from tagloom.corpus.splitting import folds_for
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.settings import EncoderSettings
from tagloom.models.finetuned import learner, training
from tagloom.models.finetuned.blueprint import read_blueprint
from tagloom.models.finetuned.settings import FineTuneSettings
from tagloom.project.params import load_params
from tagloom.text.document import Span
from tagloom.text.glossary import GLOSSARY_FILE
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans
from tests.tiny import document, nested_reports, reports, save_encoder


@pytest.fixture
def tuner(tmp_path, tiny_encoder):
    def made(train, encoder=tiny_encoder, glossary=None, precision="auto", **settings):
        corpus = prepared({"train": train}, tmp_path / "corpus")
        write_json(tmp_path / "corpus" / GLOSSARY_FILE, glossary or {})
        frozen = EncoderSettings(name=str(encoder), tune_layers="most", precision=precision)
        record = Encoder(frozen).record
        chosen = FineTuneSettings(**{"learning_rate": 0.01, "updates": 100} | settings)
        return learner.FineTuner(corpus, record, chosen, 1, tmp_path / "fits")

    return made


def f1_of(tuner, gold):
    (tagger,) = tuner.fit(tuner.corpus.resampling.fits)
    found = with_word_spans(gold, (each.spans for each in tagger.predict(gold)))
    return score_documents(gold, found).f1


@pytest.mark.parametrize("kind", ["bert", "albert", "deberta-v2"])
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_it_learns_nested_spans_on_any_encoder(tuner, tmp_path, kind, precision):
    made = tuner(nested_reports(40, 1), save_encoder(tmp_path / kind, kind), precision=precision)
    assert f1_of(made, nested_reports(20, 2)) > 0.95


def test_a_glossary_finds_terms_that_training_lacks(tuner):
    def documents(numbers):
        return [
            document([["saw", f"x{n}", "today"]], [[Span(1, 2, "Part")] * (n % 3 == 0)], f"d{n}")
            for n in numbers
        ]

    terms = {"Part": [f"x{n}" for n in range(0, 400, 3)]}
    assert (
        f1_of(tuner(documents(range(100, 300)), glossary=terms), documents(range(300, 400))) > 0.9
    )


def test_a_fit_that_collapses_is_made_again_more_gently(tuner, monkeypatch, caplog):
    monkeypatch.setattr(training, "GENTLER", (1, 1e-6, 1e-9))
    assert f1_of(tuner(reports(40, 1), learning_rate=1e4), reports(20, 2)) > 0.9
    assert caplog.text.count("collapsed") == 1


def test_a_stopped_run_repeats_no_finished_fit_but_new_labels_are_learned(tuner, monkeypatch):
    real, started = learner.fitted_network, []
    monkeypatch.setattr(learner, "fitted_network", lambda *e: started.append(e[3]) or real(*e))
    made = tuner(reports(8, 1), updates=8)
    train = made.corpus.resampling.train
    fits = [Fit("fold", train[:4]), Fit("final", train)]
    next(made.fit(fits))
    list(made.fit(fits))
    assert started == [pytest.approx(4, abs=1), 8]  # a round makes as many passes as the final fit
    list(made.fit([Fit("final", [replace(train[0], spans=()), *train[1:]])]))
    assert len(started) == 3


@pytest.mark.parametrize(("documents", "context"), [(1, 0), (8, learner.CONTEXT_WORDS)])
def test_neighbours_are_read_together_only_in_real_documents(tuner, tmp_path, documents, context):
    made = tuner(reports(documents, 1), updates=1)
    next(made.fit(made.corpus.resampling.fits)).save(tmp_path / "saved")
    assert read_blueprint(tmp_path / "saved").context == context


@pytest.mark.parametrize(("sentences", "folds"), [(200, 5), (201, 3), (8001, 2)])
def test_a_larger_corpus_gets_fewer_folds(sentences, folds):
    assert folds_for([document([["pump"] * 10])] * sentences) == folds


@pytest.mark.parametrize(
    ("variant", "problem"),
    [
        ("{fine_tune: {}}", "tune_layers: most"),
        ("{fine_tune: {update: 5}}", "did you mean `updates`"),
        ("{fine_tune: {}, views: {method: cycle}}", "no key but `glossary`"),
    ],
)
def test_a_mistake_in_its_settings_is_named(tmp_path, variant, problem):
    (tmp_path / "params.yaml").write_text(
        f"corpus: {{files: {{}}}}\nvariants:\n  mine: {variant}\n"
    )
    with pytest.raises(TagloomError, match=f"line 3.*{re.escape(problem)}"):
        load_params(tmp_path / "params.yaml")
