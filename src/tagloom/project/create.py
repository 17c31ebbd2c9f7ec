"""Makes a new project: a git and DVC repository with its settings, data and pipeline."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tagloom.core.errors import TagloomError, room_for
from tagloom.core.files import remove
from tagloom.core.installed import template_folder
from tagloom.core.layout import Layout
from tagloom.core.privacy import private_as
from tagloom.core.scratch import exit_on_terminate
from tagloom.core.translation import tr
from tagloom.encoders.locate import is_here
from tagloom.encoders.settings import located
from tagloom.formats.containers.folders import files_under
from tagloom.project.data import DATA, track
from tagloom.project.intake import copy_in, take_in
from tagloom.project.links import CACHE_TYPE
from tagloom.project.params import load_params
from tagloom.project.project_params import params_text
from tagloom.project.request import Request, checked_corpora
from tagloom.project.tools import git, mend_git, require_git
from tagloom.project.update import SHOW_VERSIONS, write_pipeline

MARKER = Layout().marker.name
JAPANESE_SAMPLE = {
    "files": {"train": f"{DATA}/reports_ja.jsonl", "archive": f"{DATA}/archive_ja.csv"},
    "language": "ja",
    "split": {"test": 0.3},  # The usual share of its 45 reports would be too few for a score.
}

CONFIG_FILES = {
    ".dvc/config": (
        "[core]\n    analytics = false\n    check_update = false\n"
        f'[cache]\n    type = "{CACHE_TYPE}"\n'
    ),
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvcignore": "__pycache__\n*.tmp\n.DS_Store\n",
    ".gitattributes": "* text=auto eol=lf\n",
    ".gitignore": (
        "# Git sees only what is listed here, so that no corpus text can be committed by mistake.\n"
        "# To keep a file of your own in git, add a line such as !/NOTES.md\n"
        "/*\n"
        "!/.dvc/\n!/.dvcignore\n!/.gitattributes\n!/.gitignore\n"
        f"!/dvc.lock\n!/dvc.yaml\n!/params.yaml\n!/{MARKER}\n!/README.md\n"
        # With /data/*, DVC would take data/ itself as ignored, and miss the .dvc files in it.
        "!/data\n/data/?*\n!/data/*.dvc\n"
        f"!/reports\n/reports/?*\n!/reports/summary.json\n!/reports/plots\n{SHOW_VERSIONS}"
    ),
}
# Everything that init or a run writes at the top of a project.
_RESERVED = (
    *(".git", ".dvc", ".dvcignore", ".gitattributes", ".gitignore", ".tagloom", MARKER),
    *("dvc.yaml", "dvc.lock", "params.yaml", "set-aside", DATA, "out", "reports"),
)
_FALLBACK_IDENTITY = {"user.name": "Tagloom", "user.email": "tagloom@localhost"}


def create_project(root: Path, request: Request) -> list[str]:
    """Returns a line about each corpus file. Nothing is left behind on an error."""
    _refuse_to_clobber(root)
    require_git()
    corpora = checked_corpora(request, root)
    private = private_as([each.path for each in corpora], root)
    with private, room_for(root), exit_on_terminate(), _removed_on_error(root):
        write_pipeline(Layout(root))
        write_config(root)
        files, lines = take_in(root, corpora)
        own_corpus = "corpus" in files
        if not own_corpus:
            for path in files_under(template_folder() / DATA):
                copy_in(root, path, path.stem)
            lines.append(
                tr(
                    "{data}/: the sample's model-labelled reports and made-up archive",
                    data=DATA,
                )
            )
        text = params_text(_choices(request, files), own_corpus=own_corpus)
        Layout(root).params.write_text(text, encoding="utf-8", newline="\n")
        params = load_params(Layout(root).params)
        if own_corpus:
            lines += _downloads(params.encoder.shortlist(corpora[0].language))
        if "dev" in params.corpus.files and not params.rules_out_refit:
            lines.append(
                tr(
                    "No model will learn from dev. For a better one, add `split: {refit: true}` "
                    "under `corpus` in params.yaml: dev then chooses, and afterwards trains too."
                )
            )
        mend_git(root)
        samples = (
            f"{DATA}/{path.name}" for path in (root / DATA).iterdir() if path.suffix != ".md"
        )
        track(root, [*(path for paths in files.values() for path in paths.values()), *samples])
        _first_commit(root)
    return lines


def _downloads(encoders: Sequence[str]) -> Iterator[str]:
    if missing := [each for each in encoders if not is_here(each)]:
        names = tr(" and ").join(missing)
        yield tr("The first run downloads {names} from Hugging Face.", names=names)
    if encoders[1:]:
        yield tr(
            "It keeps the best of {count} encoders for your labels. --encoder names one.",
            count=len(encoders),
        )


def write_config(root: Path) -> None:
    for name, text in CONFIG_FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8", newline="\n")


def _choices(request: Request, files: Mapping[str, dict[str, str]]) -> dict[str, Any]:
    """The keys of params.yaml that differ from the sample's."""
    choices: dict[str, Any] = {
        section: {"files": paths} | request.reading(section) for section, paths in files.items()
    }
    if "corpus" not in files and request.wants_japanese:
        choices["corpus"] = JAPANESE_SAMPLE
    if "corpus" in choices:
        choices.setdefault("other", {"files": {}})
    if request.encoder is not None:
        name = located(request.encoder)
        if re.match(r"[./~]", request.encoder) and not Path(name).is_dir():
            raise TagloomError(
                tr("--encoder {encoder} is not a folder. Check the path.", encoder=request.encoder)
            )
        choices["encoder"] = {"name": name}
    return choices


def _refuse_to_clobber(root: Path) -> None:
    if (root / MARKER).exists():
        raise TagloomError(
            tr(
                "{root} is a project already. Choose a new folder, or update this one with "
                "`tagloom init --update`.",
                root=root,
            )
        )
    if root.exists() and not root.is_dir():
        raise TagloomError(tr("{root} is a file. Name a new folder for the project.", root=root))
    if taken := [
        name for name in _RESERVED if (root / name).exists() or (root / name).is_symlink()
    ]:
        raise TagloomError(
            tr(
                "{root} already holds {taken}, which a project would write to. Name a new folder "
                "for the project.",
                root=root,
                taken=", ".join(taken),
            )
        )


@contextmanager
def _removed_on_error(root: Path) -> Iterator[None]:
    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in [root] if is_new else [root / name for name in _RESERVED]:
            with suppress(OSError):
                remove(path)
        raise


def _first_commit(root: Path) -> None:
    """`dvc exp run` needs a commit to start from, and an identity to commit experiments with."""
    for key, value in _FALLBACK_IDENTITY.items():
        if not git(root, "config", key, may_fail=True).strip():
            git(root, "config", key, value)
    git(root, "add", "--all")
    message = "Create a Tagloom project"
    git(root, "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", message)
