"""Turns a trained tagger and its predictions into a model folder."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tagloom.corpus.model import Document
from tagloom.corpus.store import load_documents
from tagloom.evaluation.matching import match_spans
from tagloom.evaluation.scores import Counts, score_documents
from tagloom.evaluation.settings import Match
from tagloom.files import atomic_folder, read_json, write_json
from tagloom.tagging.calibration import calibration_error, fit_calibration
from tagloom.tagging.card import render_card
from tagloom.tagging.manifest import (
    CARD,
    MANIFEST,
    NO_MODEL_NOTE,
    TAGGER_FOLDER,
    Manifest,
    tagger_hashes,
)

_SCORED_SPLITS = ("dev", "test")


@dataclass(frozen=True)
class Trained:
    """A tagger that the pipeline trained."""

    name: str
    kind: Literal["crf", "neural"]
    predictions: Path  # the folder with its dev.jsonl and test.jsonl
    save: Callable[[Path], Mapping[str, Any]]  # fills a new folder, and returns the settings


def copy_folder(source: Path, destination: Path) -> None:
    """A copy that its owner can write to: DVC leaves its outputs read-only."""
    shutil.copytree(source, destination, copy_function=shutil.copyfile, dirs_exist_ok=True)


def span_outcomes(
    gold: Sequence[Document], predicted: Sequence[Document], match: Match
) -> tuple[list[float], list[bool]]:
    """The score of every predicted span, and whether it was right."""
    scores, right = [], []
    for truth, guess in zip(gold, predicted, strict=True):
        spans = guess.spans or ()
        matched = {index for _, index in match_spans(truth, spans, match)}
        scores += [span.score or 0.0 for span in spans]
        right += [index in matched for index in range(len(spans))]
    return scores, right


def export_model(trained: Trained, corpus: Path, match: Match, destination: Path) -> None:
    """Write a model folder. `corpus` is the prepared corpus that the tagger learned from."""
    info = read_json(corpus / "info.json")
    scores, outcomes = {}, {}
    for split in _SCORED_SPLITS:
        gold = load_documents(corpus / f"{split}.jsonl")
        predicted = load_documents(trained.predictions / f"{split}.jsonl")
        outcomes[split] = span_outcomes(gold, predicted, match)
        if gold:
            found = score_documents(gold, predicted, match)
            by_label = {label: _measures(each) for label, each in found.by_label.items()}
            scores[split] = _measures(found) | {"by_label": by_label}
    calibration = fit_calibration(*outcomes["dev"])
    errors = {
        split: {
            "spans": len(raw),
            "raw": calibration_error(raw, right),
            "calibrated": calibration_error([calibration(score) for score in raw], right),
        }
        for split, (raw, right) in outcomes.items()
    }
    with atomic_folder(destination) as draft:
        settings = trained.save(draft / TAGGER_FOLDER)
        manifest = Manifest(
            kind=trained.kind,
            language=info["language"],
            labels=info["labels"],
            calibration=calibration,
            files=tagger_hashes(draft),
            name=trained.name,
            match=match,
            data=info["sizes"],
            scores=scores,
            calibration_error=errors,
            settings=_without_paths(settings),
        )
        write_json(draft / MANIFEST, manifest.model_dump())
        (draft / CARD).write_text(render_card(manifest), encoding="utf-8", newline="\n")


def export_note(reason: str, destination: Path) -> None:
    """A folder that tells whoever loads it why it holds no model."""
    with atomic_folder(destination) as draft:
        (draft / NO_MODEL_NOTE).write_text(reason + "\n", encoding="utf-8", newline="\n")


def _measures(scores: Counts) -> dict[str, Any]:
    return {key: round(float(getattr(scores, key)), 4) for key in ("precision", "recall", "f1")}


def _without_paths(value: Any) -> Any:
    """A local encoder is described by its folder's name alone."""
    if isinstance(value, Mapping):
        return {key: _without_paths(each) for key, each in value.items()}
    if isinstance(value, str) and (Path(value).is_absolute() or value.startswith("~")):
        return Path(value).name
    return value
