"""Opens the encoder that a saved tagger names, once for all the taggers that share it."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.encoders.device import faster_integers
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.passage import Passage
from tagloom.encoders.record import EncoderRecord
from tagloom.models.protocol import Loading


def open_encoder(record: EncoderRecord) -> Encoder:
    """A saved model's encoder: fetched if need be, and checked against its hash."""
    try:
        return Encoder(record)
    except TagloomError as error:
        raise TagloomError(
            tr("{error}\n`--encoder FOLDER` points a model at its encoder.", error=error)
        ) from error


class SharedEncoder:
    """Remembers its last passages, which an ensemble's next member may ask for."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._last: dict[Passage, NDArray[np.float16]] = {}

    def vectors(self, passages: Sequence[Passage]) -> Callable[[Passage], NDArray[np.float16]]:
        if not all(each in self._last for each in passages):
            self._last = {}  # first, or both would be in memory
            self._last = dict(zip(passages, self.encoder.encode(passages), strict=True))
        return self._last.__getitem__


def shared_encoder(record: EncoderRecord, loading: Loading) -> SharedEncoder:
    if record.precision == "auto" and (kind := faster_integers() or "") in loading.integers:
        record = record.model_copy(update={"precision": kind})
    if record not in loading.opened:
        loading.opened[record] = SharedEncoder(open_encoder(record))
    shared: SharedEncoder = loading.opened[record]
    return shared
