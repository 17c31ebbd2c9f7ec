"""What the note beside a tagged file says of how far to trust the model that tagged it."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from tagloom.core.outputs import note_of
from tagloom.tagging.manifest import Fraction, Manifest
from tagloom.tagging.thresholds import SpanFilter, recall_after
from tagloom.text.likeness import Profile


class LabelScores(BaseModel):
    precision: Fraction
    recall: Fraction
    spans: int | None = None  # that were tested; older models do not say


class Receipt(BaseModel):
    fingerprint: str
    language: str
    by_label: dict[str, LabelScores]
    filtered: bool = False  # by score, which the scores here do not allow for
    # After that filter, the least and the most that each label's recall can be on held-out text.
    kept_recall: dict[str, tuple[Fraction, Fraction]] = {}
    profile: Profile | None = None  # of the text that the scores are for

    @classmethod
    def of(cls, manifest: Manifest, keep: SpanFilter | None = None) -> Self:
        recall = recall_after(manifest, keep) if keep and keep.left_out else None
        tested = manifest.tested.get("by_label", {})
        return cls(
            fingerprint=manifest.fingerprint,
            language=manifest.language,
            by_label={label: each for label, each in tested.items() if each.get("spans") != 0},
            filtered=recall is not None,
            kept_recall=recall or {},
            profile=manifest.profile,
        )

    @classmethod
    def beside(cls, tagged: Path) -> Self | None:
        """None where the file has changed since, and so may be another model's work."""
        try:
            return cls.model_validate(note_of(tagged))
        except ValidationError:
            return None
