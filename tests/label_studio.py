"""A real Label Studio, on loopback."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from urllib.request import ProxyHandler, Request, build_opener

USER = "test@example.com"
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@contextmanager
def running(program, folder):
    token = secrets.token_hex(20)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    account = ["--username", USER, "--password", token, "--user-token", token]
    place = ["--internal-host", "127.0.0.1", "--port", str(port), "--data-dir", str(folder)]
    environment = {
        **os.environ,
        **QUIET,
        "PYTHONPATH": "",
        # The backend under test is on loopback too, where it also registers a webhook.
        "ML_BLOCK_LOCAL_IP": "false",
        "SSRF_PROTECTION_ENABLED": "false",
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
    }

    def call(path, content=None, method=None):
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        body = json.dumps(content).encode() if isinstance(content, dict) else content
        request = Request(f"http://127.0.0.1:{port}/api/{path}", body, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
            return response.read()

    with (folder / "log").open("w") as log:
        command = [program, "start", "--no-browser", "--enable-legacy-api-token", *account, *place]
        server = subprocess.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert server.poll() is None, (folder / "log").read_text()
            with suppress(OSError):
                call("projects")
                break
            time.sleep(1)
        yield SimpleNamespace(
            ask=call, address=f"http://127.0.0.1:{port}", user=USER, password=token
        )
    finally:
        server.terminate()
        server.wait()
