"""dvc.yaml says just what each stage uses."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from benchmarks.project import CHECKOUT
from tagloom.core.code import code_record
from tagloom.core.installed import project_pipeline
from tagloom.core.layout import Layout

STAGES = [
    entry.get("do", entry)
    for entry in YAML(typ="safe").load(CHECKOUT / "dvc.yaml")["stages"].values()
]


def script_of(stage):
    return stage["cmd"].split()[3]


SCRIPTS = sorted(set(map(script_of, STAGES)))


def test_each_stage_depends_on_its_own_code():
    for stage in STAGES[1:]:
        assert stage["deps"][-1] == f"out/code/{script_of(stage)}.json"


def test_a_projects_pipeline_names_no_code_folder():
    assert not re.search(r"-m stages|src/", project_pipeline().decode())


@pytest.mark.parametrize(
    ("file", "changed", "unchanged"),
    [
        ("models/neural/network.py", {"train", "predict"}, {"prepare", "extract", "crf"}),
        ("report/templates/report.css", {"report"}, {"summary", "export", "train"}),
        ("evaluation/verdict.py", {"summary"}, {"train", "vote", "share_train"}),
    ],
)
def test_an_edit_changes_the_fingerprints_of_its_users_alone(tmp_path, file, changed, unchanged):
    for folder in ("src", "stages"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    shutil.copy(CHECKOUT / "dvc.yaml", tmp_path)
    with (tmp_path / "src/tagloom" / file).open("a") as deeply_imported:
        deeply_imported.write("EDITED = True\n")
    subprocess.run([sys.executable, "-m", "stages", "fingerprint"], cwd=tmp_path, check=True)
    found = {
        each
        for each in SCRIPTS
        if json.loads((Layout(tmp_path).code / f"{each}.json").read_text())
        != code_record(f"stages.{each}")
    }
    assert changed <= found
    assert not found & unchanged


def test_a_stage_refuses_code_that_changed_after_the_fingerprint(tmp_path):
    command = [sys.executable, "-m", "tagloom.stage"]
    subprocess.run([*command, "fingerprint"], cwd=tmp_path, check=True)
    stored = Layout(tmp_path).code / "crf.json"
    stored.write_text(stored.read_text().replace('"numpy": "', '"numpy": "0.'))
    done = subprocess.run([*command, "crf"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "must not mix two versions" in done.stderr


@pytest.mark.parametrize("script", [each for each in SCRIPTS if re.match("crf|share_", each)])
def test_the_crf_chain_never_imports_torch(script):
    assert not {"torch", "transformers"} & code_record(f"stages.{script}")["libraries"].keys()
    assert {"torch", "tokenizers"} <= code_record("stages.extract")["libraries"].keys()


def test_only_the_settings_stage_reads_params():
    sources = {each: code_record(f"stages.{each}")["source"] for each in SCRIPTS}
    assert [each for each in SCRIPTS if "tagloom.project.params" in sources[each]] == ["settings"]


def test_every_stage_script_is_used():
    assert sorted(path.stem for path in (CHECKOUT / "stages").glob("[a-z]*.py")) == SCRIPTS
