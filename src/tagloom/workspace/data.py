"""A project's corpus files: tracked by DVC, and kept out of git."""

from collections.abc import Iterable
from pathlib import Path

from tagloom.layout import Layout
from tagloom.workspace.tools import dvc, git

DATA = Layout().data.name


def track(root: Path, paths: Iterable[str]) -> None:
    """`dvc add` what the paths name under data/, unless git or a pointer inside tracks it.

    Were a change left for `dvc repro` to find, it would turn the file into a link to its cache.
    """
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
        and not any((root / entry).rglob("*.dvc"))
        and not git(root, "ls-files", "--", entry)
    ]
    if own:
        dvc(root, "add", "--quiet", "--no-relink", *own)
