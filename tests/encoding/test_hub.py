"""Encoders from a hub of the test's own, and weights that come only as a pickle."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
import torch
from safetensors.torch import load_file

from tagloom.encoding.encoder import Encoder
from tagloom.encoding.settings import EncoderSettings
from tagloom.errors import TagloomError
from tests.tiny import save_encoder

FIRST, SECOND = "1" * 40, "2" * 40

# The hub's address is read at import. Each input line is a job, by default on an empty cache.
CLIENT = """
import json, os, shutil, sys
from tagloom.encoding.encoder import Encoder, EncoderRecord, EncoderSettings, TagloomError

for job in map(json.loads, sys.stdin):
    if not job.pop("cached", False):
        shutil.rmtree(os.environ["HF_HUB_CACHE"], ignore_errors=True)
    try:
        kind = EncoderRecord if "sha256" in job else EncoderSettings
        print(Encoder(kind(**job)).record.model_dump_json(), flush=True)
    except TagloomError as error:
        print(json.dumps(str(error)), flush=True)
"""


class Files(BaseHTTPRequestHandler):
    """Serves OWNER/NAME/resolve/REVISION/FILE from `server.commits`, whose last is main."""

    def do_HEAD(self):
        self.server.asked.append(f"{self.command} {self.path}")
        *_, revision, name = self.path.split("/")
        commit = [*self.server.commits][-1] if revision == "main" else revision
        folder = self.server.commits.get(commit)
        found = folder and (folder / name).is_file()
        content = (folder / name).read_bytes() if found else b""
        self.send_response(200 if found else 404)
        if folder:
            self.send_header("X-Repo-Commit", commit)
        if not found:
            known = any(each in self.path for each in ("/main", *self.server.commits))
            self.send_header("X-Error-Code", "EntryNotFound" if known else "RevisionNotFound")
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_POST = do_HEAD  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    def load(**job):
        server.asked = []
        print(json.dumps(job), file=client.stdin, flush=True)
        return json.loads(client.stdout.readline())

    home = tmp_path_factory.mktemp("hub")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Files)
    Thread(target=server.serve_forever, daemon=True).start()
    environment = {key: each for key, each in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "*"}
    environment |= {"HF_HOME": str(home), "HF_HUB_CACHE": str(home / "cache")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        server,
        subprocess.Popen([sys.executable, "-c", CLIENT], env=environment, **pipes) as client,
    ):
        server.load, server.environment = load, environment
        yield server
        server.shutdown()


def pickled_copy(encoder, folder):
    shutil.copytree(encoder, folder)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    return folder


def test_the_saved_revision_is_fetched_after_the_encoder_changes(hub, tiny_encoder, tmp_path):
    hub.commits = {FIRST: Path(tiny_encoder)}
    record = hub.load(name="maker/encoder")
    assert record["revision"] == FIRST
    hub.commits[SECOND] = save_encoder(tmp_path, seed=1)
    assert hub.load(**record) == record
    assert hub.load(name="maker/encoder")["revision"] == SECOND


def test_where_that_revision_is_gone_an_equal_copy_serves(hub, tiny_encoder, tmp_path):
    hub.commits = {FIRST: Path(tiny_encoder)}
    record = hub.load(name="maker/encoder")
    hub.commits = {SECOND: Path(tiny_encoder)}
    assert hub.load(**record, cached=True) == record
    assert hub.load(**record) == record | {"revision": SECOND}
    hub.commits = {SECOND: save_encoder(tmp_path, seed=1)}
    assert "not the encoder" in hub.load(**record)


def test_a_pickle_is_never_fetched_and_the_advice_converts_it(hub, tiny_encoder, tmp_path):
    hub.commits = {FIRST: pickled_copy(tiny_encoder, tmp_path / "pickled")}
    advice = hub.load(name="maker/encoder").splitlines()[-1]
    assert not [each for each in hub.asked if "pytorch_model" in each]
    command = [sys.executable, *shlex.split(advice)[1:]]
    subprocess.run(command, cwd=tmp_path, env=hub.environment, check=True)
    assert any("pytorch_model" in each for each in hub.asked)
    converted, original = (
        Encoder(EncoderSettings(name=str(each))) for each in (tmp_path / "FOLDER", tiny_encoder)
    )
    assert converted.record.sha256 == original.record.sha256


def test_a_folder_with_only_a_pickle_is_refused(tiny_encoder, tmp_path):
    with pytest.raises(TagloomError, match=r"no safetensors.*does not read it"):
        Encoder(EncoderSettings(name=str(pickled_copy(tiny_encoder, tmp_path / "pickled"))))
