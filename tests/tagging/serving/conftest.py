import json
import os
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

MODEL = Path(__file__).parents[2] / "tagging/stored/crf-v1"


class Server:
    """A real `tagloom serve`, on a free loopback port."""

    def __init__(self, *options, token="", model=MODEL, first=""):
        """`first` is Python for it to run before it starts."""
        self.model, program = model, f"{first}\nfrom tagloom.cli.main import main; main()"
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, "serve", model, "--port=0", *map(str, options)],
            env=os.environ | {"TAGLOOM_TOKEN": token},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.first_line = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.first_line)
        self.port = found and int(found[1])

    def connect(self):
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=60))

    def ask(self, path, body=None, **headers):
        body = json.dumps(body) if isinstance(body, dict) else body
        with self.connect() as connection:
            method = "GET" if body is None else "POST"
            connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
            answer = connection.getresponse()
            return answer.status, json.load(answer)

    def stop(self, how=signal.SIGINT):
        """All that it printed after its first line."""
        if self.port:
            self.process.send_signal(how)
        return self.process.communicate(timeout=60)[0]


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def start(*options, **keywords):
        server = Server(*options, **keywords)
        with server.process:
            try:
                yield server
            finally:
                server.process.kill()

    return start


@pytest.fixture(scope="module")
def server(serving):
    with serving() as running:
        yield running
