"""A project with a dev file: dev chooses, then trains too, and test never trains."""

import random
import shutil

import pytest

from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.evaluation.summary import Summary
from tagloom.formats.registry import write_corpus
from tagloom.project.create import create_project
from tagloom.project.params import cautions, load_params
from tagloom.project.request import Request
from tagloom.text.document import Span
from tests.projects import run_here, set_params
from tests.tiny import document

_chance = random.Random(1)
_names = sorted({"".join(_chance.choices("abcdefghijklmnop", k=5)) for _ in range(150)})
# Labels that can only be memorised, so a tagger knows a split only if it trained on it.
LABELS = {
    split: {name: _chance.choice("WXYZ") for name in _names[at::3]}
    for at, split in enumerate(("train", "dev", "test"))
}
MEMORISING = {"projection": 64, "hidden": 64, "learning_rate": 0.02, "dropout": 0}
MEMORISING |= {"epochs": 25, "min_updates": 1, "batch_size": 32}


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    home = tmp_path_factory.mktemp("refit")
    for split, labels in LABELS.items():
        documents = [
            document([["saw", name]] * 2, [[Span(1, 2, label)]] * 2, name)
            for name, label in labels.items()
        ]
        write_corpus(home / f"{split}.jsonl", documents, "tagloom")
    request = Request(**{split: home / f"{split}.jsonl" for split in LABELS})
    assert "`split: {refit: true}`" in create_project(home / "p", request)[-1]
    set_params(
        home / "p",
        corpus={"split": {"refit": True}},
        encoder={"name": tiny_encoder},
        run=["baseline"],
        seeds=[1],
        train=MEMORISING,
        fast={"max_words": 500, "passes": 4},
    )
    run_here(Layout(home / "p"))
    return Layout(home / "p")


def share_known(project, model, split):
    found = Tagger.load(project.model(model)).tag_many(f"saw {name}" for name in LABELS[split])
    pairs = zip(found, LABELS[split].values(), strict=True)
    return sum([e.label for e in spans] == [label] for spans, label in pairs) / len(LABELS[split])


@pytest.mark.parametrize("model", ["model", "model-crf"])
def test_a_saved_model_knows_train_and_dev_but_not_test(project, model):
    assert min(share_known(project, model, split) for split in ("train", "dev")) > 0.8
    assert share_known(project, model, "test") < 0.5
    assert "learned from train and dev" in (project.model(model) / "README.md").read_text()


def test_no_score_comes_from_a_tagger_that_had_learned_that_text(project):
    results = Summary.load(project.summary).listed()
    assert {each.system.title for each in results} == {"baseline", "crf", "ensemble", "fast model"}
    assert max(f1 for each in results for f1 in (each.held_out_f1, each.test["f1"])) < 0.5
    assert share_known(project, "model-fast", "dev") < 0.5


def test_each_document_is_counted_once_and_the_report_says_that_dev_trained(project):
    counts = read_json(project.corpus_report / "summary.json")["a"]
    assert [each["documents"] for each in counts["sizes"].values()] == [50, 50, 49]
    assert (counts["spans"]["read"], counts["duplicates"]) == (298, [])
    assert "before it learned from them too" in project.page.read_text()


@pytest.mark.parametrize("refit", [True, False])
def test_dev_can_be_kept_out_and_the_papers_recipe_keeps_it_out(project, tmp_path, refit):
    copy = Layout(shutil.copytree(project.root, tmp_path / "copy"))
    recipe = "paper" if refit else "laptop"
    set_params(copy.root, corpus={"split": {"refit": refit}}, train={"recipe": recipe})
    run_here(copy, "settings", "prepare", "crf", "export_crf")
    assert share_known(copy, "model-crf", "dev") < 0.5 < share_known(copy, "model-crf", "train")
    said = " ".join(cautions(load_params(copy.params)))
    assert ("`corpus.split.refit` is not used" in said) == refit
