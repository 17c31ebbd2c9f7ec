"""A connection that no client can hold for ever. uvicorn's own waits without end."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

CLIENT_SECONDS = 30  # to take the last answer and send a whole request
STOPPING_SECONDS = 2  # for the answers that are under way when the server is told to stop


class Connection(H11Protocol):
    _deadline: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._deadline = self.loop.call_later(CLIENT_SECONDS, self._time_is_up)

    def on_response_complete(self) -> None:
        self._restart_clock()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        super().shutdown()
        self.loop.call_later(STOPPING_SECONDS, self.transport.abort)

    def _restart_clock(self) -> None:
        self._deadline.cancel()
        self._deadline = self.loop.call_later(CLIENT_SECONDS, self._time_is_up)

    def _time_is_up(self) -> None:
        """The time that tagging takes is not the client's fault."""
        sent_all = self.conn.their_state in (h11.DONE, h11.MUST_CLOSE)
        if sent_all and self.conn.our_state is h11.SEND_RESPONSE and not self.flow.write_paused:
            self._restart_clock()
        else:
            self.transport.abort()
