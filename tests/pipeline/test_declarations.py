"""dvc.yaml says just what each stage uses."""

import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from scripts.sync_stage_deps import ROOT, code_of

STAGES = {
    name: entry.get("do", entry)
    for name, entry in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items()
}


def sources(name):
    return [(ROOT / file).read_text(encoding="utf-8") for file in code_of(STAGES[name])]


@pytest.mark.parametrize("name", STAGES)
def test_code_deps_equal_the_imports(name):
    declared = [dep for dep in STAGES[name]["deps"] if dep.endswith(".py")]
    assert declared == code_of(STAGES[name]), "run python scripts/sync_stage_deps.py"


@pytest.mark.parametrize("name", [name for name in STAGES if re.match("crf|share_", name)])
def test_the_crf_chain_never_imports_torch(name):
    imports = re.compile(r"^\s*(?:import|from) (?:torch|transformers)", re.MULTILINE)
    assert not any(map(imports.search, sources(name)))
    assert any(map(imports.search, sources("extract")))


def test_only_the_settings_stage_reads_params():
    readers = [name for name in STAGES if "src/tagloom/workspace/params.py" in STAGES[name]["deps"]]
    assert readers == ["settings"]


def test_every_stage_script_is_used():
    scripts = {path.name for path in (ROOT / "stages").glob("[a-z]*.py")}
    assert scripts <= {Path(dep).name for stage in STAGES.values() for dep in stage["deps"]}
