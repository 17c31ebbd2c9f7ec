"""Projects that releases 0.2 and 0.3 really made, with a run, added work and a batch still out."""

import json
import shutil
from contextlib import chdir
from functools import partial

import pytest

from tagloom import Tagger
from tagloom.formats.registry import read_corpus
from tagloom.project.tools import git
from tagloom.text.store import load_documents
from tests.labelling.work import edit, labelled, phrases, records_of, rows_of, save_records
from tests.projects import first_lines, released, set_params, tagloom


def spans_by_text(documents):
    return {each.text: {(s.start, s.end, s.label) for s in each.spans} for each in documents}


@pytest.fixture(scope="module", params=[("d688434", "0.2.0"), ("2a9167c", "0.3.0")], ids=str)
def old(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("old")
    then = partial(tagloom, PYTHONPATH=released(*request.param, home))
    archive = "".join(f"Pump {n} leaked, so we had to pump out the sump.\n" for n in range(30))
    (home / "old.txt").write_text(archive)
    own = first_lines("reports.jsonl", 30, home)
    then("init", "project", "--train", own, "--archive", "old.txt", cwd=home)
    set_params(root := home / "project", run=[], crf={"learner": "ap"})
    then = partial(then, cwd=root)

    then("next", "first.csv", "--count", 5)
    then("add", edit(root / "first.csv", {"checked": "x", "Part": "sump"}))
    corrected = records_of(own)[0]
    del corrected["spans"][0]
    then("add", save_records(root / "corrected.jsonl", [corrected]))
    then("run")
    then("next", "second.csv", "--count", 5)
    return root, corrected, json.loads(then("tag", "out/model", own).splitlines()[0])


def test_its_work_history_and_models_are_whole(old):
    root, corrected, tagged = old
    before = spans_by_text(load_documents(root / "out/corpus/a/train.jsonl"))
    assert len(before[corrected["text"]]) == len(corrected["spans"])
    assert rows_of(root / "first.csv")[0]["text"] in before
    tagloom("export", "whole.jsonl", cwd=root)
    assert spans_by_text(read_corpus(root / "whole.jsonl").documents) == before

    tagloom("history", "--get", 1, "-o", "model-1", cwd=root)
    found = Tagger.load(root / "model-1").tag(tagged["text"])
    assert found
    assert [(s.start, s.end) for s in found] == [(s["start"], s["end"]) for s in tagged["spans"]]


def test_its_batches_come_back_after_the_upgrade(old):
    root = old[0]
    tagloom("init", "--update", cwd=root)
    shutil.rmtree(root / ".tagloom")
    assert "Changed: 0 documents. Came back the same: 1." in tagloom("add", "first.csv", cwd=root)

    row, unchecked = rows_of(root / "second.csv")[:2]
    blank = dict.fromkeys(set(row) - {"id", "text", "spans", "meta", "checked"}, "")
    edit(root / "second.csv", blank | {"checked": "x", "Part": "sump"})
    tagloom("add", "second.csv", cwd=root)
    with chdir(root):
        now = {each.text: each for each in labelled()}
    assert phrases(now[row["text"]]) == [("sump", "Part")]
    assert "tagloom_origin" in now[row["text"]].meta
    assert unchecked["text"] not in now

    tagloom("next", "third.csv", "--count", 20, cwd=root)
    texts = [
        each["text"]
        for name in ("first", "second", "third")
        for each in rows_of(root / f"{name}.csv")
    ]
    assert len(set(texts)) == len(texts)
    assert "that of run 1" in tagloom("run", cwd=root)
    assert "tagloom/run-2" in git(root, "tag")
    assert tagloom("history", cwd=root).count("; crf") == 2
