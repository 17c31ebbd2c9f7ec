"""What a system keeps so that details can be found on any spans, without running it again.

For each fit, that is its head and the vectors of the text that it predicted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from tagloom.models.predictions import SentencePrediction
from tagloom.text.document import Document

Vectors = NDArray[np.float16]  # (words, width), for one document


def vectors_of(found: Sequence[SentencePrediction]) -> Vectors:
    return np.concatenate([each.vectors for each in found if each.vectors is not None])


@dataclass(frozen=True)
class Evidence:
    folder: Path

    def head(self, fit: str) -> Path:
        return self.folder / f"{fit}-head.safetensors"

    def keep(
        self, documents: Sequence[Document], found: Sequence[SentencePrediction], name: str
    ) -> None:
        rest, with_words = iter(found), (each for each in documents if each.sentences)
        own = {repr(d.id): vectors_of([*islice(rest, len(d.sentences or ()))]) for d in with_words}
        save_file(own, self.folder / f"{name}-vectors.safetensors")

    def vectors(self, documents: Sequence[Document], name: str) -> list[Vectors]:
        if not (path := self.folder / f"{name}-vectors.safetensors").is_file():
            return []
        stored = load_file(path)
        return [stored[repr(each.id)] for each in documents if each.sentences]
