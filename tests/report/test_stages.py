"""The review and report stages, after a real run of the CRF and sharing chains."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tagloom.core.files import read_json, write_json
from tagloom.core.layout import Layout
from tagloom.evaluation.review.findings import load_findings
from tagloom.text.store import load_documents
from tests.projects import SAMPLES, make, run_here


def run_stage(name):
    run_here(Layout(Path.cwd()), name)


def page():
    return Path("reports/index.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("project"))
        files = SAMPLES / "reports.jsonl", SAMPLES / "maintenance.jsonl"
        brief = {"max_sentences": {"train": 80}}
        run_here(
            make(Path.cwd(), *files, corpus=brief | {"split": {"folds": 0}}, other=brief, run=[])
        )
        yield


def test_the_report_describes_the_saved_model():
    scores = read_json(Path("out/model/model.json"))["scores"]
    assert f"<strong>{scores['test']['recall']:.0%}</strong>" in page()
    cells = read_json(Path("reports/plots/confusions.json"))
    right = sum(cell["spans"] for cell in cells if cell["labelled"] == cell["predicted"])
    gold = sum(cell["spans"] for cell in cells if cell["labelled"] != "(no span)")
    assert round(right / gold, 4) == scores["dev"]["recall"]
    assert "<code>share_train" in page()
    assert 'the second is <bdi lang="en">data/other-train.jsonl' in page()
    assert "A pair is clear if that is over 40%" in page()
    assert "faster model" not in page()  # The CRF is the only one.


def test_the_test_split_is_reviewed_only_when_asked():
    for include_test, splits in ((True, {"train", "dev", "test"}), (False, {"train", "dev"})):
        settings = {"include_test": include_test, "max_findings": 9999}
        write_json(Path("out/settings/review.json"), settings)
        run_stage("review")
        assert {finding.split for finding in load_findings(Path("reports/review"))} == splits


def test_no_corpus_text_is_left_in_the_page_or_the_plots():
    def plots():
        return [path.read_text() for path in sorted(Path("reports/plots").iterdir())]

    documents = load_documents(Path("out/corpus/a/dev.jsonl"))
    phrases = {each.text[span.start : span.end] for each in documents for span in each.spans}
    secrets = ["train.jsonl", *(d.id for d in documents), *(p for p in phrases if " " in p)]
    before = plots()
    assert sum(secret in page() for secret in secrets) > 20
    write_json(Path("out/settings/report.json"), {"include_text": False})
    run_stage("report")
    assert plots() == before
    written = page() + "".join(plots())
    assert [secret for secret in secrets if secret in written] == []


def test_dvc_draws_the_plots():
    command = [sys.executable, "-m", "dvc", "plots", "show", "--json"]
    drawn = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    assert "errors" not in drawn
    points = drawn["data"]["systems"][0]["content"]["data"]["values"]
    assert points[0]["f1"] == read_json(Path("reports/summary.json"))["crf"]["f1"]
    assert drawn["data"]["confusions"][0]["content"]["data"]["values"]
