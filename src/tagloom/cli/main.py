"""The `tagloom` command."""

import os
from typing import Annotated, Literal

import typer

from tagloom.cli import answers, check, convert, init, loop, pack, review, run, scoring, serve, tag
from tagloom.cli.guard import plain_errors
from tagloom.cli.help import TranslatedCommand, TranslatedGroup
from tagloom.cli.shared_options import with_options
from tagloom.core.errors import TagloomError
from tagloom.core.installed import release
from tagloom.core.machine import tune_libraries
from tagloom.core.translation import LOCALE_VARIABLE, tr

# The extra that installs each optional module.
_EXTRAS = {
    "distributed": "dask",
    "plotly": "explore",
    **dict.fromkeys(("fastapi", "fastapi_offline", "h11", "uvicorn"), "serve"),
}

app = typer.Typer(
    cls=TranslatedGroup,
    help="Learn to mark phrases from a few labelled texts, tag an archive, and ask it questions.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"color": True},  # or `echo` would cut escape codes that should be shown
)
for command in (
    *(init.init, loop.next_batch, loop.add, run.run, tag.tag),
    *(answers.tally, answers.group, answers.similar, answers.explore),
    *(loop.relabel, loop.export, loop.history, run.clean, serve.serve, pack.pack),
    *(check.check, convert.convert, scoring.score, scoring.compare),
):
    app.command("next" if command is loop.next_batch else None)(command)
app.add_typer(review.app, name="review", cls=TranslatedGroup)


def _set_locale(locale: str | None) -> None:
    if locale:
        os.environ[LOCALE_VARIABLE] = locale  # Stages and workers inherit it.


_Locale = Annotated[
    Literal["en", "ja"] | None,
    typer.Option(
        metavar="en|ja",
        help="The language of messages and pages. By default, it is your system's.",
        callback=_set_locale,
        is_eager=True,
    ),
]
for each in (*app.registered_commands, *review.app.registered_commands):
    each.cls = TranslatedCommand
    each.callback = each.callback and with_options(each.callback, {"locale": _Locale}, lambda _: {})


@app.callback(invoke_without_command=True)
def _show_version(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
    locale: _Locale = None,
) -> None:
    if version:
        typer.echo(f"tagloom {release()}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def _how_to_install(module: str | None) -> str:
    if extra := _EXTRAS.get(module or ""):
        return tr(
            "This needs {name}, which is not installed. Install Tagloom with its `{extra}` extra.",
            name=module,
            extra=extra,
        )
    return tr(
        "This needs {name}, which is not installed. The small install only tags and "
        "serves with out/model-fast or out/model-crf. Install the full Tagloom.",
        name=module,
    )


def main() -> None:
    tune_libraries()
    with plain_errors():
        try:
            app()
        except ModuleNotFoundError as error:
            raise TagloomError(_how_to_install(error.name)) from None
