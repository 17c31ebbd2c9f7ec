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

USER_DEFAULTS = Path(__file__).with_name("user-defaults.yaml")


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 4096
    return yaml


def params_text(choices: Mapping[str, Any], *, own_corpus: bool) -> str:
    """`choices` holds keys of params.yaml. For a user's corpus, USER_DEFAULTS go in first."""
    text = (template_folder() / "params.yaml").read_text(encoding="utf-8")
    if own_corpus:
        usual, glossary, folds = _yaml().load_all(USER_DEFAULTS.read_text(encoding="utf-8"))
        files = choices.get("corpus", {}).get("files", ())
        text = edited(text, usual)
        if "glossary" in files:
            text = edited(text, glossary)
        if "dev" not in files and not choices.get("other", {}).get("files"):
            text = edited(text, folds)
    return edited(text, choices)


def replace_settings(params: Path, section: str, values: Mapping[str, object]) -> None:
    text = edited(params.read_text("utf-8"), {section: values})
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
            paragraph = _dumped(keys)
        paragraphs.append(paragraph)
    return "\n".join([*paragraphs, *(_dumped({key: changes[key]}) for key in remaining)])


def _set(target: CommentedMap, key: str, changes: Mapping[str, Any]) -> None:
    present, value = target.get(key), changes[key]
    is_whole = key in ("files", "label_map")
    if not is_whole and value and isinstance(value, Mapping) and isinstance(present, Mapping):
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
