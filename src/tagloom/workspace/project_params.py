"""A new project's params.yaml: the checkout's, with the user's choices and its comments kept."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from tagloom.workspace.code import template_folder

USER_DEFAULTS = Path(__file__).with_name("user-defaults.yaml")


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 4096
    return yaml


def params_text(choices: Mapping[str, Any], *, own_corpus: bool) -> str:
    """`choices` holds keys of params.yaml. A `files` mapping replaces the template's."""
    template = (template_folder() / "params.yaml").read_text(encoding="utf-8")
    if not choices and not own_corpus:
        return template
    params = _yaml().load(template)
    if own_corpus:
        _merge(params, _yaml().load(USER_DEFAULTS.read_text(encoding="utf-8")) or {})
    _merge(params, choices)
    text = io.StringIO()
    _yaml().dump(params, text)
    return text.getvalue()


def _merge(target: CommentedMap, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        present = target.get(key)
        if key == "files":
            target[key] = CommentedMap(value)
            if "files" in target.ca.items and not value:
                del target.ca.items["files"]
        elif isinstance(value, Mapping) and isinstance(present, CommentedMap) and present:
            _merge(present, value)
        elif key in target:
            target[key] = value
        else:
            # At the top, because the comment after a mapping's last key is about what follows.
            target.insert(0, key, value)
