"""A trained CRF's weights, and the folder that holds them."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from tagloom.core.files import atomic_path, read_json
from tagloom.core.stored import COPY_MODEL_AGAIN, Fields, StoredFormat
from tagloom.core.translation import tr
from tagloom.models.crf.features import PosSource
from tagloom.text.glossary import Glossary
from tagloom.text.tags import OUTSIDE, tag_set

DESCRIPTION_FILE = "crf.json"
WEIGHTS_FILE = "crf.safetensors"


def _from_version_1(fields: Fields, path: Path) -> Fields:
    """Version 1 had no parts of speech from MeCab."""
    fields["pos_source"] = "file" if fields.pop("use_pos") else "none"
    return fields


# The features are part of the format, so a change to them needs a new version.
_FORMAT = StoredFormat(3, COPY_MODEL_AGAIN, {1: _from_version_1})


@dataclass(frozen=True, eq=False)
class CrfModel:
    """Decodes with `tags`, and answers in `labels`. They differ for a joint model."""

    features: list[str]
    tags: list[str]  # those seen in training
    states: NDArray[np.float32]  # (features, window, tags)
    transitions: NDArray[np.float32]  # (from, to)
    labels: list[str]
    answers: list[int]  # for each tag, its place in `tag_set(labels)`
    temperature: float  # divides the scores before they become marginals
    pos_source: PosSource
    glossary: Glossary | None = None
    inner: tuple["CrfModel", ...] = ()  # a model for each deeper layer of spans
    by_case: bool = False  # whether it has `CASELESS` features

    def answering(
        self, labels: Sequence[str], meaning: Callable[[str], str | None] = str
    ) -> "CrfModel":
        """The same model with another scheme for its answers. What is not in `labels` is O."""
        places = {tag: place for place, tag in enumerate(tag_set(labels))}
        meanings = [None if tag == OUTSIDE else meaning(tag[2:]) for tag in self.tags]
        answers = [
            0 if label is None else places.get(tag[:2] + label, 0)
            for tag, label in zip(self.tags, meanings, strict=True)
        ]
        return replace(self, labels=list(labels), answers=answers)

    def save(self, folder: Path) -> None:
        weights = safetensors.numpy.save({"states": self.states, "transitions": self.transitions})
        fields = {
            "labels": self.labels,
            "tags": self.tags,
            "answers": self.answers,
            "temperature": self.temperature,
            "pos_source": self.pos_source,
            "by_case": self.by_case,
            "features": self.features,
            "glossary": self.glossary and self.glossary.terms,
            "inner": len(self.inner),
        }
        for depth, model in enumerate(self.inner, 2):
            model.save(folder / f"layer-{depth}")
        with atomic_path(folder / WEIGHTS_FILE) as draft:
            draft.write_bytes(weights)
        _FORMAT.write(folder / DESCRIPTION_FILE, {"sha256": _digest(fields, weights)} | fields)

    @classmethod
    def load(cls, folder: Path) -> "CrfModel":
        with _FORMAT.reporting_damage(folder):
            stored = read_json(folder / DESCRIPTION_FILE)
            fields = _FORMAT.upgraded(stored, folder)
            weights = (folder / WEIGHTS_FILE).read_bytes()
            del stored["version"], stored["sha256"]  # The checksum is of the rest, as it was saved.
            if fields.pop("sha256") != _digest(stored, weights):
                raise ValueError(tr("its files do not match their checksum"))
            terms, depths = fields.pop("glossary", None), range(2, 2 + fields.pop("inner", 0))
            fields["glossary"] = Glossary(terms) if terms else None
            fields["inner"] = tuple(cls.load(folder / f"layer-{depth}") for depth in depths)
            fields.update(safetensors.numpy.load(weights))
            return cls(**fields)


def _digest(fields: object, weights: bytes) -> str:
    digest = hashlib.sha256(weights)
    digest.update(json.dumps(fields, sort_keys=True).encode())
    return digest.hexdigest()
