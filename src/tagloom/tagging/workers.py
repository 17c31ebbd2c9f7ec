"""Tags chunks in order, here or in worker processes, with a bounded number in flight."""

import multiprocessing
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Protocol, TypeVar

from tagloom.core.errors import TagloomError
from tagloom.core.processes import start_one_core_worker
from tagloom.core.translation import tr
from tagloom.tagging.guesses import ChunkGuesses
from tagloom.tagging.model import Model
from tagloom.text.document import Document, Sentence

Chunk = list[Document]
Tagged = Generator[tuple[Chunk, ChunkGuesses], None, None]
Texts = list[tuple[str, tuple[Sentence, ...] | None]]  # all that a worker needs of a chunk

_MOST_ON_WINDOWS = 61  # a pool of more is refused there
_CHUNKS_IN_FLIGHT_A_WORKER = 3
_CHUNKS_WORTH_A_POOL = 4  # fewer are tagged before workers could start


Found = TypeVar("Found", covariant=True)
Job = Callable[[Model, Sequence[Document]], Found]


class Pending(Protocol[Found]):
    def result(self) -> Found: ...


def in_order(
    chunks: Iterator[Chunk], submit: Callable[[Texts], Pending[Found]], workers: Callable[[], int]
) -> Generator[tuple[Chunk, Found], None, None]:
    pending: deque[tuple[Chunk, Pending[Found]]] = deque()
    for chunk in chunks:
        pending.append((chunk, submit([(each.text, each.sentences) for each in chunk])))
        while len(pending) >= _CHUNKS_IN_FLIGHT_A_WORKER * max(1, workers()):
            first, future = pending.popleft()
            yield first, future.result()
    for chunk, future in pending:
        yield chunk, future.result()


def documents_from(texts: Texts) -> Sequence[Document]:
    return [Document(index, text, None, words) for index, (text, words) in enumerate(texts)]


def chunk_guesses(model: Model, documents: Sequence[Document]) -> ChunkGuesses:
    return ChunkGuesses(model.tag_chunk(documents))


def run_locally(
    model: Model, chunks: Iterator[Chunk], workers: int, job: Job[Found]
) -> Generator[tuple[Chunk, Found], None, None]:
    """A tagger that uses one core runs in `workers` processes, and any other runs here."""
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    if model.kind.one_core and workers > 1:
        first = list(islice(chunks, _CHUNKS_WORTH_A_POOL))
        chunks = chain(first, chunks)
        if len(first) == _CHUNKS_WORTH_A_POOL:
            yield from _in_processes(model, chunks, workers, job)
            return
    for chunk in chunks:
        yield chunk, job(model, chunk)


def _in_processes(
    model: Model, chunks: Iterator[Chunk], workers: int, job: Job[Found]
) -> Generator[tuple[Chunk, Found], None, None]:
    # Spawned, because a forked worker would inherit the lock on the output.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start_one_core_worker)
    run = partial(_run, job, model.folder, model.manifest.fingerprint)
    try:
        yield from in_order(chunks, lambda texts: pool.submit(run, texts), lambda: workers)
    except BrokenProcessPool:
        raise TagloomError(
            tr(
                "A worker process died, perhaps for lack of memory. Repeat the command, with fewer "
                "--workers if it happens again."
            )
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _worker_model(folder: Path, fingerprint: str) -> Model:
    model = Model(folder)
    if model.manifest.fingerprint != fingerprint:
        raise TagloomError(
            tr("{folder} was replaced during the run. Tag with a copy of the model.", folder=folder)
        )
    return model


def _run(job: Job[Found], folder: Path, fingerprint: str, texts: Texts) -> Found:
    return job(_worker_model(folder, fingerprint), documents_from(texts))
