"""The pipeline under real DVC, with a real small encoder. The tests share one project."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from benchmarks.project import make_project, summary_of
from tagloom import Tagger
from tagloom.core.layout import Layout
from tagloom.evaluation.summary import Summary
from tagloom.formats.registry import write_corpus
from tagloom.models.predictions import load_spans
from tests.tiny import as_paragraphs, reports

# Notes each settings file that a stage opens, to hold against what it declares.
AUDIT = """
import os, sys
def note(event, arguments):
    opens = event == "open" and str(arguments[0]).startswith("out/settings/")
    if opens and sys.orig_argv[2] == "stages":
        with open(os.environ["SETTINGS_LOG"], "a") as log:
            log.write(" ".join(sys.orig_argv[2:]) + "\\t" + str(arguments[0]) + "\\n")
sys.addaudithook(note)
"""


class Project:
    def __init__(self, folder):
        self.folder = folder / "project"
        (folder / "sitecustomize.py").write_text(AUDIT)
        self.log = folder / "settings.log"
        self.environment = os.environ | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(folder),
            "SETTINGS_LOG": str(self.log),
            "HF_HUB_OFFLINE": "1",
        }

    def call(self, *command, fails=False):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr if fails else done.stdout

    def stages_run(self, *command):
        return set(re.findall(r"Running stage '(\w+)", self.call("dvc", *command)))

    def restore(self):
        self.call("git", "checkout", "--quiet", ".")
        self.call("dvc", "checkout", "--force")


@pytest.fixture(scope="module")
def finished(tmp_path_factory, tiny_encoder):
    project = Project(tmp_path_factory.mktemp("dvc"))
    make_project(
        project.folder,
        corpus={"files": {"train": "data/tiny.conll"}},
        other={"files": {}},
        encoder={"name": tiny_encoder},
        train={
            "projection": 24,
            "hidden": 16,
            "learning_rate": 0.02,
            "dropout": 0,
            "min_updates": 100,
        },
        variants={"baseline": {"views": {"method": "randpad", "n_aug": 2}}},
        run=["baseline"],
        seeds=[1],
    )
    write_corpus(project.folder / "data/tiny.conll", reports(60, 1), "conll")
    project.call("git", "config", "user.name", "Tagloom tests")
    project.call("git", "config", "user.email", "tests@example.invalid")
    project.order = re.findall(r"Running stage '(\w+)", project.call("dvc", "repro"))
    project.call("git", "add", ".")
    project.call("git", "commit", "--quiet", "-m", "First run")
    project.opened = project.log.read_text()
    return project


@pytest.fixture
def project(finished):
    yield finished
    finished.restore()


def test_the_main_job_scores_a_tagger_and_a_second_run_does_nothing(finished):
    summary = summary_of(finished.folder)
    assert 0.8 < summary["variants"]["baseline"]["f1"] <= 1
    assert (finished.folder / "reports/index.html").is_file()
    assert "up to date" in finished.call("dvc", "repro")
    assert finished.call("git", "status", "--porcelain") == ""


def test_the_crf_is_saved_before_any_slower_work(finished):
    assert finished.order.index("export_crf") < finished.order.index("augment")


def test_the_saved_model_gives_the_pipelines_predictions(finished):
    chosen, run = Summary.load(Layout(finished.folder).summary).saved_as("model")
    predicted = load_spans(finished.folder / chosen.system.predictions(run), "test")
    tagger = Tagger.load(finished.folder / "out/model")
    assert any(each.spans for each in predicted)
    assert [tuple(spans) for spans in tagger.tag_many(as_paragraphs(predicted))] == [
        each.spans for each in predicted
    ]


def test_each_stage_reads_the_settings_that_it_declares(finished):
    opened = {}
    for line in finished.opened.splitlines():
        command, path = line.split("\t")
        opened.setdefault(f"python -m {command}", set()).add(path)
    assert len(opened) > 10
    for stage in YAML(typ="safe").load(finished.folder / "dvc.lock")["stages"].values():
        declared = {dep["path"] for dep in stage["deps"] if dep["path"].startswith("out/settings")}
        read = opened.get(stage["cmd"], set())
        # Those that are off here stop early.
        if not re.search(" (share_|crf_glossary|ensemble|teacher|lessons|student)", stage["cmd"]):
            assert all(any(path.startswith(dep) for path in read) for dep in declared), stage["cmd"]


def test_a_new_match_rule_reruns_scores_alone(project):
    ran = project.stages_run("exp", "run", "-S", "evaluation.match=overlap")
    assert "summary" in ran
    assert not ran & {"prepare", "augment", "extract", "train", "predict", "vote", "crf"}
    assert summary_of(project.folder)["match"] == "overlap"


def test_a_new_learning_rate_never_reruns_the_encoder(project):
    ran = project.stages_run("exp", "run", "-n", "slow", "-S", "train.learning_rate=1e-5")
    assert {"train", "predict", "vote"} <= ran
    assert not ran & {"prepare", "augment", "extract", "crf"}
    changes = json.loads(project.call("dvc", "metrics", "diff", "--json"))
    assert changes["reports/summary.json"]["variants.baseline.f1"]["diff"] < -0.3
    table = project.call("dvc", "exp", "show", "--csv")
    assert "variants.baseline.f1" in table
    assert "1e-05" in next(row for row in table.splitlines() if "slow" in row)


def test_clean_removes_only_vectors_that_are_out_of_date(project):
    [used] = (project.folder / "out/vectors").rglob("*.parquet")
    [shard] = (project.folder / ".tagloom/vectors").rglob(used.name)
    stale = shard.parent.with_name("0" * 32) / shard.name  # as older code named it
    stale.parent.mkdir()
    os.utime(shutil.copyfile(shard, stale), (0, 0))
    assert "stored vectors" in project.call("tagloom", "clean", "--yes")
    assert (shard.exists(), stale.exists()) == (True, False)
    assert "up to date" in project.call("dvc", "repro")


def test_a_queued_experiment_runs_the_code_as_it_was_queued(project):
    code = project.folder / "src/tagloom/evaluation/published.py"
    code.write_text(code.read_text().replace('"variants": {},', '"variants": {}, "queued": 7,'))
    project.call(
        "dvc", "exp", "run", "--queue", "-n", "later", "-S", "evaluation.match=head", "summary"
    )
    project.call("git", "checkout", "--quiet", ".")
    project.call("dvc", "exp", "run", "--run-all")
    project.call("dvc", "exp", "apply", "later")
    summary = summary_of(project.folder)
    assert (summary["match"], summary["queued"]) == ("head", 7)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("params.yaml", "hidden: 16", "hiden: 16", "did you mean `hidden`"),
        ("data/tiny.conll", "B-Part", "", "tiny.conll, line"),
    ],
)
def test_bad_input_stops_the_run_before_any_encoding(project, file, old, new, message):
    path = project.folder / file
    path.write_text(path.read_text().replace(old, new, 1))
    said = project.call("dvc", "repro", fails=True)
    assert message in said
    assert "Traceback" not in said
    assert "extract" not in said
