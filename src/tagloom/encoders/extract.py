"""Encodes the passages that no earlier run has encoded."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from tagloom.core.code import code_hash
from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_folder, write_json
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.passage import Passage, content_key
from tagloom.encoders.store import FORMAT_VERSION, RECORD_FILE, VectorStore

SHARD_BYTES = 128 * 2**20
SHARD_PASSAGES = 1024
SPARE_BYTES = 200 * 2**20  # for the models and predictions that follow
COPIES = 3  # the store's, the one in out/, and the one in DVC's cache


def extract(passages: Sequence[Passage], encoder: Encoder, cache: Path, destination: Path) -> int:
    """Make `destination` a store of these passages. Returns how many had to be encoded."""
    key = _vector_key(encoder)
    store = VectorStore(cache / key)
    sizes = {passage: encoder.size_of(passage) for passage in passages if passage not in store}
    missing = sorted(sizes, key=sizes.__getitem__)
    byte_counts = [2 * encoder.record.width * sizes[passage][1] for passage in missing]
    logging.getLogger("tagloom").info(
        tr(
            "{name}: {count:,} of {total:,} passages to encode, which need {size:.2f} GB of disk.",
            name=encoder.record.name,
            count=len(missing),
            total=len(passages),
            size=COPIES * sum(byte_counts) / 1e9,
        )
    )
    _require_disk(cache, COPIES * sum(byte_counts))
    with progress_bar(tr("encoding"), sum(size[0] for size in sizes.values()), tr("pieces")) as bar:
        for shard in _shards(missing, byte_counts):
            store.add(shard, encoder.encode(shard, bar.update))
    with atomic_folder(destination) as draft:
        store.link_into(draft, passages)
        # A checkpoint is named by this file, and so by all that its vectors depend on.
        write_json(draft / RECORD_FILE, encoder.record.model_dump() | {"key": key})
    return len(missing)


def _vector_key(encoder: Encoder) -> str:
    """All that a vector depends on but its passage. Any copy of the encoder will do."""
    record = encoder.record.model_dump(exclude={"name", "revision", "precision", "tuned_outputs"})
    return content_key([record, str(encoder.dtype), code_hash(Encoder.__module__), FORMAT_VERSION])


def _require_disk(cache: Path, needed: int) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(cache).free
    if needed and needed + SPARE_BYTES > free:
        raise TagloomError(
            tr(
                "the vectors need {needed:.1f} GB, and the disk of {cache} has {free:.1f} GB free. "
                "Free some, or lower `views.n_aug` or `encoder.layers`.",
                needed=(needed + SPARE_BYTES) / 1e9,
                cache=cache,
                free=free / 1e9,
            )
        )


def _shards(passages: Sequence[Passage], byte_counts: Sequence[int]) -> Iterator[list[Passage]]:
    shard: list[Passage] = []
    held = 0
    for passage, size in zip(passages, byte_counts, strict=True):
        shard.append(passage)
        held += size
        if held >= SHARD_BYTES or len(shard) == SHARD_PASSAGES:
            yield shard
            shard, held = [], 0
    if shard:
        yield shard
