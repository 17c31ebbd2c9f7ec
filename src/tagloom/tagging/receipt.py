"""The small file beside a tagged one, which says how far to trust the model that tagged it."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from tagloom.files import digest_of, write_json
from tagloom.tagging.manifest import Fraction, Manifest

FORMAT_VERSION = 1
SUFFIX = ".tagloom-model"


class LabelScores(BaseModel):
    precision: Fraction
    recall: Fraction
    spans: int | None = None  # that were tested; older models do not say


class Receipt(BaseModel):
    version: int = FORMAT_VERSION
    fingerprint: str
    language: str
    by_label: dict[str, LabelScores]
    filtered: bool = False  # by score, which the scores here do not allow for
    sha256: str | None = None  # of the tagged file

    @classmethod
    def of(cls, manifest: Manifest, filtered: bool = False) -> Self:
        tested = manifest.scores.get("test", {}).get("by_label", {})
        return cls(
            fingerprint=manifest.fingerprint,
            language=manifest.language,
            by_label={label: each for label, each in tested.items() if each.get("spans") != 0},
            filtered=filtered,
        )

    def save_beside(self, tagged: Path) -> None:
        write_json(_place(tagged), self.model_dump() | {"sha256": digest_of(tagged)})

    @classmethod
    def beside(cls, tagged: Path) -> Self | None:
        """None where the file has changed since, and so may be another model's work."""
        try:
            receipt = cls.model_validate_json(_place(tagged).read_bytes())
            is_known = receipt.version <= FORMAT_VERSION
            return receipt if is_known and receipt.sha256 == digest_of(tagged) else None
        except (OSError, ValueError, ValidationError):
            return None


def _place(tagged: Path) -> Path:
    """Hidden, so that it is no part of a folder that is read as a corpus."""
    return tagged.resolve().with_name(f".{tagged.resolve().name}{SUFFIX}")
