"""What guards a project's files: its lock, its privacy, and its care with links and settings."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from dvc.repo import Repo

from tagloom import TagloomError
from tagloom.core.files import remove
from tagloom.core.layout import Layout
from tagloom.project.cache import Cache, files_in, md5_of
from tagloom.project.clean import find_waste
from tagloom.project.data import track
from tagloom.project.history.runs import recorded_runs
from tagloom.project.project import held
from tagloom.project.quick import quick_project
from tagloom.project.tools import dvc, git
from tagloom.project.update import update_project
from tests.projects import first_lines, make, tagloom

KEY = "0123456789abcdef" * 2


@pytest.fixture(scope="module", autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = tmp_path_factory.mktemp("guards")
    return make(home / "project", first_lines("reports.jsonl", 20, home), run=[]).root


@pytest.fixture
def project(made, tmp_path):
    return Layout(shutil.copytree(made, tmp_path / "project"))


def write(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_one_lock_holds_a_project_and_its_quick_one_without_the_scratch_folder(
    project, monkeypatch
):
    monkeypatch.setenv("TAGLOOM_VECTOR_CACHE", str(project.vector_cache))
    quick = quick_project(project)
    for first, second in [(project, project), (project, quick), (quick, project)]:
        with held(first):
            remove(project.scratch)
            remove(quick.scratch)
            with pytest.raises(TagloomError, match="already at work"), held(second):
                pass
    settings = quick.params.stat().st_ino
    with held(project):
        assert "already at work" in tagloom("run", "--quick", cwd=project.root, fails=True)
    assert quick.params.stat().st_ino == settings


def test_an_open_project_stays_open(project):
    with held(project):
        assert write(project.out / "a").stat().st_mode & 0o777 == 0o644
    assert {path.stat().st_mode & 0o777 for path in (project.data, project.dvc)} == {0o755}


@pytest.mark.parametrize("name", ["project/data/train.jsonl", "brought.csv"])
def test_one_private_file_closes_the_project_for_good(project, tmp_path, name):
    earlier = write(project.reports / "index.html")
    write(tmp_path / name).chmod(0o600)
    with held(project, *tmp_path.glob("*.csv")):
        pass
    with held(project):
        batch = write(tmp_path / "batch.json")
    closed = (batch, earlier, project.data, project.dvc, project.scratch)
    assert {path.stat().st_mode & 0o077 for path in closed} == {0}


def test_private_data_does_not_go_to_a_cache_that_others_can_read(project):
    (project.data / "train.jsonl").chmod(0o600)
    with TemporaryDirectory() as cache:  # pytest's own folders are closed to others
        dvc(project.root, "cache", "dir", cache)
        track(project.root, [])
        Path(cache).chmod(0o755)
        with pytest.raises(TagloomError, match="which other users can read"):
            track(project.root, [])


@pytest.mark.parametrize("link", [".tagloom", ".tagloom/vectors", f".tagloom/vectors/{KEY}"])
def test_clean_removes_nothing_through_a_link(project, tmp_path, link):
    write(project.vector_cache / KEY / f"{KEY}.parquet")
    assert len(find_waste(project, everything=True).files) == 1
    (project.root / link).symlink_to((project.root / link).rename(tmp_path / "big disk"))
    assert find_waste(project, everything=True).files == []


def test_clean_removes_only_files_that_tagloom_named(project):
    ours = [
        write(project.vector_cache / KEY / f"{KEY}.parquet"),
        *(
            write(project.checkpoints / f"{KEY}{end}")
            for end in (".safetensors", "-head.safetensors", "/fold.json", "/0.5.safetensors")
        ),
    ]
    for name in ("vectors/mine.parquet", f"vectors/{KEY}/notes.txt", "checkpoints/a.safetensors"):
        write(project.scratch / name)
    assert sorted(find_waste(project, everything=True).files) == sorted(ours)


def test_an_update_undoes_every_link_into_the_cache(project, tmp_path):
    dvc(project.root, "config", "cache.type", "reflink,hardlink,copy")
    corpus, card = project.data / "train.jsonl", write(project.out / "card.md", "As trained.")
    text, cache = corpus.read_bytes(), Cache(project)
    dvc(project.root, "checkout", "--relink", "data/train.jsonl.dvc")
    (stored_card := cache.place_of(md5_of(card))).parent.mkdir(exist_ok=True)
    stored_card.hardlink_to(card)
    card.write_text("Edited through the link.")
    (handed_out := tmp_path / "got").hardlink_to(stored := cache.place_of(md5_of(corpus)))
    if corpus.stat().st_nlink == 1:
        pytest.skip("this file system has reflinks, which DVC prefers")

    assert "no longer links" in update_project(project.root)[0]
    assert {path.stat().st_nlink for path in files_in([tmp_path])} == {1}
    corpus.write_text("A slip.")
    assert stored.read_bytes() == handed_out.read_bytes() == text
    assert (card.read_text(), stored_card.exists()) == ("Edited through the link.", False)
    dvc(project.root, "checkout", "--force", "data/train.jsonl.dvc")
    assert (corpus.read_bytes(), corpus.stat().st_nlink) == (text, 1)
    assert update_project(project.root) == ["The project is up to date."]


def test_the_cache_is_where_dvc_has_it_at_every_level(project, tmp_path, monkeypatch):
    monkeypatch.setenv("DVC_SYSTEM_CONFIG_DIR", str(tmp_path / "system"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user"))
    files = [tmp_path / "system/config", tmp_path / "user/dvc/config"]
    found = set()
    for number, path in enumerate([*files, project.dvc / "config", project.dvc / "config.local"]):
        write(path, f'[cache]\n    dir = "../my cache, {number}"  # on the big disk\n')
        with Repo(str(project.root)) as repo:
            assert Cache(project).folder.resolve() == Path(repo.cache.local_cache_dir).resolve()
        found.add(Cache(project).folder)
    assert len(found) == 4


def test_gits_split_index_is_turned_off_for_dvc(tmp_path, monkeypatch):
    settings = write(tmp_path / "gitconfig", "[core]\nsplitIndex = true\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    root = make(tmp_path / "project", first_lines("reports.jsonl", 20, tmp_path)).root
    git(root, "config", "--unset", "core.splitIndex")
    git(root, "update-index", "--split-index")
    write(root / "data/more.txt")
    track(root, ["data/more.txt"])
    assert (root / "data/more.txt.dvc").is_file()


def test_a_repository_that_git_distrusts_is_named_with_the_remedy(project, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")  # git's own switch for this
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with pytest.raises(TagloomError, match=f"another user owns it.*safe.directory {project.root}"):
        recorded_runs(project)
    assert "another user owns it" in tagloom("run", cwd=project.root, fails=True)


@pytest.mark.parametrize(
    ("largest_file", "cause"),
    [(2_000_000, "There is no space left to write {root}:"), (8_000, "DVC cannot write its data")],
)
def test_no_room_for_dvcs_files_is_reported_plainly(project, largest_file, cause):
    write(project.data / "train.jsonl", (project.data / "train.jsonl").read_text() + "\n" * 2**22)
    said = tagloom("run", cwd=project.root, fails=True, largest_file=largest_file)
    assert said.startswith(f"Error: {cause.format(root=project.root)}")
    assert len(said.splitlines()) == 1
