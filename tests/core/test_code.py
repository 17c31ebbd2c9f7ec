"""The hash of a stage's code changes with its logic, and never with its wording."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from scripts.catalogue import ROOT
from tagloom.core.outline import outline_of

SOURCE = '''"""Counts."""
import json

def told(count, scale=1.0):
    """Says how many."""
    assert count >= 0, "negative"  # never
    return tr("Done: {rest}", rest=trn("a span", "spans", count)) + marked("!") + f"{count:>3}"
'''
# Stored vectors and checkpoints are named by the hashes of these two modules.
NAMES = (
    "from tagloom.core.code import code_hash\n"
    "print(code_hash('tagloom.encoders.encoder'), code_hash('tagloom.models.neural.runs'))"
)


def outlines(folder, old, new):
    assert old in SOURCE
    (folder / "before.py").write_bytes(SOURCE.encode())
    (folder / "after.py").write_bytes(SOURCE.replace(old, new).encode())
    return outline_of(folder / "before.py"), outline_of(folder / "after.py")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Counts.", "Tallies."),
        ('    """Says how many."""\n', ""),
        ("# never", "# not ever"),
        ("\n", "\r\n"),
        ('"spans"', "'sp' 'ans'"),
        ("count, scale=1.0", "\n    count,\n    scale=1.00,\n"),
        ("count >= 0", "(count>=0)"),
    ],
)
def test_comments_docstrings_and_formatting_change_nothing(tmp_path, old, new):
    before, after = outlines(tmp_path, old, new)
    assert before == after


@pytest.mark.parametrize("old", ["Done", "a span", "spans", "!"])
def test_wording_is_no_logic(tmp_path, old):
    before, after = outlines(tmp_path, old, "other words")
    assert before.logic == after.logic and before.wording != after.wording


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">= 0", "> 0"),
        (">= 0", ">= False"),
        ("1.0", "1"),
        ("1.0", "None"),
        ("negative", "below"),
        (">3", ">4"),
        ("json", "math"),
        ('"spans", count', '"spans", next(count)'),
        ("rest=", "last="),
        ('marked("!")', 'str("!")'),
    ],
)
def test_any_other_edit_is_logic(tmp_path, old, new):
    before, after = outlines(tmp_path, old, new)
    assert before.logic != after.logic and before.wording


def test_the_hash_is_the_same_in_every_python(tmp_path):
    before, _ = outlines(tmp_path, "", "")
    assert before.logic[:16] == "b566620415af6524"


def fingerprints(checkout, **variables):
    """The files that `fingerprint` writes, and the names of vectors and checkpoints."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")} | variables
    options = {"cwd": checkout, "env": environment, "check": True, "capture_output": True}
    subprocess.run([sys.executable, "-m", "stages", "fingerprint"], **options)
    found = {path.stem: path.read_bytes() for path in (checkout / "out/code").iterdir()}
    return found | {"names": subprocess.run([sys.executable, "-c", NAMES], **options).stdout}


@pytest.fixture
def checkout(tmp_path):
    for folder in ("src", "stages"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "dvc.yaml", tmp_path)
    return tmp_path


def changed_by(checkout, files, pattern, replacement):
    before = fingerprints(checkout)
    for path in checkout.glob(files):
        path.write_text(re.sub(pattern, replacement, path.read_text("utf-8")), "utf-8")
    return {name for name, found in fingerprints(checkout).items() if found != before[name]}


@pytest.mark.parametrize(
    ("files", "pattern", "replacement", "changed"),
    [
        ("**/*.py", r'\b(trn?|marked)\(\s*"', r"\g<0>Well, ", {"locale"}),
        ("src/tagloom/core/wording.py", "white space", "a gap", {"locale"}),
        ("**/*.html", r'\btr\("', r"\g<0>Well, ", {"report"}),
        ("**/*.py", r'\A"""', '# A comment.\n\n"""Well, ', set()),
        ("**/ja.po", "スパン", "範囲", set()),
    ],
)
def test_rewording_retrains_nothing(checkout, files, pattern, replacement, changed):
    assert changed_by(checkout, files, pattern, replacement) == changed


def test_new_logic_retrains_and_rewords_nothing(checkout):
    changed = changed_by(checkout, "src/tagloom/core/errors.py", r"\Z", "EDITED = True\n")
    assert {"train", "extract", "crf", "names"} <= changed and "locale" not in changed


def test_only_stages_that_write_words_depend_on_wording():
    stages = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].values()
    writers = {
        stage["cmd"].split()[3]
        for stage in (entry.get("do", entry) for entry in stages)
        if "out/code/locale.json" in stage["deps"]
    }
    assert writers == {"prepare", "review", "export", "export_crf", "report"}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere no variable moves the cache")
def test_a_damaged_or_unwritable_cache_changes_nothing(checkout):
    cache = checkout / "cache"
    first = fingerprints(checkout, XDG_CACHE_HOME=str(cache))
    torn, odd, *_ = cache.rglob("*.json")
    torn.write_text("[")
    odd.write_text("0")
    assert fingerprints(checkout, XDG_CACHE_HOME=str(cache)) == first
    assert json.loads(torn.read_text())
    assert fingerprints(checkout, XDG_CACHE_HOME=str(checkout / "dvc.yaml")) == first
