"""Clients that stall, requests that wait, and stopping in the middle of either."""

import signal
import socket
from contextlib import ExitStack

import pytest

TRIPPED = {"texts": ["The feed pump tripped."]}
HEAD = b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
HALF_SENT = [b"", HEAD, HEAD + b"Content-Length: 9\r\n\r\n{"]
WHOLE = HEAD + b'Content-Length: 16\r\n\r\n{"texts": ["a"]}'
IMPATIENT = "from tagloom.tagging.serving import connection; connection.CLIENT_SECONDS = 1\n"
# The model says when it has begun, and then takes that many seconds.
SLOW = """
import time
from tagloom.tagging.model import Model
usual = Model.tag_chunk
Model.tag_chunk = lambda *given: print("begun", flush=True) or time.sleep({}) or usual(*given)
"""


@pytest.fixture
def sent():
    def send(server, start):
        client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
        client.sendall(start)
        return client

    with ExitStack() as stack:
        yield send


def test_stalled_requests_lock_nobody_out(server, sent):
    for _ in range(300):
        sent(server, HALF_SENT[-1])
    assert [server.ask("/tag", TRIPPED)[0] for _ in range(5)] == [200] * 5


def test_a_stalled_client_is_cut_off_and_one_that_waits_for_the_model_is_not(serving, sent):
    with serving(first=IMPATIENT + SLOW.format(2.5)) as server:
        stalled = [sent(server, each) for each in HALF_SENT]
        assert server.ask("/tag", TRIPPED)[0] == 200
        assert [each.recv(1) for each in stalled] == [b""] * 3
        assert server.stop() == "begun\n"


def test_too_many_waiting_requests_are_refused_until_their_clients_go(serving, sent):
    with serving(first=SLOW.format(600)) as server:
        waiting = [sent(server, WHOLE) for _ in range(256)]
        assert 503 in (server.ask("/model")[0] for _ in range(200))
        waiting.pop().close()
        assert 200 in (server.ask("/model")[0] for _ in range(200))


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_it_stops_cleanly_with_requests_half_sent_and_half_tagged(serving, sent, how, status):
    with serving(first=SLOW.format(600) + IMPATIENT.replace("= 1", "= 600")) as server:
        for each in (*HALF_SENT, WHOLE):
            sent(server, each)
        assert server.process.stdout.readline() == "begun\n"
        assert (server.stop(how), server.process.returncode) == ("", status)
