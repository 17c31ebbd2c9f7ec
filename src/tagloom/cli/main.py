"""The `tagloom` command."""

import typer

from tagloom.cli import check, compare, convert, init, pack, review, run, score, serve, tag
from tagloom.cli.guard import plain_errors
from tagloom.errors import TagloomError
from tagloom.machine import tune_torch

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
    serve.serve,
    pack.pack,
    run.clean,
    check.check,
    convert.convert,
    score.score,
    compare.compare,
):
    app.command()(command)
app.add_typer(review.app, name="review")


def main() -> None:
    tune_torch()
    with plain_errors():
        try:
            app()
        except ModuleNotFoundError as error:
            raise TagloomError(
                f"This needs {error.name}, which is not installed. The small install only tags "
                "and serves with a CRF, such as out/model-crf. Install the full Tagloom."
            ) from None
