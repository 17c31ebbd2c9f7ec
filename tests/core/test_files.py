from pathlib import Path

import pytest

from tagloom.core.files import atomic_folder, atomic_text, typed
from tagloom.core.shell import quoted


def test_a_replaced_file_or_folder_keeps_its_mode_and_its_draft_is_never_more_open(tmp_path):
    file, folder = tmp_path / "file", tmp_path / "folder"
    file.touch(0o600)
    folder.mkdir(0o700)
    with atomic_text(file) as stream, atomic_folder(folder) as draft:
        stream.write("new")
        assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}
        (draft / "inner").touch()
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)
    assert ((folder / "inner").exists(), folder.stat().st_mode & 0o777) == (True, 0o700)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic_text(tmp_path / "file") as stream:
        stream.write(f"{1 / 0}")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("stopped_at", [1, 2])
def test_ctrl_c_while_folders_change_places_leaves_the_old_one(tmp_path, monkeypatch, stopped_at):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/old").touch()
    renames, rename = [], Path.rename

    def interrupted(path, target):
        renames.append(path)
        if len(renames) == stopped_at:
            raise KeyboardInterrupt
        rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "model") as draft:
        (draft / "new").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "old"]


@pytest.mark.parametrize(
    ("text", "posix", "windows"),
    [
        ("点検/一覧.csv", "点検/一覧.csv", "点検/一覧.csv"),
        ("out\\model", "'out\\model'", "out\\model"),
        ("C:\\My notes\\a.csv", "'C:\\My notes\\a.csv'", '"C:\\My notes\\a.csv"'),
        ("R&D(2)", "'R&D(2)'", '"R&D(2)"'),
        ("a,b", "a,b", '"a,b"'),
        ("", "''", '""'),
    ],
)
def test_an_argument_is_quoted_as_each_systems_shell_needs(text, posix, windows):
    assert (quoted(text, "linux"), quoted(text, "win32")) == (posix, windows)


def test_a_typed_path_is_relative_and_never_looks_like_an_option():
    assert (typed(Path.cwd() / "a b"), typed(Path("-x"))) == ("'a b'", "./-x")
