"""A new project's params.yaml: the checkout's, with the user's choices and its comments kept."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from tagloom.core.files import atomic_text
from tagloom.core.installed import template_folder

STARTING_POINTS = Path(__file__).with_name("starting-points.yaml")
REMOVED = object()  # as a value in `edited`'s changes


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 4096
    return yaml


def params_text(choices: Mapping[str, Any], *, own_corpus: bool) -> str:
    """`choices` holds keys of params.yaml. The starting points that apply go in first."""
    text = (template_folder() / "params.yaml").read_text(encoding="utf-8")
    files = choices.get("corpus", {}).get("files", ())
    applies = {
        "sample": not own_corpus,
        "own_corpus": own_corpus,
        "glossary": own_corpus and "glossary" in files,
        "with_dev": own_corpus and "dev" in files,
    }
    for name, changes in _yaml().load(STARTING_POINTS.read_text(encoding="utf-8")).items():
        if applies[name]:
            text = edited(text, changes)
    return edited(text, choices)


def replace_settings(params: Path, changes: Mapping[str, Any]) -> None:
    text = edited(params.read_text("utf-8"), changes)
    with atomic_text(params) as stream:
        stream.write(text)


def edited(text: str, changes: Mapping[str, Any]) -> str:
    """Mappings are merged, but `files`, `label_map` and an empty mapping replace what was there.

    Each paragraph is edited alone. ruamel ties a comment to the key above it, so a key added
    at a section's end would otherwise land below the next section's heading.
    """
    paragraphs, remaining = [], dict(changes)
    for paragraph in re.split(r"(?<=\n)\n(?=\S)", text):
        keys = _yaml().load(paragraph) or CommentedMap()
        if own := [key for key in keys if key in remaining]:
            for key in own:
                _set(keys, key, changes)
                del remaining[key]
            paragraph = _dumped(keys) if keys else ""
        paragraphs.append(paragraph)
    return "\n".join([*paragraphs, *(_dumped({key: changes[key]}) for key in remaining)])


def _set(target: CommentedMap, key: str, changes: Mapping[str, Any]) -> None:
    present, value = target.get(key), changes[key]
    is_whole = key in ("files", "label_map")
    if value is REMOVED:
        del target[key]
    elif not is_whole and value and isinstance(value, Mapping) and isinstance(present, Mapping):
        for inner in value:
            _set(target[key], inner, value)
    else:
        target[key] = value
    if key == "files" and value and not {"dev", "test"} <= value.keys():
        target.yaml_add_eol_comment("also dev, test, glossary and archive", key, column=31)


def _dumped(value: object) -> str:
    text = io.StringIO()
    _yaml().dump(value, text)
    return text.getvalue()
