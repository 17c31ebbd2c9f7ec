"""A project with one file: every label trains, every label tests, and none does both at once."""

import random
import re
import shutil
from contextlib import chdir

import pytest
import torch

from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.evaluation.summary import Summary
from tagloom.formats.registry import write_corpus
from tagloom.models.augment.ballots import HELD_OUT_FILE
from tagloom.models.neural import runs
from tagloom.models.neural.blueprint import FINAL, WEIGHTS_FILE
from tagloom.project.outcome import describe_outcome
from tagloom.project.params import cautions, load_params
from tagloom.text.document import Span
from tests.projects import make, run_here, set_params, tagloom
from tests.tiny import AIDED, FINE_TUNED, document, reports, save_encoder

BRIEF = {"projection": 24, "hidden": 16, "learning_rate": 0.02, "epochs": 4, "min_updates": 1}
BRIEF |= {"batch_size": 8, "dropout": 0}


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    home = tmp_path_factory.mktemp("folds")
    slipped = document([["the", "pump", "leaked", "today"]], [[Span(1, 3, "Part")]], "slip")
    write_corpus(home / "all.jsonl", [*reports(59, 1), slipped], "tagloom")
    project = make(
        home / "project",
        home / "all.jsonl",
        encoder={"by_language": {"en": [tiny_encoder, str(save_encoder(home / "other", seed=1))]}},
        corpus={"language": "en"},
        train=BRIEF,
        run=["baseline", "aided", "fine-tuned"],
        variants={"aided": AIDED, "fine-tuned": FINE_TUNED},
    )
    run_here(project)
    return project


@pytest.fixture
def copy(project, tmp_path):
    return Layout(shutil.copytree(project.root, tmp_path / "copy"))


def test_all_documents_train_the_saved_model_and_test_every_system(project):
    scores = read_json(project.scores)
    assert scores["out_of_fold"]
    assert list(scores["variants"]) == ["baseline", "aided", "fine-tuned"]
    for record in (
        scores["variants"]["aided"],
        scores["variants"]["fine-tuned"],
        scores["ensemble"],
    ):
        (verdict,) = record["verdicts"]
        assert (verdict["units"], verdict["seeds_covered"]) == (60, True)
        assert record["f1"] == record["cv_f1"] > 0.8
        assert {row["split"] for row in record["scores"]} == {"cv"}
    card = (project.model("model") / "README.md").read_text()
    assert "| train | 60 |" in card
    assert f"| {Summary.load(project.summary).estimate('model')} |" in card
    assert Tagger.load(project.model("model")).tag("the fan stuck today") == [
        Span(4, 13, "Trouble")
    ]


def test_the_headline_is_never_above_the_winners_own_score(project):
    summary = Summary.load(project.summary)
    headline, own = summary.headline("model"), summary.saved_as("model")[0].test
    assert headline["f1_low"] <= headline["f1"] <= own["f1"] <= headline["f1_high"]
    with chdir(project.root):
        said = "".join(describe_outcome(project))
    assert f"is {100 * headline['f1']:.1f} ({100 * headline['f1_low']:.1f} to" in said
    assert f"to {100 * headline['f1_high']:.1f}) on 60 documents" in said
    assert "in 5 <b>folds" in project.page.read_text()


def test_the_review_list_names_a_slip_once(project):
    lines = (project.review / "findings.jsonl").read_text().splitlines()
    assert ['"slip"' in line for line in lines] == [True] + [False] * (len(lines) - 1)


def test_every_variant_uses_the_encoder_that_the_probe_chose(project):
    scores = read_json(project.probe / "scores.json")
    used = {
        read_json(project.encoder(name))["name"] for name in ("baseline", "aided", "fine-tuned")
    }
    assert len(scores) == 2
    assert [scores[name] for name in used] >= [max(scores.values()) - 0.01]
    assert len(used) == 1


def test_labels_that_can_only_be_memorised_score_as_chance(tmp_path, tiny_encoder):
    chance = random.Random(1)
    names = sorted({"".join(chance.choices("abcdefghijklmnop", k=5)) for _ in range(100)})
    labels = {name: chance.choice("WXYZ") for name in names}
    documents = [
        document([["saw", name]] * 2, [[Span(1, 2, label)]] * 2, name)
        for name, label in labels.items()
    ]
    write_corpus(tmp_path / "noise.jsonl", documents, "tagloom")
    project = make(
        tmp_path / "project",
        tmp_path / "noise.jsonl",
        encoder={"name": tiny_encoder},
        run=["baseline"],
        train=BRIEF | {"projection": 64, "hidden": 64, "epochs": 25, "batch_size": 32},
    )
    run_here(project)
    summary = Summary.load(project.summary)
    assert {each.system.title for each in summary.listed()} == {"baseline", "crf", "ensemble"}
    assert max(each.test["f1"] for each in summary.listed()) < 0.45
    found = Tagger.load(project.model("model-crf")).tag_many(f"saw {name}" for name in names)
    assert [spans[0].label for spans in found] == list(labels.values())


def trained_again(project):
    run_here(project, "train")
    trained = project.trained("aided", 1)
    return [(trained / name).read_bytes() for name in (f"{FINAL}/{WEIGHTS_FILE}", HELD_OUT_FILE)]


@pytest.fixture
def threads():
    usual = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(usual)


def test_a_stopped_run_repeats_no_finished_fold(copy, monkeypatch):
    set_params(copy.root, run=["aided"])
    whole, real, started = trained_again(copy), runs.train_network, []

    def stop_at_the_fourth(*arguments):
        started.append(arguments)
        if len(started) == 4:
            raise RuntimeError("stopped")
        return real(*arguments)

    monkeypatch.setattr(runs, "train_network", stop_at_the_fourth)
    with pytest.raises(RuntimeError, match="stopped"):
        trained_again(copy)
    assert trained_again(copy) == whole
    assert len(started) == 7
    assert not list(copy.checkpoints.iterdir())


def test_a_second_process_takes_half_the_runs_and_changes_nothing(copy, monkeypatch, threads):
    set_params(copy.root, run=["aided"])
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("TAGLOOM_DEVICE", "cpu")
    threads(1)
    alone, real, here = trained_again(copy), runs.train_network, []
    threads(2)
    monkeypatch.setattr(runs, "HELPED_WORDS", 0)
    monkeypatch.setattr(runs, "train_network", lambda *given: here.append(1) or real(*given))
    assert trained_again(copy) == alone
    assert len(here) == 3


def test_a_setting_that_needs_a_dev_split_gets_one_and_a_note(copy):
    set_params(copy.root, corpus={"split": {"dev": 0.3}}, run=[])
    assert "`corpus.split.folds` is not used" in "".join(cautions(load_params(copy.params)))
    run_here(copy, "settings", "prepare")
    counts = read_json(copy.corpus_report / "summary.json")["a"]
    assert counts["folds"] == 0
    assert counts["sizes"]["dev"]["documents"] > 10


def test_a_quick_run_gives_a_neural_model_and_leaves_the_results_alone(copy):
    before = copy.scores.read_bytes(), copy.params.read_bytes()
    said = tagloom("run", "--quick", cwd=copy.root)
    quick = Layout(copy.quick)
    assert "The model is saved in quick/out/model." in said
    assert "A first, rougher model is in quick/out/model-crf." in said
    assert "too little test text for a score" in said
    assert not re.search(r"\d\.\d", said.partition("The model is saved")[2])
    assert read_json(quick.scores)["variants"]["baseline"]["f1"] > 0.8
    assert (copy.scores.read_bytes(), copy.params.read_bytes()) == before
