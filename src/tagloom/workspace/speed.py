"""How fast a project's two models tag on this machine."""

import time
from collections.abc import Sequence
from pathlib import Path

from tagloom.corpus.model import Document, sentences_of
from tagloom.corpus.store import load_documents
from tagloom.files import read_json, write_json
from tagloom.tagging.manifest import MANIFEST
from tagloom.tagging.model import Model

MODELS = ("model", "model-crf")
SPEED = ".tagloom/speed.json"
_MEASURED = ".tagloom/speed-by-model.json"  # so that a run that changes nothing stays quick
_WORDS = {"crf": 20_000, "neural": 1_500}  # about a second or two for each


def measure_speeds(root: Path) -> dict[str, int]:
    """Words a second for each model in out/, on the start of the dev text."""
    known = read_json(root / _MEASURED) if (root / _MEASURED).is_file() else {}
    speeds, measured = {}, {}
    for name in MODELS:
        if (root / "out" / name / MANIFEST).is_file():
            model = Model(root / "out" / name)
            key = model.manifest.fingerprint
            if key not in known:
                known[key] = _words_a_second(model, load_documents(root / "out/corpus/a/dev.jsonl"))
            if known[key]:
                speeds[name] = measured[key] = known[key]
    write_json(root / _MEASURED, measured)
    write_json(root / SPEED, speeds)
    return speeds


def _words_a_second(model: Model, dev: Sequence[Document]) -> int:
    texts, words = _first_words(dev, _WORDS[model.manifest.kind])
    if not words:
        return 0
    model.tag_chunk(_first_words(dev, 1)[0])  # loading is not tagging
    started = time.perf_counter()
    model.tag_chunk(texts)
    return max(1, round(words / (time.perf_counter() - started)))


def _first_words(documents: Sequence[Document], wanted: int) -> tuple[list[Document], int]:
    """Raw text of whole sentences, so that splitting it is timed too."""
    texts, words = [], 0
    for document in documents:
        end = 0
        for sentence in sentences_of([document]):
            if words >= wanted:
                break
            end, words = sentence.end, words + len(sentence)
        if end:
            texts.append(Document(document.id, document.text[:end]))
    return texts, words
