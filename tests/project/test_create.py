from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom import TagloomError
from tagloom.cli.main import app
from tagloom.core.installed import template_folder
from tagloom.project.create import CONFIG_FILES
from tagloom.project.params import load_params
from tagloom.project.tools import dvc, git

CONLL = "The O\npump B-Part\ntripped O\n"


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.conll").write_text(CONLL)
    return lambda *arguments: CliRunner().invoke(app, ["init", *arguments], catch_exceptions=False)


def write(*names, text=CONLL):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_project_is_configured_like_the_checkout():
    for name in CONFIG_FILES.keys() - {".gitignore"}:
        assert CONFIG_FILES[name] == (template_folder() / name).read_text()


def test_japanese_with_no_files_takes_the_japanese_sample(init):
    assert "cd 'my project'\n  tagloom run" in init("my project", "--language", "ja").stdout
    params = load_params(Path("my project/params.yaml"))
    files = {"train": "data/reports_ja.jsonl", "archive": "data/archive_ja.csv"}
    assert (params.corpus.files, params.other.files) == (files, {})
    assert "up to date" in init("my project", "--update").stdout


def test_folders_of_splits_and_brat_are_copied_and_no_text_enters_git(init):
    write("my corpus/eng.train", "my corpus/eng.testa", "my corpus/eng.testb", "my corpus/README")
    write("brat/train-1.txt", "brat/.git/config", "encoder/config.json", text="The pump.")
    write("brat/train-1.ann", text="T1\tThing 4 8\tpump\n")
    options = ["--train", "my corpus", "--test", "a.conll", "--other", "brat"]
    init(".", *options, "--encoder", "encoder", "--encoding", "cp932", "--tag-column", "2")
    params = load_params(Path("params.yaml"))
    files = {"train": "data/train.train", "dev": "data/dev.testa", "test": "data/test.conll"}
    assert (params.corpus.files, params.other.files) == (files, {"train": "data/other-train"})
    assert params.corpus.encoding == params.other.encoding == "cp932"
    assert params.encoder.name == str(Path("encoder").resolve())
    assert len(list(Path("data/other-train").iterdir())) == 2
    tracked = git(Path(), "ls-files").splitlines()
    pointers = {f"{path}.dvc" for path in [*files.values(), "data/other-train"]}
    assert {name for name in tracked if name.startswith("data/")} == pointers
    assert not [name for name in tracked if name.startswith(("a.conll", "brat", "my corpus"))]
    assert git(Path(), "status", "--porcelain") == ""
    Path("data/dev.testa").unlink()
    dvc(Path(), "checkout", "--allow-missing")  # DVC reads .gitignore in its own way
    assert Path("data/dev.testa").read_text() == CONLL


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name the project's folder"),
        (["a.conll"], "is a file"),
        (["taken"], "already holds params.yaml"),
        (["p", "--train", "absent"], "absent does not exist"),
        (["p", "--train", "plain.conll"], "no labelled spans"),
        (["p", "--train", "a.conll", "--dev", "sjis.conll"], "sjis.conll, line 2.*--encoding"),
        (["p", "--train", "two"], "could both be the train split"),
        (["p", "--train", "stray"], "extra is named for no split"),
        (["brat/p", "--train", "brat"], "inside the corpus"),
        (["p", "--dev", "a.conll"], "--train"),
        (["p", "--language", "Japanese"], "--language: .*not a language code"),
        (["p", "--language", "es"], "no sample in 'es'"),
        (["p", "--train", "a.conll", "--from", "xml"], "must be one of"),
        (["p", "--train", "a.conll", "--encoder", "./absent"], "not a folder"),
        (["brat", "--train", "a.conll", "--encoder", "./absent"], "not a folder"),
        (["p", "--update", "--train", "a.conll"], "edit params.yaml"),
    ],
)
def test_a_bad_request_leaves_nothing_behind(init, arguments, message):
    write("taken/params.yaml", "two/esp.train", "two/ned.train", "stray/train", "stray/extra/a")
    write("brat/1.txt", "brat/1.ann", text="")
    write("plain.conll", text='{"text": "No labels."}')
    Path("sjis.conll").write_bytes("a O\nポンプ B-X\n".encode("cp932"))
    before = sorted(Path().rglob("*"))
    with pytest.raises(TagloomError, match=message):
        init(*arguments)
    assert sorted(Path().rglob("*")) == before
