"""Nested spans and a glossary, through every stage and into saved models."""

import json
import random
import shutil

import pytest

from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.summary import Choice, Summary
from tagloom.formats.registry import write_corpus
from tagloom.models.predictions import load_spans
from tagloom.project.create import create_project
from tagloom.project.request import Request
from tagloom.tagging.model import Model
from tagloom.text.document import Span
from tagloom.text.spans import inner_spans
from tests.projects import make, run_here, set_params
from tests.tiny import document, nested_reports, reports

BRIEF = {"projection": 24, "hidden": 16, "learning_rate": 0.02, "epochs": 8, "min_updates": 1}
BRIEF |= {"batch_size": 8, "dropout": 0}


def saved(project, system, folder):
    """The system's model, checked against what the pipeline predicted with it."""
    summary = Summary.load(project.summary)
    summary.models["model"] = Choice(system=system, run="1")
    summary.save(project.summary)
    run_here(project, "export")
    model = shutil.move(project.model("model"), folder / "moved")
    if test := Prepared(project.corpus).split("test"):
        expected = load_spans(project.root / summary.results[system].system.predictions(), "test")
        found = [each.spans for each in Model(model).tag_chunk(test)]
        assert found == [list(each.spans) for each in expected]
    return Tagger.load(model)


@pytest.fixture(scope="module")
def nested(tmp_path_factory, tiny_encoder):
    home, documents = tmp_path_factory.mktemp("nested"), nested_reports(70, 1)
    slipped = document([["the", "pump", "leaked", "today"]], [[Span(1, 3, "Trouble")]], "x")
    write_corpus(home / "nested.jsonl", [*documents, slipped], "tagloom")
    write_corpus(home / "other.jsonl", reports(30, 5, "Fault", "Item"), "tagloom")
    variants = {"joint": {"views": {"other": "joint", "method": "context", "n_aug": 2}}}
    project = make(
        home / "project",
        home / "nested.jsonl",
        home / "other.jsonl",
        encoder={"name": tiny_encoder},
        train=BRIEF,
        variants=variants,
        run=["baseline", "joint"],
        seeds=[1],
        ensemble={"enabled": True},
        review={"include_test": True},
    )
    run_here(project)
    return project


def test_no_span_is_left_out_and_every_system_finds_inner_ones(nested):
    counts = read_json(nested.corpus_report / "summary.json")["a"]
    assert (counts["layers"], counts["spans"]["left_out"]) == (2, 0)
    results = Summary.load(nested.summary).listed()
    assert {"baseline", "joint", "crf", "crf + trans", "ensemble"} <= {
        each.system.title for each in results
    }
    for each in results:
        assert each.inner_recall > 0.7 or each.system.role == "reference", each.system.title
    assert read_json(nested.scores)["crf"]["inner_recall"] > 0.9
    assert "inside or across another" in nested.page.read_text()


def test_a_missing_inner_span_tops_the_review_list(nested):
    first = json.loads((nested.review / "findings.jsonl").read_text().splitlines()[0])
    assert (first["document"], first["kind"], first["present"]) == ("x", "missing span", [])
    assert first["suggested"] == [{"start": 4, "end": 8, "label": "Part", "text": "pump"}]


@pytest.mark.parametrize("system", ["crf", "baseline", "ensemble"])
def test_a_saved_model_tags_a_part_in_a_trouble_and_a_part_in_a_part(nested, tmp_path, system):
    tagger = saved(nested, system, tmp_path)
    assert tagger.tag("at valve stuck again") == [Span(3, 8, "Part"), Span(3, 14, "Trouble")]
    assert tagger.tag("the fan belt again") == [Span(4, 12, "Part"), Span(8, 12, "Part")]


def test_one_layer_trains_flat_and_says_what_it_left_out(nested, tmp_path):
    flat = Layout(shutil.copytree(nested.root, tmp_path / "flat"))
    set_params(flat.root, corpus={"layers": 1})
    run_here(flat, "settings", "prepare")
    train = load_spans(nested.corpus, "train")
    left_out = read_json(flat.corpus_report / "summary.json")["a"]["spans"]["left_out"]
    assert left_out == sum(len(inner_spans(each)) for each in train) > 0


@pytest.fixture(scope="module")
def with_glossary(tmp_path_factory, tiny_encoder):
    """Only the glossary can tell which of these made-up words are parts."""
    home, chance = tmp_path_factory.mktemp("glossary"), random.Random(1)
    names = sorted({"".join(chance.choices("abcdefghijklmnop", k=4)) for _ in range(400)})
    chance.shuffle(names)
    parts = [*names[::2], "zzzz"]
    documents = [
        document([["we", "saw", name, "today"]], [[Span(2, 3, "Part")] * (name in parts)], name)
        for name in names
    ]
    write_corpus(home / "corpus.jsonl", documents, "tagloom")
    (home / "terms.csv").write_text("".join(f"{name.upper()},Equipment\n" for name in parts))
    project = Layout(home / "project")
    request = Request(home / "corpus.jsonl", glossary=home / "terms.csv", encoder=tiny_encoder)
    assert any(f"glossary: {len(parts)} terms" in e for e in create_project(project.root, request))
    set_params(
        project.root,
        train=BRIEF,
        run=["baseline", "glossary"],
        variants={"glossary": {"views": {"glossary": True}}},
    )
    run_here(project)
    return project


def test_the_glossary_helps_both_taggers(with_glossary):
    scores = read_json(with_glossary.scores)
    for record in (scores["glossary"], scores["variants"]["glossary"]):
        assert (record["verdict"], record["f1"]) == ("helps", 1)
    assert scores["models"]["model-crf"]["system"] == "crf + glossary"


@pytest.mark.parametrize("system", ["crf + glossary", "glossary"])
def test_a_saved_model_carries_its_glossary(with_glossary, tmp_path, system):
    tagger = saved(with_glossary, system, tmp_path)
    assert tagger.tag_many(["we saw zzzz today", "we saw zzzy today"]) == [
        [Span(7, 11, "Part")],
        [],
    ]
