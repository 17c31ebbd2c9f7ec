"""A project's corpus files: tracked by DVC, and kept out of git."""

from collections.abc import Iterable
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.layout import Layout
from tagloom.core.privacy import is_open_to, kept_out
from tagloom.core.translation import tr
from tagloom.project.cache import Cache, md5_of
from tagloom.project.tools import dvc, git, mend_git

DATA = Layout().data.name


def track(root: Path, paths: Iterable[str]) -> None:
    """`dvc add` what the paths name under data/, unless git or a pointer inside tracks it."""
    mend_git(root)
    _refuse_an_open_cache(Layout(root))
    named = (Path(path).parts for path in paths)
    entries = {
        f"{DATA}/{each[1]}"
        for each in named
        if each[:1] == (DATA,) and each[1:2] and ".." not in each
    }
    own = [
        entry
        for entry in sorted(entries)
        if (root / entry).exists()
        and not _is_stored(root, entry)
        and not any((root / entry).rglob("*.dvc"))
        and not git(root, "ls-files", "--", entry)
    ]
    if own:
        dvc(root, "add", "--no-relink", *own)


def _is_stored(root: Path, entry: str) -> bool:
    """Whether DVC has this file as it stands. Starting DVC to learn that takes a second."""
    file, pointer = root / entry, root / f"{entry}.dvc"
    if not (file.is_file() and pointer.is_file()):
        return False
    md5 = md5_of(file)
    return md5.encode() in pointer.read_bytes() and Cache(Layout(root)).place_of(md5).is_file()


def _refuse_an_open_cache(project: Layout) -> None:
    """DVC makes each file in its cache readable by all, and a shared cache is not ours to close."""
    cache = Cache(project).folder
    if is_open_to(kept_out([project.data], cache), cache):
        raise TagloomError(
            tr(
                "Your data is private, and DVC would copy it to {cache}, which other users can "
                "read. Close that folder to them, or choose another with `dvc cache dir`.",
                cache=cache,
            )
        )
