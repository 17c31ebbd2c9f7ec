"""A label that came late: the documents that nobody checked for it must not teach its absence."""

from contextlib import chdir
from dataclasses import replace

import pytest

from tagloom import Span, Tagger
from tagloom.core.files import read_json
from tagloom.evaluation.files import Scorer
from tagloom.evaluation.review.findings import load_findings
from tagloom.evaluation.summary import Summary
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.labelling.state import CorpusState
from tagloom.text.document import with_only
from tests.projects import make, run_here, tagloom
from tests.tiny import FINE_TUNED, reports

BRIEF = {"projection": 24, "hidden": 16, "learning_rate": 0.02, "epochs": 6, "min_updates": 1}
BRIEF |= {"batch_size": 8, "dropout": 0}
WHOLE = reports(75, 1)
EARLY = [replace(e, checked_for=frozenset({"Part"})) for e in with_only({"Part"}, WHOLE[:50])]
PARTLY = [*EARLY, *WHOLE[50:]]


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    home = tmp_path_factory.mktemp("partly")
    write_corpus(home / "own.jsonl", PARTLY, "tagloom")
    write_corpus(home / "other.jsonl", reports(30, 3, "Fault", "Item"), "tagloom")
    project = make(
        home / "project",
        home / "own.jsonl",
        home / "other.jsonl",
        corpus={"split": {"folds": 2}},
        encoder={"name": tiny_encoder},
        run=["fine-tuned", "baseline", "shared"],
        variants={"fine-tuned": {"fine_tune": FINE_TUNED["fine_tune"] | {"updates": 240}}},
        train=BRIEF,
        fast={"enabled": True, "max_words": 1500, "hidden": 32, "passes": 4},
    )
    run_here(project)
    return project


def test_every_kind_of_model_learns_it_and_is_scored_only_where_it_was_checked(project):
    results = Summary.load(project.summary).listed()
    assert {"crf", "neural", "fine-tuned", "fast"} <= {each.system.kind for each in results}
    for result in (each for each in results if each.system.role != "reference"):
        (row,) = (row for row in result.test_rows if row["label"] == "Trouble")
        assert min(row["recall"], row["precision"]) > 0.75, result.system.name
    for model in ("model", "model-fast", "model-crf"):
        found = Tagger.load(project.model(model)).tag("we saw pump leaked today")
        assert found == [Span(7, 18, "Trouble")], model


def test_the_review_list_does_not_miss_it_where_nobody_looked(project):
    early = {each.id for each in EARLY}
    found = (each for each in load_findings(project.review) if each.document in early)
    assert "Trouble" not in {quote.label for each in found for quote in each.suggested}
    (notice,) = read_json(project.corpus_report / "summary.json")["a"]["notices"]
    assert notice["values"] == {"label": "Trouble", "count": 50, "total": 75}


def test_score_passes_over_what_the_gold_file_was_not_checked_for(tmp_path):
    write_corpus(tmp_path / "gold.jsonl", PARTLY, "tagloom")
    write_corpus(tmp_path / "found.jsonl", WHOLE, "tagloom")
    scorer = Scorer.read(tmp_path / "gold.jsonl", ReadOptions(), "exact")
    assert scorer.score(tmp_path / "found.jsonl", ReadOptions())[None].f1 == 1
    assert scorer.compare(*[tmp_path / "found.jsonl"] * 2, ReadOptions())[None][0].f1 == 1


def test_next_offers_the_old_documents_for_it_and_add_keeps_their_other_labels(project):
    said = tagloom("next", "old.jsonl", "--label", "trouble", cwd=project.root, fails=True)
    assert "spells trouble as Trouble" in said
    said = tagloom("next", "old.jsonl", "--label", "Trouble", "--count", 30, cwd=project.root)
    assert "left to check after these: 20" in said
    batch = read_corpus(project.root / "old.jsonl").documents
    assert {span.label for each in batch for span in each.guesses} == {"Trouble"}
    truth = {each.id: each.spans for each in with_only({"Trouble"}, WHOLE)}
    done = [replace(each, spans=truth[each.id], guesses=None) for each in batch]
    write_corpus(project.root / "done.jsonl", done, "tagloom")
    tagloom("add", "done.jsonl", cwd=project.root)
    with chdir(project.root):
        now = {each.id: each for each in CorpusState.read(project).labelled}
    offered = {each.id for each in batch}
    for whole, before in zip(WHOLE, PARTLY, strict=True):
        expected = whole if whole.id in offered else before
        assert now[whole.id].spans == expected.spans
        assert now[whole.id].speaks_of("Trouble") == expected.speaks_of("Trouble")
    assert "Wrote 20 " in tagloom("next", "rest.jsonl", "--label", "Trouble", cwd=project.root)
    said = tagloom("next", "none.jsonl", "--label", "Trouble", cwd=project.root, fails=True)
    assert "in an earlier batch" in said
