"""The `tagloom` command."""

import os
from typing import Annotated, Any, Literal

import typer

from tagloom.cli import answers, check, convert, init, loop, pack, review, run, scoring, serve, tag
from tagloom.cli.guard import plain_errors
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
    help="Train a span tagger on a small corpus, learn what helped, and tag text with it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"color": True},  # or `echo` would cut escape codes that should be shown
)
for command in (
    init.init,
    run.run,
    tag.tag,
    answers.tally,
    answers.group,
    answers.similar,
    answers.explore,
    loop.next_batch,
    loop.add,
    loop.relabel,
    loop.export,
    loop.history,
    serve.serve,
    pack.pack,
    run.clean,
    check.check,
    convert.convert,
    scoring.score,
    scoring.compare,
):
    app.command("next" if command is loop.next_batch else None)(command)
app.add_typer(review.app, name="review")

_Locale = Annotated[
    Literal["en", "ja"] | None,
    typer.Option(help=f"The language of messages; by default {LOCALE_VARIABLE} or LANG decides."),
]


def _set_locale(values: dict[str, Any]) -> dict[str, Any]:
    if values["locale"]:
        os.environ[LOCALE_VARIABLE] = values["locale"]  # Stages and workers inherit it.
    return {}


for each in (*app.registered_commands, *review.app.registered_commands):
    each.callback = each.callback and with_options(each.callback, {"locale": _Locale}, _set_locale)


@app.callback(invoke_without_command=True)
def _show_version(
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        typer.echo(f"tagloom {release()}")
        raise typer.Exit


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
