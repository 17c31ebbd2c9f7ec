"""A rough forecast of a run's time and disk, from its operations and this CPU's speed."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import try_to_load_from_cache

from tagloom.corpus.language import detect_language
from tagloom.corpus.model import Document
from tagloom.corpus.segment import segment
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import read_sources
from tagloom.errors import TagloomError
from tagloom.files import read_json
from tagloom.neural.settings import Variant
from tagloom.workspace.params import Params

PIECES_PER_WORD = 1.5
ENCODER_EFFICIENCY, HEAD_EFFICIENCY = 0.7, 0.4  # of a plain matrix product's speed
SECONDS_PER_STAGE, SECONDS_TO_IMPORT = 1.5, 5.0
FIXED_STAGES, STAGES_PER_VARIANT = 18, 6
CRF_SECONDS_PER_WORD, SHARING_SECONDS_PER_WORD = 3e-4, 7e-4
PAPER_EPOCHS = 80  # the schedule cannot stop before 57
SAMPLED_CHARACTERS = 50_000
BASE_WIDTH, BASE_LAYERS = 768, 12


@dataclass(frozen=True)
class Size:
    language: str
    sentence_words: float
    training_words: float
    words: float


def estimate(params: Params, root: Path) -> str:
    try:
        own, other = _size(params.corpus, root), _size(params.other, root)
    except TagloomError:
        return "No estimate: the corpus did not read. The run will say why."
    seconds = FIXED_STAGES * SECONDS_PER_STAGE + CRF_SECONDS_PER_WORD * own.training_words
    if other.words and params.sharing.enabled:
        seconds += SHARING_SECONDS_PER_WORD * (own.training_words + other.training_words)
    speed = _operations_a_second()
    disk = 50 * (own.words + other.words)
    fits = len(params.seeds) * max(1, params.folds)
    for name in params.run:
        operations, stored = _variant_cost(params.variants[name], own, other, fits)
        seconds += operations / speed + STAGES_PER_VARIANT * SECONDS_PER_STAGE
        seconds += SECONDS_TO_IMPORT * (2 + len(params.seeds))
        disk += stored
    minutes = max(2, math.ceil(seconds / 60))
    duration = f"{minutes} minutes" if minutes < 180 else f"{minutes / 60:,.0f} hours"
    return (
        f"About {own.words:,.0f} words. From nothing, expect roughly {duration} on this CPU and "
        f"{max(0.1, disk / 1e9):.1f} GB of disk, beside any encoder to download. "
        "Finished stages are skipped; a GPU or native bfloat16 is faster."
    )


def _size(corpus: CorpusSettings, root: Path) -> Size:
    files = {split: str(root / file) for split, file in corpus.files.items()}
    rooted = corpus.model_copy(update={"files": files})
    splits = {
        name: [each for each in source.documents if each.spans is not None]
        for split in files
        for name, source in read_sources(rooted, split).items()
    }
    sample = _sample(splits.get("train", []))
    language = corpus.language
    if language == "auto":
        language = detect_language(each.text for each in sample)
    lengths = [len(each) for text in sample for each in segment(text, language).sentences or ()]
    if not lengths:
        return Size(language, 1, 0, 0)
    sentence_words = sum(lengths) / len(lengths)
    words_a_character = sum(lengths) / sum(len(each.text) for each in sample)
    words = {
        name: words_a_character * sum(len(d.text) for d in each) for name, each in splits.items()
    }
    for split in {"dev", "test"} - splits.keys():
        words[split] = getattr(corpus.split, split) * words["train"]
    words["train"] -= sum(words[split] for split in words.keys() - splits.keys())
    for split, limit in corpus.max_sentences.items():
        words[split] = min(words[split], (limit or math.inf) * sentence_words)
    return Size(language, sentence_words, words["train"], sum(words.values()))


def _sample(documents: list[Document]) -> list[Document]:
    sample, room = [], SAMPLED_CHARACTERS
    for each in documents:
        if room > 0:
            sample.append(each if each.sentences else Document(each.id, each.text[:room]))
            room -= len(each.text)
    return sample


def _variant_cost(variant: Variant, own: Size, other: Size, fits: int) -> tuple[float, float]:
    """Its operations, scaled to a matrix product's speed, and its bytes on disk."""
    views, encoder, train = variant.views, variant.encoder.for_language(own.language), variant.train
    config = _config(encoder.name)
    width = config.get("hidden_size", config.get("dim", BASE_WIDTH))
    depth = encoder.depth or config.get("num_hidden_layers", config.get("n_layers", BASE_LAYERS))
    tuned = depth if encoder.tune_layers == "all" else encoder.tune_layers
    layer_operations = 24 * width**2 * PIECES_PER_WORD / ENCODER_EFFICIENCY  # for a word

    positions = math.ceil(own.sentence_words)
    if views.method == "cycle":
        positions = views.f.positions(positions)
    elif views.method == "randpad":
        positions += 2 * views.n_pad
    stretch = positions / own.sentence_words
    words = own.words + (other.training_words if views.other != "none" else 0)
    encoded = words * (1 if views.vectors == "reuse" else stretch * views.n_aug)

    vector = width if tuned else width * encoder.layers
    projection = train.projection or vector
    head = 2 * vector * projection + 16 * train.hidden * (projection + train.hidden)
    if train.recipe == "paper":
        shown = min(train.epochs, PAPER_EPOCHS) * views.n_aug * own.training_words
    else:
        least = train.min_updates * train.batch_size * own.sentence_words
        shown = max(train.epochs * own.training_words, least)
    shown *= stretch * (1 if views.other == "none" else 1 + train.other_ratio)
    training = 3 * fits * shown * (head / HEAD_EFFICIENCY + tuned * layer_operations)
    stored = 2 * vector * encoded * (PIECES_PER_WORD if tuned else 1)
    stored += 4 * fits * (head / 2 + 12 * tuned * width**2)
    return encoded * (depth - tuned) * layer_operations + training, stored


def _config(name: str) -> Mapping[str, int]:
    """Empty for an encoder that is not here yet, which then counts as one of base size."""
    local = Path(name, "config.json")
    try:
        found = local if local.is_file() else try_to_load_from_cache(name, "config.json")
        return read_json(Path(found)) if isinstance(found, str | Path) else {}
    except ValueError:  # a bad name or file is for the run to report
        return {}


def _operations_a_second() -> float:
    size = 1024
    matrix = np.ones((size, size), np.float32)
    times = []
    for _ in range(4):
        started = time.perf_counter()
        np.matmul(matrix, matrix)
        times.append(time.perf_counter() - started)
    return 2 * size**3 / min(times)
