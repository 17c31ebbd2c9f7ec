"""Each kind of variant, with folds, a test file and a seed vote."""

import shutil
from contextlib import chdir

import pytest

from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.evaluation.summary import Choice, Summary
from tagloom.formats.registry import write_corpus
from tagloom.models.predictions import load_predictions, load_spans
from tagloom.project.create import create_project
from tagloom.project.params import load_params
from tagloom.project.request import Request
from tagloom.project.steps import planned_steps
from tests.projects import run_here, set_params
from tests.tiny import AIDED, FINE_TUNED, as_paragraphs, reports, tuned_variant

BRIEF = {"projection": 24, "hidden": 16, "learning_rate": 0.02, "epochs": 4, "min_updates": 1}
BRIEF |= {"batch_size": 4, "dropout": 0}


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    home = tmp_path_factory.mktemp("variants")
    write_corpus(home / "tiny.conll", reports(60, 1), "conll")
    write_corpus(home / "test.conll", reports(20, 2), "conll")
    create_project(home / "project", Request(home / "tiny.conll", test=home / "test.conll"))
    project = Layout(home / "project")
    set_params(
        project.root,
        fast={"enabled": False},
        encoder={"name": tiny_encoder},
        train=BRIEF,
        run=["baseline", "aided", "tuned", "fine-tuned"],
        variants={
            "aided": AIDED | {"vote": {"across_seeds": True}},
            "tuned": tuned_variant(BRIEF),
            "fine-tuned": FINE_TUNED,
        },
        corpus={"split": {"folds": 2}},
        seeds=[1, 2],
    )
    run_here(project)
    return project


def test_every_variant_is_scored_and_judged_on_test_and_out_of_fold(project):
    variants = read_json(project.scores)["variants"]
    assert list(variants) == ["baseline", "aided", "tuned", "fine-tuned"]
    for name, record in variants.items():
        assert min(record["f1"], record["cv_f1"]) > 0.3, name
        assert [each["split"] for each in record["verdicts"]] == ["test", "cv"] * (
            name != "baseline"
        )
    assert (variants["aided"]["best_run"], variants["aided"]["f1_sd"]) == ("all", None)
    assert "each part of it hidden in turn" in project.page.read_text()


def test_folds_predict_the_whole_training_split(project):
    train = load_spans(project.corpus, "train")
    with chdir(project.root):
        for result in Summary.load(project.summary).results.values():
            folder = result.system.predictions(result.best_run)
            assert [each.text for each in load_spans(folder, "cv")] == [each.text for each in train]
            assert len(load_predictions(folder, "cv")[1]) == 3 * len(train)


@pytest.mark.parametrize(
    ("system", "run", "networks"),
    [
        ("baseline", "2", 1),
        ("aided", "all", 2),
        ("tuned", "1", 1),
        ("fine-tuned", "2", 1),
        ("crf", "1", 0),
    ],
)
def test_any_system_is_exported_and_gives_the_pipelines_predictions(
    project, tmp_path, system, run, networks
):
    summary = Summary.load(project.summary)
    summary.models["model"] = Choice(system=system, run=run)
    summary.save(project.summary)
    run_here(project, "export", "report")
    model = shutil.move(project.model("model"), tmp_path / "moved")
    assert len(list(model.rglob("weights.safetensors"))) == networks
    expected = load_spans(project.root / summary.results[system].system.predictions(run), "test")
    found = Tagger.load(model).tag_many(as_paragraphs(expected))
    assert any(found)
    assert found == [list(each.spans) for each in expected]
    assert f"The saved one, <b>{system}</b>" in project.page.read_text()


def test_the_ensemble_is_judged_against_its_best_member(project):
    record = read_json(project.scores)["ensemble"]
    assert [each["split"] for each in record["verdicts"]] == ["test", "cv"]
    results = Summary.load(project.summary).results
    ensemble = results.pop("ensemble").system
    assert results[ensemble.against].held_out_f1 == max(e.held_out_f1 for e in results.values())
    assert "a combination of several taggers" in project.page.read_text()


def test_the_steps_are_those_that_dvc_has(project):
    from dvc.repo import Repo

    steps = planned_steps(project, load_params(project.params))
    with Repo(str(project.root)) as repo:
        assert list(steps) == [stage.name for stage in repo.index.stages if stage.cmd]
    assert steps["train@tuned-2"] == ("Train the neural models", "Train tuned, seed 2")
    assert steps["ensemble"] and not steps["share_train"]


def test_a_dropped_variant_leaves_the_results(project):
    set_params(project.root, run=["baseline"], ensemble={"enabled": False})
    run_here(project, "settings", "ensemble", "summary", "export", "review", "report")
    assert list(read_json(project.scores)["variants"]) == ["baseline"]
    assert "aided" not in project.page.read_text() + project.versions.read_text()
