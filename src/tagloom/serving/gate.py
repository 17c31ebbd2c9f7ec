"""Refuses a request by its headers, before its body is read."""

import hmac
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1_000_000
MAX_REQUESTS = 256  # being read, waiting or being tagged
TOKEN_VARIABLE = "TAGLOOM_TOKEN"

_OPEN_PATHS = ("/health", "/docs", "/openapi.json")
_PAGE_FILES = "/static-offline-docs/"
_TOO_LARGE = f"A request may have {MAX_BODY_BYTES:,} bytes. Send fewer texts at a time."


@dataclass
class Gate:
    app: ASGIApp
    token: str | None
    host: str
    _inside: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in _OPEN_PATHS or scope["path"].startswith(_PAGE_FILES):
            await self.app(scope, receive, send)
        elif refusal := self._refusal(Headers(scope=scope)):
            await refusal(scope, receive, send)
        else:
            self._inside += 1
            try:
                await self.app(scope, _counted(receive), send)
            finally:
                self._inside -= 1

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        if self.token:
            if not hmac.compare_digest(
                _token_in(headers.get("authorization", "")), self.token.encode()
            ):
                detail = "Send the server's token in the header Authorization: Bearer TOKEN."
                return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        # Or any web page could reach this port, by pointing a name of its own at this machine.
        elif _name_in(headers.get("host", "")) not in ("localhost", "127.0.0.1", "::1", self.host):
            detail = f"Ask for localhost, or start the server with {TOKEN_VARIABLE} set."
            return JSONResponse({"detail": detail}, 403)
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return JSONResponse({"detail": _TOO_LARGE}, 413)
        if self._inside >= MAX_REQUESTS:
            detail = f"{MAX_REQUESTS} requests are waiting already. Try again."
            return JSONResponse({"detail": detail}, 503, {"Retry-After": "1"})
        return None


def _token_in(authorization: str) -> bytes:
    """Label Studio can send it only as a password."""
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(given).partition(b":")[2]
    return given.strip().encode() if scheme.lower() == "bearer" else b""


def _name_in(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()


def _counted(receive: Receive) -> Receive:
    """A body that is sent in chunks states no length."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting
