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

from tagloom.core.errors import TagloomError
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.settings import EncoderSettings
from tests.tiny import save_encoder

FIRST, SECOND = "1" * 40, "2" * 40

# The hub's address is read at import. Each input line is a job, by default on an empty cache.
CLIENT = """
import json, os, shutil, sys
from tagloom.encoders.encoder import Encoder, EncoderRecord, EncoderSettings, TagloomError
from tagloom.encoders.locate import folder_of

for job in map(json.loads, sys.stdin):
    if not job.pop("cached", False):
        shutil.rmtree(os.environ["HF_HUB_CACHE"], ignore_errors=True)
    try:
        if "files_of" in job:
            print(json.dumps(os.listdir(folder_of(*job["files_of"]))), flush=True)
            continue
        kind = EncoderRecord if "sha256" in job else EncoderSettings
        print(Encoder(kind(**job)).record.model_dump_json(), flush=True)
    except TagloomError as error:
        print(json.dumps(str(error)), flush=True)
"""


class Files(BaseHTTPRequestHandler):
    """Serves OWNER/NAME/resolve/REVISION/FILE from `server.commits`, whose last is main."""

    def do_HEAD(self):
        self.server.asked.append(f"{self.command} {self.path}")
        *_, revision, name = self.path.partition("?")[0].split("/")
        status, code, allowed = self.server.refusal
        if status and name not in allowed:
            return self.answer(status, {"X-Error-Code": code})
        if revision == "tree" and name in self.server.commits:
            names = [each.name for each in self.server.commits[name].iterdir()]
            files = [{"type": "file", "path": each, "size": 1, "oid": "0"} for each in names]
            return self.answer(200, {}, json.dumps(files).encode())
        commit = [*self.server.commits][-1] if revision == "main" else revision
        folder = self.server.commits.get(commit)
        found = folder and (folder / name).is_file()
        content = (folder / name).read_bytes() if found else b""
        headers = {"X-Repo-Commit": commit} if folder else {}
        if not found:
            known = any(each in self.path for each in ("/main", *self.server.commits))
            headers["X-Error-Code"] = "EntryNotFound" if known else "RevisionNotFound"
        return self.answer(200 if found else 404, headers, content)

    def answer(self, status, headers, content=b""):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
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
    def load(refusal=(None, "", ()), **job):
        """`refusal` is the hub's status, its error code, and the files that it gives even so."""
        server.asked, server.refusal = [], refusal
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


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ((401, "GatedRepo", ()), "is gated. Accept its terms"),
        ((403, "GatedRepo", ("config.json",)), "is gated. Accept its terms"),
        ((401, "", ()), "If it is private"),
        ((404, "RepoNotFound", ()), "If it is private"),
    ],
)
def test_a_gated_or_private_encoder_asks_for_a_login(hub, tiny_encoder, refusal, cause):
    hub.commits = {FIRST: Path(tiny_encoder)}
    said = hub.load(refusal, name="maker/encoder")
    assert (cause in said, "`hf auth login`" in said, "network" in said) == (True, True, False)


def test_the_folder_to_pack_has_the_licence_and_no_code(hub, tiny_encoder, tmp_path):
    hub.commits = {FIRST: shutil.copytree(tiny_encoder, tmp_path / "encoder")}
    licences = {"LICENSE", "Licence.txt", "NOTICE", "README.md"}
    for name in (*licences, "modeling.py"):
        (tmp_path / "encoder" / name).write_text(name)
    hub.load(name="maker/encoder")
    job = {"files_of": ["maker/encoder", FIRST], "cached": True}
    without = hub.load((401, "", ()), **job)
    assert "model.safetensors" in without
    assert set(hub.load(**job)) - set(without) == licences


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
