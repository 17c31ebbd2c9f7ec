import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from tagloom.core.errors import TagloomError
from tagloom.evaluation.review.evidence import Opinion
from tagloom.evaluation.review.findings import Quote, load_findings, save_findings
from tagloom.evaluation.review.phrases import PhraseIndex
from tagloom.evaluation.review.places import PlaceFinder
from tagloom.evaluation.review.pooling import fit_weights, translate
from tagloom.evaluation.review.ranking import ReviewedSplit, rank
from tagloom.text.document import Document, Sentence, Span, sentences_of
from tagloom.text.parts import SOURCE_ID, SOURCE_START
from tagloom.text.tags import tag_set
from tagloom.text.words import word_spans_of

TAGS = tag_set(["Act", "Part"])
TEXT = "we swapped the feed pump today"
SENTENCE = Sentence(tuple(TEXT.split()), ((0, 2), (3, 10), (11, 14), (15, 19), (20, 24), (25, 30)))
ACT, PART = Span(3, 10, "Act"), Span(15, 24, "Part")
CLEAN = [Document(n, TEXT, (ACT, PART), (SENTENCE,), file="a.jsonl", line=n + 1) for n in range(60)]


def tags_of(documents):
    lengths = map(len, sentences_of(documents))
    return np.concatenate(list(map(PlaceFinder(TAGS).numbers, word_spans_of(documents), lengths)))


def opinion(documents=CLEAN):
    marginals = (0.95 * np.eye(len(TAGS))[tags_of(documents)] + 0.01).astype(np.float32)
    return Opinion(marginals, np.zeros(len(marginals), np.float32))


def findings_with(opinions=None, other=None, **changes):
    documents = [*CLEAN[:7], replace(CLEAN[7], **changes), *CLEAN[8:]]
    return rank(
        {"train": ReviewedSplit(documents, opinions or [opinion()], other)}, TAGS, documents
    )


@pytest.mark.parametrize(
    ("spans", "kind", "suggested"),
    [
        ((ACT,), "missing span", ["feed pump"]),
        ((ACT, PART, Span(25, 30, "Part")), "spurious span", []),
        ((ACT, Span(15, 24, "Act")), "wrong label", ["feed pump"]),
        ((ACT, Span(11, 24, "Part")), "wrong boundary", ["feed pump"]),
    ],
)
def test_the_wrong_label_comes_first_with_its_fix(spans, kind, suggested):
    first, *rest = findings_with(spans=spans)
    assert (first.kind, first.document, first.file, first.line) == (kind, 7, "a.jsonl", 8)
    assert [quote.text for quote in first.suggested] == suggested
    assert "in 59 other places" in first.reason
    assert first.score > 0.5 > max((each.score for each in rest), default=0)


def test_a_block_is_reported_as_its_source_document():
    meta = {SOURCE_ID: "log", SOURCE_START: 1000}
    first = findings_with(spans=(ACT, Span(16, 24, "Act")), id="log#2", meta=meta)[0]
    assert first.document == "log"
    assert first.present == (Quote(1016, 1024, "Act", "eed pump"),)
    assert first.context == "we swapped the [[feed pump]] today"


def test_views_and_the_other_corpus_are_given_as_reasons():
    sure = opinion()
    split = replace(sure, dissent=sure.dissent + 0.25)
    first = findings_with([sure, split], sure.marginals[:, ::-1], spans=(ACT,))[0]
    assert "2 of 2 held-out models" in first.reason
    assert "25% were outvoted" in first.reason
    assert "other corpus" in first.reason


def test_the_better_system_is_trusted_more():
    good = opinion().marginals
    poor = np.random.default_rng(0).permutation(good)
    weights = fit_weights([np.log(poor), np.log(good)], [0.5, 0.5], tags_of(CLEAN))
    assert weights[1] > 1 > 0.2 > weights[0]


def test_another_scheme_is_learned_from_co_occurrence():
    given = tags_of(CLEAN)
    theirs = np.eye(7, dtype=np.float32)[6 - given]
    assert (translate(theirs, given, len(TAGS)).argmax(axis=1) == given).all()


def test_a_phrase_never_votes_for_itself():
    documents = [CLEAN[0], CLEAN[1], replace(CLEAN[2], spans=(ACT,))]
    far, near = PhraseIndex(documents, TAGS).votes(documents)
    assert far[3].tolist() == [1, 0, 0, 1, 0]
    assert far[15].tolist() == [0, 0, 0, 2, 0]
    assert not near.any()


def test_an_empty_split_has_no_findings():
    assert rank({"dev": ReviewedSplit([], [])}, TAGS, CLEAN) == []


def test_findings_are_saved_as_text_and_read_back(tmp_path):
    findings = [replace(findings_with(spans=(ACT,))[0], context="=1+1 圧力\u2028", score=0.5)]
    save_findings(tmp_path / "review", findings)
    assert load_findings(tmp_path / "review") == findings
    with (tmp_path / "review/findings.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert row["context"].startswith("'=1+1 圧力")
    assert (row["present"], row["suggested"]) == ("no span", "Part: feed pump")
    assert "held-out model" in row["reason"]
    assert "held-out model" not in (tmp_path / "review/findings.jsonl").read_text("utf-8")


@pytest.mark.parametrize("has_codes", [False, True])
def test_a_list_of_version_1_opens(tmp_path, has_codes):
    finding = replace(findings_with(spans=(ACT,))[0], score=0.5)
    save_findings(tmp_path / "review", [finding])
    path = tmp_path / "review/findings.jsonl"
    record = json.loads(path.read_bytes()) | {"version": 1, "reason": finding.reason}
    if not has_codes:
        del record["reasons"]
    path.write_text(json.dumps(record) + "\n")
    assert load_findings(path.parent) == [finding if has_codes else replace(finding, reasons=())]


def test_a_newer_list_is_refused(tmp_path):
    (tmp_path / "findings.jsonl").write_text(json.dumps({"version": 3}) + "\n")
    with pytest.raises(TagloomError, match="newer"):
        load_findings(tmp_path)
