"""Listens on an address, which is this machine's own unless there is a token."""

import os
import re
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from tagloom.core.errors import TagloomError
from tagloom.core.translation import marked, tr
from tagloom.tagging.model import Model
from tagloom.tagging.serving.app import make_app
from tagloom.tagging.serving.connection import Connection
from tagloom.tagging.serving.gate import TOKEN_VARIABLE
from tagloom.tagging.thresholds import SpanFilter

LEAST_TOKEN_CHARACTERS = 16
_MAKE_ONE = marked('python -c "import secrets; print(secrets.token_urlsafe())" makes one.')


def serve_model(
    model: Model, keep: SpanFilter, host: str, port: int, say: Callable[[str], object]
) -> None:
    with listening(host, port) as listener:  # before the model loads, which may take a while
        model.load_weights()
        say(
            tr(
                "Serving {folder} at {address}. {address}/docs describes it. Ctrl-C stops.",
                folder=model.folder,
                address=listener.address,
            )
        )
        listener.run(make_app(model, keep, listener.token, host))


@dataclass(frozen=True)
class Listener:
    bound: socket.socket
    address: str
    token: str | None  # that the app's `Gate` must ask for

    def run(self, app: ASGIApp) -> None:
        # No access log: an address may hold text that a client put there by mistake.
        config = uvicorn.Config(
            app, http=Connection, access_log=False, log_level="error", lifespan="off", ws="none"
        )
        # uvicorn passes Ctrl-C on once it has stopped. An ordinary exit would then wait for the
        # thread that works, which cannot be interrupted, and there is nothing to save.
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        uvicorn.Server(config).run([self.bound])


@contextmanager
def listening(host: str, port: int) -> Iterator[Listener]:
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if token and not re.fullmatch(f"[!-~]{{{LEAST_TOKEN_CHARACTERS},}}", token):
        raise TagloomError(
            tr(
                "{variable} needs at least {least} ASCII characters, and no spaces. {advice}",
                variable=TOKEN_VARIABLE,
                least=LEAST_TOKEN_CHARACTERS,
                advice=tr(_MAKE_ONE),
            )
        )
    if not token and not _is_loopback(host):
        raise TagloomError(
            tr(
                "Other machines could reach {host!r}, so the server needs a token. Put one in the "
                "environment variable {variable}. {advice}",
                host=host,
                variable=TOKEN_VARIABLE,
                advice=tr(_MAKE_ONE),
            )
        )
    with _bound(host, port) as bound:
        name = f"[{host}]" if ":" in host else host
        yield Listener(bound, f"http://{name}:{bound.getsockname()[1]}", token)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise TagloomError(
            tr(
                "Cannot listen on {host}, port {port}: {error}. Give another --host or --port.",
                host=host,
                port=port,
                error=error.strerror,
            )
        ) from None
    # Connections inherit this. Without it, a small answer waits for the client's last receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
