import pytest

from tagloom.files import atomic_folder, atomic_text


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
