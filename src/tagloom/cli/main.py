"""The `tagloom` command."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from tagloom.cli import (
    check,
    compare,
    convert,
    init,
    loop,
    pack,
    review,
    run,
    score,
    serve,
    tag,
    tally,
)
from tagloom.cli.guard import plain_errors
from tagloom.core.errors import TagloomError
from tagloom.core.machine import tune_torch
from tagloom.core.translation import LOCALE_VARIABLE, tr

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
    tally.tally,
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
    score.score,
    compare.compare,
):
    app.command("next" if command is loop.next_batch else None)(command)
app.add_typer(review.app, name="review")

_LOCALE = inspect.Parameter(
    "locale",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        Literal["en", "ja"] | None,
        typer.Option(
            help=f"The language of messages; by default {LOCALE_VARIABLE} or LANG decides."
        ),
    ],
)


def _with_locale(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(locale: str | None, **arguments: Any) -> None:
        if locale:
            os.environ[LOCALE_VARIABLE] = locale  # which stages and workers inherit
        command(**arguments)

    parameters = [*inspect.signature(command).parameters.values(), _LOCALE]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _offer_locale(commands: typer.Typer) -> None:
    for each in commands.registered_commands:
        each.callback = each.callback and _with_locale(each.callback)
    for group in commands.registered_groups:
        if group.typer_instance:
            _offer_locale(group.typer_instance)


_offer_locale(app)  # after the last command is added


def main() -> None:
    tune_torch()
    with plain_errors():
        try:
            app()
        except ModuleNotFoundError as error:
            raise TagloomError(
                tr(
                    "This needs {name}, which is not installed. The small install only tags and "
                    "serves with out/model-fast or out/model-crf. Install the full Tagloom.",
                    name=error.name,
                )
            ) from None
