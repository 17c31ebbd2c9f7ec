"""Writes the manual's tables of commands and of settings: `python -m scripts.reference`.

A command's row is its --help. A setting's row is the docstring under its field.
"""

import ast
import inspect
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel
from typer.main import get_command

from tagloom.cli.help import Command, meaning_of, name_of, usage_of
from tagloom.cli.main import app
from tagloom.core.translation import ENGLISH, in_locale
from tagloom.project.params import INHERITED, Params

DOCS = Path(__file__).resolve().parent.parent / "docs"
START, END = "<!-- Written by `python -m scripts.reference`. -->\n", "<!-- End of the table. -->\n"
LEAST_SHARING = 3  # An option that this many commands have is listed once, for them all.
# Their keys are listed elsewhere in the table, or in their own row.
NOT_OPENED = {"other", "variants.NAME.views.f", *(f"variants.NAME.{each}" for each in INHERITED)}


def every_command(path: str = "tagloom", command: Command = None) -> Iterator[tuple[str, Command]]:
    command = command or get_command(app)
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from every_command(f"{path} {name}", inner)


def _row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(each.split()).replace("|", r"\|") for each in cells) + " |"


def command_lines() -> Iterator[str]:
    commands = {path: each for path, each in every_command() if not hasattr(each, "commands")}
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path, command in commands.items():
        for each in command.params:
            if each.param_type_name == "option":
                users[name_of(each), meaning_of(each)].append(path.removeprefix("tagloom "))
    shared = {option: names for option, names in users.items() if len(names) >= LEAST_SHARING}
    yield from (_row("Command", "Argument or option", "Meaning"), "|---|---|---|")
    for path, command in commands.items():
        yield _row(f"**`{usage_of(path, command)}`**", "", f"**{command.help}**")
        own = ((name_of(each), meaning_of(each)) for each in command.params)
        yield from (_row("", f"`{row[0]}`", row[1]) for row in own if row not in shared)
    by_users: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for option, names in shared.items():
        listed = ", ".join(f"`{name}`" for name in names)
        by_users["every command" if len(names) == len(commands) else listed].append(option)
    for listed, options in by_users.items():
        for number, (name, meaning) in enumerate(options):
            yield _row("" if number else f"**Also for {listed}**", f"`{name}`", meaning)


def _docstrings(section: type[BaseModel]) -> dict[str, str]:
    """Read from the source. Pydantic can do that too, but at every import."""
    found = {}
    for base in (each for each in section.__mro__ if each.__module__.startswith("tagloom")):
        for field, below in pairwise(ast.parse(inspect.getsource(base)).body[0].body):
            if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                found[field.target.id] = below.value.value
    return found


def _section_in(annotation: Any) -> type[BaseModel] | None:
    kinds = (annotation, *get_args(annotation))
    return next((e for e in kinds if isinstance(e, type) and issubclass(e, BaseModel)), None)


def setting_rows(section: type[BaseModel] = Params, prefix: str = "") -> Iterator[str]:
    """A key with no docstring raises a KeyError, and so fails the test of the manual."""
    meanings = _docstrings(section)
    for name, field in section.model_fields.items():
        key, inner = prefix + name, _section_in(field.annotation)
        if inner and key not in NOT_OPENED:
            if name in meanings:
                yield _row(f"**`{key}`**", "", meanings[name])
            yield from setting_rows(inner, f"{key}.NAME." if key == "variants" else f"{key}.")
        else:
            is_shown = not inner and field.default not in (None, (), [], {})
            default = json.dumps(field.default).replace('"', "") if is_shown else ""
            yield _row(f"`{key}`", default and f"`{default}`", meanings[name])


@in_locale(ENGLISH)
def pages() -> dict[Path, str]:
    """Each page as it should be. What people wrote around the table stays."""
    tables = {
        "commands.md": command_lines(),
        "settings.md": [_row("Key", "If left out", "Meaning"), "|---|---|---|", *setting_rows()],
    }
    wanted = {}
    for name, lines in tables.items():
        text = (DOCS / name).read_text(encoding="utf-8")
        before, after = text[: text.index(START)], text[text.index(END) :]
        wanted[DOCS / name] = before + START + "\n" + "\n".join(lines) + "\n\n" + after
    return wanted


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
