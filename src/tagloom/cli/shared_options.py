"""Gives several commands the same options, which Typer reads from each one's signature."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

Command = Callable[..., None]


def with_options(
    command: Command,
    options: Mapping[str, object],
    take: Callable[[dict[str, Any]], dict[str, Any]],
) -> Command:
    """`options` holds annotations by name, and an option that is not given is None.

    `take` turns their values into the command's keyword-only arguments, which users never see.
    """

    @wraps(command)
    def run(**arguments: Any) -> None:
        taken = take({name: arguments.pop(name) for name in options})
        command(**arguments, **taken)

    own = signature(command).parameters.values()
    parameters = [each for each in own if each.kind != Parameter.KEYWORD_ONLY] + [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=annotation)
        for name, annotation in options.items()
    ]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
