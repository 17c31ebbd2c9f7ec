"""A corpus with relations and an attribute, from the run to each way of giving them out."""

import json
from contextlib import chdir
from dataclasses import replace

import pytest

from tagloom import Tagger
from tagloom.core.errors import TagloomError
from tagloom.corpus.prepared import Prepared
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.models.details.finder import HEAD_FILE
from tagloom.models.systems import System
from tagloom.tagging.export import export_model
from tagloom.tagging.manifest import DETAILS_FOLDER, read_manifest
from tagloom.tagging.model import Model
from tagloom.text.details import details_of
from tagloom.text.document import Document
from tests.labelling.work import by_id, command, edit, rows_of
from tests.linked import linked_reports
from tests.projects import make, run_here, set_params
from tests.tagging.serving.conftest import Server
from tests.tiny import FINE_TUNED

MODELS = ("model", "model-fast", "model-crf")
TEXT = "we saw pump again leaked from valve today"
ARCHIVE = f"text,site\n{TEXT},North\nwe saw fan no stuck at belt today,South\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    home = tmp_path_factory.mktemp("details")
    write_corpus(home / "own.jsonl", linked_reports(60, 1), "tagloom")
    project = make(
        home / "project",
        home / "own.jsonl",
        corpus={"split": {"folds": 2}},
        encoder={"name": tiny_encoder},
        run=["fine-tuned"],
        variants={"fine-tuned": {"fine_tune": FINE_TUNED["fine_tune"] | {"updates": 400}}},
        fast={"enabled": True, "max_words": 1500, "hidden": 32, "passes": 6},
    )
    (project.root / "data/old.csv").write_text(ARCHIVE)
    set_params(
        project.root, corpus={"files": {"train": "data/train.jsonl", "archive": "data/old.csv"}}
    )
    run_here(project)
    return project


@pytest.mark.parametrize("model", MODELS)
def test_every_model_learns_them_and_is_judged_out_of_fold(project, model):
    found = Tagger.load(project.model(model)).tag_document(TEXT)
    assert [(found.phrase(e.head), e.label, found.phrase(e.tail)) for e in found.relations] == [
        ("leaked", "in", "valve")
    ]
    assert found.relations[0].score > 0.8
    assert found.spans[1].attributes == {"state": "mended"}
    scores = read_manifest(project.model(model)).detail_scores
    assert min(scores[kind]["own_spans"]["f1"] for kind in ("relation", "attribute")) > 0.9
    assert scores["relation"]["verdict"]["verdict"] == "helps"
    assert "| causes |" in (project.model(model) / "README.md").read_text()


def test_the_fine_tuned_taggers_head_is_saved_and_gives_what_the_run_scored(project, tmp_path):
    system, corpus = System.load(project.variants / "fine-tuned"), Prepared(project.corpus)
    export_model(system, "1", corpus, "exact", {"tagloom": "0"}, tmp_path, finders=project.details)
    assert (tmp_path / DETAILS_FOLDER / HEAD_FILE).is_file()
    assert read_manifest(tmp_path).detail_scores["relation"]["gold_spans"]["f1"] > 0.95
    test = linked_reports(10, 2)
    found = map(Document.with_guesses, test, Model(tmp_path).tag_chunk([*test, Document(0, "")]))
    assert [set(details_of(each)) for each in found] == [set(details_of(each)) for each in test]


def test_the_report_shows_them(project):
    assert "better than linking nearest neighbours" in project.page.read_text()


def test_tag_writes_them_to_every_table_and_they_read_back(project, tmp_path):
    def tag(name, *options):
        command(
            "tag",
            project.model("model-crf"),
            project.data / "old.csv",
            "-o",
            tmp_path / name,
            *options,
        )
        return tmp_path / name

    first, second = rows_of(tag("links.csv", "--by-relation"))
    assert [first[key] for key in ("site", "head_phrase", "relation", "tail_phrase")] == [
        *("North", "leaked", "in", "valve")
    ]
    assert first["head_attributes"] == "state=mended" and "denied" in second["head_attributes"]
    assert [row["attributes"] for row in rows_of(tag("spans.csv", "--by-span"))][:2] == [
        "",
        "state=mended",
    ]
    assert rows_of(tag("wide.csv"))[0]["relations"] == "leaked > in > valve"
    exact, wide = (read_corpus(tag(name)).documents for name in ("all.jsonl", "wide.xlsx"))
    assert [set(details_of(each)) for each in wide] == [set(details_of(each)) for each in exact]
    assert {"relations", "attributes"}.isdisjoint(wide[0].meta)
    # Nobody labels `denied` in this project, so a labelling tool would have no place for it.
    assert "denied" not in tag("tasks.json").read_text()


@pytest.mark.parametrize("name", ["links.csv", "links.parquet"])
def test_a_table_of_relations_is_not_taken_for_all_the_spans(project, tmp_path, name):
    model, archive = project.model("model-crf"), project.data / "old.csv"
    command("tag", model, archive, "-o", tmp_path / name, "--by-relation")
    with pytest.raises(TagloomError, match="without --by-relation"):
        read_corpus(tmp_path / name)


def test_score_and_compare_judge_them(project, tmp_path):
    write_corpus(gold := tmp_path / "gold.jsonl", test := linked_reports(30, 2))
    write_corpus(
        fewer := tmp_path / "fewer.jsonl", [replace(d, relations=d.relations[2:]) for d in test]
    )
    command("tag", project.model("model-crf"), gold, "-o", found := tmp_path / "found.jsonl")
    scores = json.loads(command("score", gold, fewer, "--json"))
    assert (scores["f1"], scores["relations"]["f1"], scores["attributes"]["f1"]) == (1, 0.5, 1)
    assert "Verdict: helps" in command("compare", gold, fewer, found).partition("Relations:")[2]


def test_the_server_gives_them_to_programs_and_to_label_studio(project):
    setup = """<View><Relations><Relation value="in"/></Relations><Text name="t" value="$text"/>
    <Labels name="l" toName="t"><Label value="Part"/><Label value="Fault"/></Labels>
    <Choices name="state" toName="t" perRegion="true"><Choice value="mended"/></Choices></View>"""
    server = Server(model=project.model("model-crf"))
    try:
        (plain,) = server.ask("/tag", {"texts": [TEXT]})[1]["results"]
        tasks = {"tasks": [{"data": {"text": TEXT}}], "label_config": setup}
        (prediction,) = server.ask("/predict", tasks)[1]["results"]
    finally:
        server.stop()
    _, leaked, valve = plain["spans"]
    assert [(e["head"], e["tail"]) for e in plain["relations"]] == [(leaked["id"], valve["id"])]
    *_, arrow, choice = prediction["result"]
    assert (arrow["from_id"], arrow["to_id"], arrow["labels"]) == ("span2", "span3", ["in"])
    assert (choice["id"], choice["from_name"], choice["value"]["choices"]) == (
        "span2",
        "state",
        ["mended"],
    )


def test_next_offers_its_guesses_and_no_mark_from_a_cue(project):
    with chdir(project.root):
        command("next", "batch.csv", "--count", 2)
        rows = {row["text"]: row for row in rows_of("batch.csv")}
        assert rows[TEXT]["relations"] == "leaked > in > valve"
        assert rows[TEXT]["attributes"] == "leaked: state=mended"
        assert len(rows) == 2 and not any("denied" in row["attributes"] for row in rows.values())
        command("add", edit("batch.csv", *[{"checked": "x", "relations": ""}] * 2), "--yes")
        assert by_id(rows[TEXT]["id"]).relations == ()


def test_a_users_cue_reaches_the_model_without_any_training(project):
    set_params(project.root, cues={"in_doubt": ["... today"]})
    run_here(project, "settings", "export_crf")
    assert Tagger.load(project.model("model-crf")).tag(TEXT)[2].attributes == {"in_doubt": True}
