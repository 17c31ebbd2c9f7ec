"""A sentence encoder's view of how alike two wordings are."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr

_BATCH, _MOST_PIECES = 128, 48


def usual_encoder(language: str) -> str:
    name = "all-MiniLM-L6-v2" if language == "en" else "paraphrase-multilingual-MiniLM-L12-v2"
    return f"sentence-transformers/{name}"


class SentenceEncoder:
    def __init__(self, name: str) -> None:
        from tagloom.encoders.pretrained import load_pretrained

        self._model, self._tokenizer, _ = load_pretrained(name)

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean of each text's pieces, with a length of 1."""
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        with progress_bar(tr("Comparing wordings"), len(texts), tr("texts")) as bar:
            for start in range(0, len(texts), _BATCH):
                places = order[start : start + _BATCH]
                pieces = self._tokenizer(
                    [texts[at].lower() for at in places],
                    padding=True,
                    truncation=True,
                    max_length=_MOST_PIECES,
                    return_tensors="pt",
                )
                states = self._model(**pieces).last_hidden_state
                vectors[places] = (states * pieces["attention_mask"][..., None]).sum(1).numpy()
                bar.update(len(places))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))
