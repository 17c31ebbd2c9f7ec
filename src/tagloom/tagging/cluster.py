"""Tags chunks on a Dask cluster, whose workers need not share a disk with the client."""

import sys
import tempfile
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.core import CommClosedError

from tagloom.core.errors import TagloomError
from tagloom.core.installed import release
from tagloom.core.translation import tr
from tagloom.tagging.guesses import ChunkGuesses
from tagloom.tagging.manifest import MANIFEST
from tagloom.tagging.model import Model
from tagloom.tagging.workers import Chunk, Tagged, Texts, chunk_guesses, documents_from, in_order

_CONNECT_SECONDS = 10


class _ModelCopy(WorkerPlugin):
    """The scheduler hands a plugin to every worker, also to those that join or restart later."""

    def __init__(self, model: Model) -> None:
        names = [MANIFEST, *model.manifest.files]
        self.files = {name: (model.folder / name).read_bytes() for name in names}
        self.encoder, self.bulk = model.encoder, bool(model.integers)
        self.version = release()

    def setup(self, worker: Any) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="tagloom-", dir=worker.local_directory)
        for name, content in self.files.items():
            path = Path(self.folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self.files = {}
        self.model = Model(Path(self.folder.name), self.encoder, self.bulk)

    def teardown(self, worker: Any) -> None:
        self.folder.cleanup()


def _tag(plugin: str, texts: Texts) -> ChunkGuesses:
    copy: Any = get_worker().plugins[plugin]
    if copy.version != release():
        raise TagloomError(
            tr(
                "A worker has Tagloom {installed} and this machine has {version}. Install the same "
                "version on both.",
                installed=release(),
                version=copy.version,
            )
        )
    return chunk_guesses(copy.model, documents_from(texts))


def tag_on_cluster(model: Model, chunks: Iterator[Chunk], address: str) -> Tagged:
    """The scheduler gives a dead worker's chunks to the others."""
    client = _connect(address)
    plugin = f"tagloom-{uuid.uuid4().hex}"

    def submit(texts: Texts) -> Any:
        # As one opaque value, or Dask would search every line for its own keys.
        return client.submit(partial(_tag, plugin, texts), key=f"tag-{uuid.uuid4().hex}")

    try:
        client.register_plugin(_ModelCopy(model), name=plugin)
        if not client.nthreads():
            print(tr("Waiting for a worker to join {address}.", address=address), file=sys.stderr)
        yield from in_order(chunks, submit, lambda: sum(client.nthreads().values()))
    except KilledWorker:
        raise TagloomError(
            tr(
                "Several Dask workers died on the same text, perhaps for lack of memory. See their "
                "logs, raise their --memory-limit, and repeat the command."
            )
        ) from None
    except ImportError as error:
        raise TagloomError(
            tr(
                "The cluster lacks a package ({error}). Install Tagloom on every machine of it.",
                error=error,
            )
        ) from None
    except (CancelledError, CommClosedError):
        raise TagloomError(
            tr(
                "Lost the Dask scheduler at {address}. Repeat the command when it is back.",
                address=address,
            )
        ) from None
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError, ImportError):
                client.unregister_worker_plugin(plugin)
        client.close()


def _connect(address: str) -> Any:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise TagloomError(
            tr(
                "Cannot reach a Dask scheduler at {address} ({error}). Give the tcp://HOST:PORT "
                "address that `dask scheduler` prints.",
                address=address,
                error=error,
            )
        ) from None
