"""Each stage must do the same in a folder that holds only what dvc.yaml declares for it."""

import ctypes
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from dvc.repo import Repo

from tagloom.core.layout import VECTOR_CACHE, Layout
from tagloom.formats.registry import write_corpus
from tagloom.project.cache import files_in, md5_of
from tagloom.project.create import create_project
from tagloom.project.request import Request
from tagloom.stage import run_stage
from tests.projects import run_here, set_params
from tests.tiny import FINE_TUNED, reports

BRIEF = {"projection": 24, "hidden": 16, "learning_rate": 0.02, "epochs": 4, "min_updates": 1}
BRIEF |= {"batch_size": 8, "dropout": 0}
EVERYTHING = {
    "corpus": {"split": {"folds": 2}},
    "run": ["baseline", "fine-tuned", "shared"],
    "train": BRIEF,
    "variants": {"fine-tuned": FINE_TUNED},
    "fast": {"max_words": 500, "hidden": 16, "passes": 1},
}
CRF_ALONE = {"run": [], "sharing": {"enabled": False}}
SRAND = ctypes.CDLL(None).srand  # CRFsuite shuffles by it, and here all stages share a process
WITH_TIMINGS = ("out/made/", "reports/index.html")


def contents(root, paths):
    found = {each.relative_to(root).as_posix(): each for each in files_in(root / p for p in paths)}
    return {name: name.startswith(WITH_TIMINGS) or md5_of(path) for name, path in found.items()}


@pytest.mark.parametrize("settings", [EVERYTHING, CRF_ALONE], ids=["everything", "crf alone"])
def test_a_stage_reads_and_writes_only_what_it_declares(
    tmp_path, tiny_encoder, monkeypatch, settings
):
    write_corpus(tmp_path / "own.jsonl", reports(40, 1), "tagloom")
    write_corpus(tmp_path / "test.jsonl", reports(12, 2), "tagloom")
    write_corpus(tmp_path / "other.jsonl", reports(30, 3, "Fault", "Item"), "tagloom")
    (tmp_path / "old.txt").write_text("".join(f"{each.text}\n" for each in reports(20, 4)))
    (tmp_path / "terms.csv").write_text("pump,Equipment\n")
    request = Request(
        tmp_path / "own.jsonl",
        test=tmp_path / "test.jsonl",
        other=tmp_path / "other.jsonl",
        archive=tmp_path / "old.txt",
        glossary=tmp_path / "terms.csv",
        encoder=tiny_encoder,
    )
    create_project(whole := tmp_path / "whole", request)
    set_params(whole, seeds=[1], **settings)
    SRAND(1)
    run_here(Layout(whole))
    with Repo(str(whole)) as repo:
        stages = [stage for stage in repo.index.stages if stage.cmd]

    # The variants share one cache, which decides how their vectors are cut into files.
    monkeypatch.setenv(VECTOR_CACHE, str(tmp_path / "vectors"))
    SRAND(1)
    for stage in stages:
        alone = tmp_path / "alone" / stage.name / whole.name
        alone.mkdir(parents=True)
        deps, outs = ([Path(each.def_path) for each in side] for side in (stage.deps, stage.outs))
        for path in files_in(whole / each for each in deps):
            (copy := alone / path.relative_to(whole)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        if stage.name == "settings":  # It also checks that the corpus files exist.
            shutil.copytree(whole / "data", alone / "data")
            deps.append(Path("data"))
        with chdir(alone):
            run_stage(Layout(), *stage.cmd.partition("tagloom.stage ")[2].split())
        assert contents(alone, outs) == contents(whole, outs), stage.name
        allowed = contents(alone, [*deps, *outs, ".tagloom", "set-aside"])
        assert contents(alone, ["."]) == allowed, stage.name
