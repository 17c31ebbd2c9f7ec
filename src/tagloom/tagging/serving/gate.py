"""Decides which requests reach the routes: by their headers, their size, and how many wait."""

import asyncio
import hmac
import logging
from base64 import b64decode
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tagloom.core.translation import tr

MAX_BODY_BYTES = 1_000_000
# Label Studio sends every selected task at once, with its annotations, and six bytes to a kanji.
MAX_PREDICT_BYTES = 200_000_000
MAX_HELD_BYTES = 2 * MAX_PREDICT_BYTES  # of all requests together
MAX_REQUESTS = 256  # waiting or being tagged. One that is still arriving takes no place.
TOKEN_VARIABLE = "TAGLOOM_TOKEN"

_OPEN_PATHS = ("/health", "/docs", "/openapi.json")
_PAGE_FILES = "/static-offline-docs/"


@dataclass
class Gate:
    app: ASGIApp
    token: str | None
    host: str
    challenge: str = "Bearer"  # "Basic" makes a browser ask for the token, as a password
    _waiting: int = 0
    _held_bytes: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in _OPEN_PATHS or scope["path"].startswith(_PAGE_FILES):
            await self.app(scope, receive, send)
        elif refusal := self._refusal_of_client(Headers(scope=scope)) or await self._admit(
            scope, receive, send
        ):
            await refusal(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> JSONResponse | None:
        """Reads the whole request, and answers it unless it returns a refusal."""
        limit = MAX_PREDICT_BYTES if scope["path"] == "/predict" else MAX_BODY_BYTES
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return _too_large(limit)
        parts, size = deque[Message](), 0
        try:
            while not parts or parts[-1].get("more_body"):
                parts.append(await receive())
                if parts[-1]["type"] == "http.disconnect":
                    return None
                size += len(parts[-1]["body"])
                self._held_bytes += len(parts[-1]["body"])
                if size > limit:  # a body that is sent in chunks states no length
                    return _too_large(limit)
                if self._held_bytes > MAX_HELD_BYTES or self._waiting >= MAX_REQUESTS:
                    detail = "Too many requests are waiting already. Try again."
                    return JSONResponse({"detail": detail}, 503, {"Retry-After": "1"})
            await self._answer(scope, parts, receive, send)
            return None
        finally:
            self._held_bytes -= size

    async def _answer(
        self, scope: Scope, parts: deque[Message], receive: Receive, send: Send
    ) -> None:
        """The work ends when its client goes, so that nothing is tagged for nobody."""

        async def replay() -> Message:
            return parts.popleft() if parts else await asyncio.shield(gone)

        gone = asyncio.ensure_future(receive())
        work = asyncio.ensure_future(self.app(scope, replay, send))
        gone.add_done_callback(lambda _: work.cancel())
        self._waiting += 1
        try:
            with suppress(asyncio.CancelledError):
                await work
        finally:
            self._waiting -= 1
            gone.cancel()

    def _refusal_of_client(self, headers: Headers) -> JSONResponse | None:
        if self.token:
            if not hmac.compare_digest(
                _token_in(headers.get("authorization", "")), self.token.encode()
            ):
                detail = "Send the server's token in the header Authorization: Bearer TOKEN."
                return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": self.challenge})
        # Otherwise any web page could reach this port, by pointing its own name at this machine.
        elif _name_in(headers.get("host", "")) not in ("localhost", "127.0.0.1", "::1", self.host):
            detail = f"Ask for localhost, or start the server with {TOKEN_VARIABLE} set."
            return JSONResponse({"detail": detail}, 403)
        return None


def _too_large(limit: int) -> JSONResponse:
    detail = tr("A request may have {limit:,} bytes. Send fewer texts at a time.", limit=limit)
    logging.getLogger("tagloom").warning(detail)  # Label Studio shows its user no refusal
    return JSONResponse({"detail": detail}, 413)


def _token_in(authorization: str) -> bytes:
    """Label Studio can send it only as a password."""
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(given).partition(b":")[2]
    return given.strip().encode() if scheme.lower() == "bearer" else b""


def _name_in(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()
