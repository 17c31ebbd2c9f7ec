"""How fast a project's saved models tag on this machine."""

import logging
import time
from collections.abc import Sequence

from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json, write_json
from tagloom.core.layout import MODELS, Layout
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.tagging.manifest import MANIFEST
from tagloom.tagging.model import Model
from tagloom.text.document import Document, sentences_of


def measure_speeds(project: Layout) -> dict[str, int]:
    """Words a second for each model, on the start of the held-out text. Each is measured once."""
    known = read_json(project.speeds) if project.speeds.is_file() else {}
    keys = {}
    for name in MODELS:
        try:
            if (project.model(name) / MANIFEST).is_file():
                model = Model(project.model(name), bulk=True)
                if (key := model.manifest.fingerprint) not in known:
                    known[key] = _words_a_second(
                        model, Prepared(project.corpus).resampling.held_out
                    )
                keys[name] = key
        except TagloomError as error:
            logging.getLogger("tagloom").warning(
                tr("Could not measure tagging speed: {error}", error=error)
            )
    write_json(project.speeds, {key: known[key] for key in keys.values()})
    return {name: known[key] for name, key in keys.items()}


def _words_a_second(model: Model, held_out: Sequence[Document]) -> int:
    texts, words = _first_words(held_out, model.kind.timed_words)
    model.tag_chunk(_first_words(held_out, 1)[0])  # loading is not tagging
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
