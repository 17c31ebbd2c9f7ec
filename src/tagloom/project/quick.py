"""A project within a project, on the same files, with settings that soon give a neural model."""

import os
from contextlib import chdir
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_folder, atomic_text
from tagloom.core.layout import VECTOR_CACHE, Layout
from tagloom.core.translation import tr
from tagloom.encoders.settings import located
from tagloom.project.create import write_config
from tagloom.project.params import Params, load_params
from tagloom.project.update import write_pipeline

AIDS = {"spelling": True, "balance": True}
SCHEDULE = {"epochs": 6, "min_updates": 250, "batch_size": 16, "learning_rate": 0.002}
_HEAD = "# `tagloom run --quick` writes this file from ../params.yaml. Edit that one.\n"


def quick_project(project: Layout) -> Layout:
    params, quick = load_params(project.params), Layout(project.quick)
    if not quick.marker.is_file():
        if quick.root.exists():
            raise TagloomError(
                tr("--quick writes to {root}, which is in use. Rename that.", root=quick.root)
            )
        with atomic_folder(quick.root) as draft:
            write_config(draft)
            write_pipeline(Layout(draft))
    with chdir(project.root):
        chosen = _quick_params(params)
    with atomic_text(quick.params) as stream:
        stream.write(_HEAD)
        YAML().dump(chosen, stream)
    os.environ.setdefault(VECTOR_CACHE, str(project.vector_cache.resolve()))
    return quick


def _quick_params(params: Params) -> dict[str, Any]:
    kept = params.model_dump(
        mode="json",
        exclude_unset=True,
        include={"corpus", "cues", "evaluation", "review", "report"},
    )
    kept["corpus"]["files"] = {
        split: Path("..", file).as_posix()
        for split, file in params.corpus.files.items()
        if split != "archive"
    }
    for key in ("folds", "refit"):
        kept["corpus"].get("split", {}).pop(key, None)
    listed = params.encoder.model_copy(update={"name": "auto"})
    encoder = {
        "name": located(params.encoder.name),
        "by_language": {each: located(listed.shortlist(each)[0]) for each in listed.by_language},
        "precision": params.encoder.precision,
    }
    return kept | {
        "other": {"files": {}},
        "run": ["baseline"],
        "seeds": [1],
        "encoder": encoder,
        "train": AIDS | SCHEDULE,
        "variants": {"baseline": {"views": {"glossary": params.has_glossary}}},
        "crf": {"learner": "ap"},
    }
