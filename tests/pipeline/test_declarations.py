"""dvc.yaml says just what each stage uses."""

import re
import shutil

import pytest
from ruamel.yaml import YAML

from benchmarks.project import CHECKOUT
from stages.fingerprint import fingerprint

STAGES = [
    entry.get("do", entry)
    for entry in YAML(typ="safe").load(CHECKOUT / "dvc.yaml")["stages"].values()
]


def script_of(stage):
    return re.findall(r"stages\.(\w+)", stage["cmd"])[0]


SCRIPTS = sorted(set(map(script_of, STAGES)))


def sources(script):
    return [(CHECKOUT / file).read_text(encoding="utf-8") for file in fingerprint(script, CHECKOUT)]


def test_each_stage_depends_on_its_own_code():
    for stage in STAGES[1:]:
        assert stage["deps"][-1] == f"out/code/{script_of(stage)}.json"


def test_an_edit_changes_the_fingerprints_of_its_importers_alone(tmp_path):
    for folder in ("src", "stages"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    with (tmp_path / "src/tagloom/neural/wide.py").open("a") as deeply_imported:
        deeply_imported.write("EDITED = True\n")
    changed = {
        each for each in SCRIPTS if fingerprint(each, tmp_path) != fingerprint(each, CHECKOUT)
    }
    assert {"train", "predict"} <= changed
    assert not changed & {"prepare", "extract", "crf"}


@pytest.mark.parametrize("script", [each for each in SCRIPTS if re.match("crf|share_", each)])
def test_the_crf_chain_never_imports_torch(script):
    imports = re.compile(r"^\s*(?:import|from) (?:torch|transformers)", re.MULTILINE)
    assert not any(map(imports.search, sources(script)))
    assert any(map(imports.search, sources("extract")))


def test_only_the_settings_stage_reads_params():
    params = "src/tagloom/workspace/params.py"
    assert [each for each in SCRIPTS if params in fingerprint(each, CHECKOUT)] == ["settings"]


def test_every_stage_script_is_used():
    assert sorted(path.stem for path in (CHECKOUT / "stages").glob("[a-z]*.py")) == SCRIPTS
