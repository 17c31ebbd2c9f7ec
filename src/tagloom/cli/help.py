"""`--help`, in the reader's language. Typer's own is in English, and wraps Japanese too late."""

import re
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from typer.core import TyperCommand, TyperGroup

from tagloom.core.prose import sentences
from tagloom.core.translation import tr
from tagloom.core.widths import padded, width_of

_NAME_WIDTH, _MOST_COLUMNS = 26, 100
# A line may break after a space or a Japanese character, but not before a closing mark.
_UNBROKEN = re.compile(r"(?:[!-~]+|[^!-~])[、。」）]* ?")

Row = tuple[str, str]
# Typer has had its commands from Click and from a copy of its own, so their types have no one name.
Command = Any


def name_of(parameter: Any) -> str:
    """As in `-o, --output FILE`."""
    if parameter.param_type_name == "argument":
        name = str(parameter.metavar or parameter.name).upper()
        return name if parameter.required else f"[{name}]"
    flags = ", ".join(sorted(parameter.opts, key=len))
    value = parameter.metavar or flags.rpartition("-")[2].upper()
    return flags if parameter.is_flag else f"{flags} {value}"


def meaning_of(parameter: Any) -> str:
    default = getattr(parameter.default, "value", parameter.default)
    has_default = parameter.param_type_name == "option" and default
    return sentences(
        tr(parameter.help), tr("The default is {default}.", default=default) if has_default else ""
    )


def usage_of(path: str, command: Command) -> str:
    arguments = (each for each in command.params if each.param_type_name == "argument")
    return " ".join([path, *map(name_of, arguments)])


def _wrapped(text: str, width: int) -> list[str]:
    lines = [""]
    for piece in _UNBROKEN.findall(text):
        if lines[-1] and width_of(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _section(title: str, rows: Sequence[Row], columns: int) -> Iterator[str]:
    if not rows:
        return
    yield from ("", title)
    indent = min(_NAME_WIDTH, max(len(name) for name, _ in rows))
    for name, meaning in rows:
        if len(name) > indent:
            yield f"  {name}"
        for number, line in enumerate(_wrapped(meaning, columns - indent - 4)):
            yield f"  {padded('' if number or len(name) > indent else name, indent)}  {line}"


def help_lines(path: str, command: Command) -> Iterator[str]:
    columns = min(_MOST_COLUMNS, max(60, shutil.get_terminal_size().columns)) - 1
    commands = [(name, tr(each.help)) for name, each in getattr(command, "commands", {}).items()]
    usage = f"{path} COMMAND" if commands else usage_of(path, command)
    yield from (tr("Usage: {usage} [OPTIONS]", usage=usage), "")
    yield from _wrapped(tr(command.help), columns)
    yield from _section(tr("Commands:"), commands, columns)
    for kind, title in (("argument", tr("Arguments:")), ("option", tr("Options:"))):
        own = (each for each in command.params if each.param_type_name == kind)
        yield from _section(title, [(name_of(e), meaning_of(e)) for e in own], columns)


class _OwnHelp:
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write("\n".join(help_lines(ctx.command_path, self)))

    def get_help_option(self, ctx: Any) -> Any:
        """--help waits its turn, so that a --locale after it counts too."""
        option = super().get_help_option(ctx)  # type: ignore[misc]
        option.is_eager = False
        return option


class TranslatedCommand(_OwnHelp, TyperCommand):
    pass


class TranslatedGroup(_OwnHelp, TyperGroup):
    pass
