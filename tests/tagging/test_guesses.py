"""Ids, attributes and relations on their way from a model to the output."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tagloom.formats.registry import read_corpus
from tagloom.tagging.bulk import BulkRun
from tagloom.tagging.destination import Destination
from tagloom.tagging.guesses import ChunkGuesses
from tagloom.tagging.model import Model
from tagloom.tagging.sources import InputOptions, TextInput
from tagloom.tagging.thresholds import SpanFilter
from tagloom.tagging.workers import run_locally
from tagloom.text.document import Document, Guesses, Relation

TEXT = "The valve leaked at 1."
HAS = Relation("T0", "T1", "has", 0.5)
ROWS = [(4, 9, "Part", 0.8565, "T0", {"側": 0}), (10, 16, "Trouble", 0.6307, "T1", {"側": 1})]


def linked(found):
    spans = [replace(s, id=f"T{n}", attributes={"側": n}) for n, s in enumerate(found.spans)]
    return Guesses(spans, (HAS,))


def linking_job(model, documents):
    return ChunkGuesses(list(map(linked, model.tag_chunk(documents))))


class LinkingModel(Model):
    chunks_left = 99

    def tag_chunk(self, documents):
        if not self.chunks_left:
            raise KeyboardInterrupt
        self.chunks_left -= 1
        return list(map(linked, super().tag_chunk(documents)))


def is_whole(spans, relations):
    return [s.row() for s in spans] == ROWS and [(r, r.score) for r in relations] == [(HAS, 0.5)]


def run(model, folder, lines, **options):
    (folder / "in.txt").write_text(f"{TEXT}\n" * lines)
    source = TextInput(folder / "in.txt", InputOptions(), "en")
    totals = BulkRun(model, source, Destination(folder / "out.jsonl", None), 1, **options).run()
    return totals, read_corpus(folder / "out.jsonl").documents


def test_they_come_back_from_worker_processes(model):
    tagged = list(run_locally(Model(model), iter([[Document(1, TEXT)]] * 4), 2, linking_job))
    assert [is_whole(*found.by_document[0]) for _, found in tagged] == [True] * 4


def test_they_survive_a_stop_and_a_resume(model, tmp_path):
    stopping = LinkingModel(model)
    stopping.chunks_left = 1
    with pytest.raises(KeyboardInterrupt):
        run(stopping, tmp_path, 1001)
    totals, documents = run(LinkingModel(model), tmp_path, 1001)
    assert (totals.resumed, len(documents)) == (1000, 1001)
    assert all(is_whole(each.guesses, each.relations) for each in documents)


def test_a_span_that_is_left_out_for_its_score_takes_its_relation_along(model, tmp_path):
    _, (document,) = run(LinkingModel(model), tmp_path, 1, keep=SpanFilter(0.7))
    assert ([span.row() for span in document.guesses], document.relations) == (ROWS[:1], ())


def test_a_journal_that_release_0_3_left_is_resumed(tag):
    Path("in.txt").write_text(f"{TEXT}\nNothing else happened.\n")
    (journal := Path("out.jsonl.tagloom-resume")).mkdir()
    (journal / "chunks.jsonl").write_bytes(b'[[[4,9,"Part",0.8565],[10,16,"Trouble",0.6307]],[]]\n')
    run_record = {
        "version": 1,
        "model": "ee7e723bd239f2a8ed2c2dae924674604df502d6b7fea67b0cc7e1e0346c5091",
        "input": "0696a62131d191ea55829dbb8d4289f0b40b9e7a1f0b36872ace2f40e427025a",
    }
    (journal / "run.json").write_text(json.dumps(run_record))
    assert "(2 resumed)" in tag("in.txt", "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_bytes() == tag("in.txt").stdout_bytes
