"""model.json: what a model folder holds, and the checks made before it is trusted."""

import hashlib
import json
from bisect import bisect_right
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, NonNegativeInt, model_validator

from tagloom.core.errors import TagloomError
from tagloom.core.files import digest_of
from tagloom.core.stored import COPY_MODEL_AGAIN, StoredFormat
from tagloom.core.translation import tr
from tagloom.text.affixes import Affixes
from tagloom.text.denial.meaning import DENIED, IN_DOUBT, meaning_of
from tagloom.text.denial.own import OwnCues
from tagloom.text.likeness import Profile

FORMAT = "tagloom-model"
MANIFEST_FORMAT = StoredFormat(
    2,
    COPY_MODEL_AGAIN,
    {1: lambda fields, _: fields | {"integers": ["int8"] * bool(fields.get("int8"))}},
)
MANIFEST = "model.json"
CARD = "README.md"
TAGGER_FOLDER = "tagger"
DETAILS_FOLDER = f"{TAGGER_FOLDER}/details"
ENCODERS_FOLDER = "encoders"  # in a packed model
NO_MODEL_NOTE = "NO-MODEL.txt"
CONFIDENCE = 0.9  # of a `Step`'s bound

Fraction = Annotated[float, Field(ge=0, le=1)]


class Calibration(BaseModel):
    """A rising curve from a raw span score to the chance that the span is right."""

    raw: list[Fraction] = Field(min_length=2)
    calibrated: list[Fraction]

    @model_validator(mode="after")
    def _rises_from_zero_to_one(self) -> Self:
        if len(self.raw) != len(self.calibrated) or (self.raw[0], self.raw[-1]) != (0, 1):
            raise ValueError("the curve needs a value for each raw score, from 0 to 1")
        if any(a >= b for a, b in pairwise(self.raw)) or self.calibrated != sorted(self.calibrated):
            raise ValueError("the curve must rise")
        return self

    def __call__(self, score: float) -> float:
        right = min(bisect_right(self.raw, score), len(self.raw) - 1)
        share = (score - self.raw[right - 1]) / (self.raw[right] - self.raw[right - 1])
        low, high = self.calibrated[right - 1 : right + 1]
        return round(low + share * (high - low), 4)


class Step(BaseModel):
    """The held-out spans of one label that have at least this calibrated score."""

    score: Fraction
    right: NonNegativeInt
    bound: Fraction  # a lower bound on their precision


class HeldOut(BaseModel):
    """One label's spans in the held-out text."""

    gold: NonNegativeInt
    right: NonNegativeInt
    steps: list[Step]  # whose scores and bounds both rise

    @model_validator(mode="after")
    def _no_more_right_than_gold(self) -> Self:
        if self.right > self.gold or not all(0 < each.right <= self.right for each in self.steps):
            raise ValueError("the counts do not add up")
        return self


class Manifest(BaseModel):
    """The fields after `files` describe the model, and change none of its spans."""

    format: str = FORMAT
    version: int = MANIFEST_FORMAT.version
    kind: str
    language: str
    labels: list[str]
    calibration: Calibration
    affixes: Affixes = Affixes()
    cleaning: NonNegativeInt = 0  # the version of `as_read`. Version 1 models read text as it is.
    twins: list[tuple[str, str]] | None = None  # labels that may share a span; None is any
    cues: OwnCues | None = None  # None in a model from before spans were marked as denied
    relation_calibration: Calibration | None = None
    files: dict[str, str] = Field(min_length=1)  # path in the folder -> SHA-256
    name: str
    match: str
    data: dict[str, Any]
    folds: int = 0  # of cross-validation
    refit: bool = False  # whether it learned from dev too
    scores: dict[str, Any]
    calibration_error: dict[str, Any]
    held_out: dict[str, HeldOut] = {}  # by label
    settings: dict[str, Any]
    integers: list[str] = []  # those of `INTEGER_LEVELS` in which the held-out F held
    profile: Profile | None = None  # of the labelled text
    relations: list[str] = []  # the types that it learned
    attributes: list[str] = []  # that it learned, each as it is `spelled` with its value
    detail_scores: dict[str, Any] = {}  # by kind
    made_with: dict[str, str] = {}

    @property
    def tested(self) -> dict[str, Any]:
        """The scores on test or, where there is no such split, out of fold."""
        return dict(self.scores.get("test") or self.scores.get("cv", {}))

    @property
    def cued(self) -> set[str]:
        """The attributes that come from cues. One learned from labels takes their place."""
        meanings = {DENIED, IN_DOUBT} if self.cues and self.cues.enabled else set()
        return meanings.difference(map(meaning_of, self.attributes))

    @property
    def fingerprint(self) -> str:
        """Equal for two folders only when they tag alike."""
        keys = {"kind", "language", "calibration", "affixes", "cleaning", "twins", "files"}
        keys |= {"cues", "relation_calibration"}
        deciding = self.model_dump_json(include=keys, exclude_defaults=True)
        return hashlib.sha256(deciding.encode()).hexdigest()


def tagger_hashes(folder: Path) -> dict[str, str]:
    paths = sorted(path for path in (folder / TAGGER_FOLDER).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): digest_of(path) for path in paths}


def read_manifest(folder: Path) -> Manifest:
    """The manifest of a model folder whose files are all there and unchanged."""
    manifest = _parse(_locate(folder))
    for name, expected in manifest.files.items():
        if Path(name).parts[:1] != (TAGGER_FOLDER,) or ".." in Path(name).parts:
            raise TagloomError(
                tr(
                    "{path} is damaged: it lists {name}. {advice}",
                    path=folder / MANIFEST,
                    name=name,
                    advice=tr(COPY_MODEL_AGAIN),
                )
            )
        if not (folder / name).is_file():
            raise TagloomError(
                tr(
                    "The model is incomplete: {path} is missing. {advice}",
                    path=folder / name,
                    advice=tr(COPY_MODEL_AGAIN),
                )
            )
        if digest_of(folder / name) != expected:
            raise TagloomError(
                tr(
                    "The model is damaged: {path} has changed since it was saved. {advice}",
                    path=folder / name,
                    advice=tr(COPY_MODEL_AGAIN),
                )
            )
    return manifest


def _locate(folder: Path) -> Path:
    if (folder / MANIFEST).is_file():
        return folder / MANIFEST
    if (folder / NO_MODEL_NOTE).is_file():
        note = (folder / NO_MODEL_NOTE).read_text(encoding="utf-8", errors="replace")
        raise TagloomError(tr("{folder} holds no model. {note}", folder=folder, note=note.strip()))
    if (folder / TAGGER_FOLDER).is_dir():
        raise TagloomError(
            tr(
                "The model is incomplete: {path} is missing. {advice}",
                path=folder / MANIFEST,
                advice=tr(COPY_MODEL_AGAIN),
            )
        )
    if folder.is_dir():
        problem = tr("{folder} has no {manifest}.", folder=folder, manifest=MANIFEST)
    else:
        problem = (
            tr("{folder} is not a folder.", folder=folder)
            if folder.exists()
            else tr("{folder} does not exist.", folder=folder)
        )
    advice = tr("Name a model folder, such as the out/model that `tagloom run` makes.")
    raise TagloomError(f"{problem} {advice}")


def _parse(path: Path) -> Manifest:
    with MANIFEST_FORMAT.reporting_damage(path):
        record = json.loads(path.read_bytes())
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise TagloomError(
            tr(
                "{folder} is not a Tagloom model. Name a project's out/model or out/model-crf.",
                folder=path.parent,
            )
        )
    with MANIFEST_FORMAT.reporting_damage(path):
        return Manifest.model_validate(MANIFEST_FORMAT.upgraded(record, path))
