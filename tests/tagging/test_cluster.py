import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

from tagloom import TagloomError
from tagloom.tagging import cluster as cluster_module

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path, wait_for):
    """A real scheduler and two workers, which do not share the client's working folder."""
    home = tmp_path / "cluster"
    home.mkdir()
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            command += ["--scheduler-file", "scheduler.json"]
            process = subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        worker = ["worker", "--no-nanny", "--nthreads", "1", "--local-directory", "."]
        workers = [start(*worker), start(*worker)]
        described = home / "scheduler.json"
        wait_for(lambda: described.exists() and described.read_text().endswith("}"), scheduler)
        address = json.loads(described.read_text())["address"]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, workers, client


def test_a_cluster_that_loses_a_worker_gives_the_local_output(
    cluster, model_copy, many_lines, many_tagged, wait_for, tmp_path
):
    address, workers, client = cluster
    command = [sys.executable, "-m", "tagloom", "tag", "model", many_lines, "-o", "out.jsonl"]
    chunks = tmp_path / "out.jsonl.tagloom-resume/chunks.jsonl"
    with subprocess.Popen([*command, "--scheduler", address], cwd=tmp_path) as run:
        wait_for(lambda: chunks.exists() and chunks.stat().st_size, run)
        assert len(list(tmp_path.glob("cluster/**/model.json"))) == 2
        workers[0].kill()
        assert chunks.read_bytes().count(b"\n") < 20  # of 24
        assert run.wait(timeout=120) == 0
    assert (tmp_path / "out.jsonl").read_bytes() == many_tagged
    assert len(client.nthreads()) == 1
    assert len(list(tmp_path.glob("cluster/**/model.json"))) == 1  # the dead worker's copy


def test_a_neural_model_gives_the_local_output_on_a_cluster(cluster, records):
    stored = Path(__file__).parent / "stored/neural-v1"
    options = {"model": stored / "model", "stdin": "The feed pump tripped.\n\nThe valve leaked.\n"}
    encoder = ["--encoder", stored / "encoder"]
    local = records(*encoder, **options)
    assert any(record["spans"] for record in local)
    assert records(*encoder, "--scheduler", cluster[0], **options) == local


def test_an_absent_scheduler_is_named(tag, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(TagloomError, match=f"Cannot reach a Dask scheduler at {address}"):
            tag("-o", "out.jsonl", "--scheduler", address, stdin="x")
    assert not list(Path().iterdir())
