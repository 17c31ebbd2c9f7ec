import hashlib
import json

import pytest

from tagloom import TagloomError
from tagloom.core.installed import project_pipeline, release
from tagloom.core.layout import Layout
from tagloom.project.update import update_project, write_pipeline


@pytest.fixture
def project(tmp_path):
    write_pipeline(Layout(tmp_path))
    return Layout(tmp_path)


def edit_marker(project, **changes):
    project.marker.write_text(json.dumps(json.loads(project.marker.read_text()) | changes))


def test_an_edited_pipeline_stays_while_the_release_does_not_change_it(project):
    edit_marker(project, tagloom="0.1.9")
    project.pipeline.write_text("mine")
    update_project(project.root)
    assert project.pipeline.read_text() == "mine"
    assert json.loads(project.marker.read_text())["tagloom"] == release()


@pytest.mark.parametrize("present", ["old", "mine"])
def test_a_changed_pipeline_is_replaced_and_an_edit_is_set_aside(project, present):
    edit_marker(project, files={"dvc.yaml": hashlib.sha256(b"old").hexdigest()})
    project.pipeline.write_text(present)
    said = update_project(project.root)
    assert project.pipeline.read_bytes() == project_pipeline()
    aside = [path.read_text() for path in project.set_aside.glob("*")]
    assert aside == (["mine"] if present == "mine" else [])
    assert ("set-aside/dvc.yaml" in said[0]) == bool(aside)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 4}, "version 4.*Upgrade"),
        ({"tagloom": "99.1"}, "99.1.*Upgrade"),
        ({"tagloom": "soon"}, "damaged"),
        ({"files": None}, "damaged"),
        ({"files": {"stages/../data/train.jsonl": "0"}}, "damaged"),
    ],
)
def test_a_newer_or_damaged_project_is_refused(project, changes, message):
    edit_marker(project, **changes)
    with pytest.raises(TagloomError, match=message):
        update_project(project.root)


def test_only_a_project_is_updated(tmp_path):
    with pytest.raises(TagloomError, match="did not make it"):
        update_project(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_second_cross_validation_leaves_an_older_projects_params(project):
    edit_marker(project, version=2)
    kept = "seeds: [1]  # mine\n", "\n# About the CRF.\ncrf:\n  learner: ap\n"
    project.params.write_text(f"{kept[0]}folds: 3\n{kept[1]}  folds: 4\n")
    assert "`corpus.split.folds`" in update_project(project.root)[0]
    assert project.params.read_text() == "".join(kept)
    assert update_project(project.root) == ["The project is up to date."]
