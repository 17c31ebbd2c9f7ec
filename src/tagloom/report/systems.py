"""What each system is, in plain words, beside its scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Record = Mapping[str, Any]

CRF_TITLE = "a fast tagger that needs no encoder (CRFsuite)"
CONDITIONS = {
    "org": "the CRF, trained on this corpus alone",
    "trans": "the CRF, trained on both corpora in joint labels",
    "trans_plus": "the CRF, trained on both corpora in corrected joint labels",
    "concat": "the CRF, trained on both corpora simply joined",
    "oracle": "the CRF, trained on the true joint labels",
}
_METHODS = {
    "plain": "single sentences",
    "cycle": "sentences repeated in a cycle",
    "randpad": "sentences with random padding",
    "context": "sentences among their real neighbours",
    "mention": "sentences with their spans swapped for others",
}
_OTHER_CORPUS = {
    "joint": "also trained on the other corpus, in joint labels",
    "summed": "also trained on the other corpus, summing over joint labels",
    "heads": "also trained on the other corpus, with a head for each",
}


@dataclass(frozen=True)
class System:
    name: str
    description: str
    record: Record  # as `system_record` gives it
    curves: Mapping[str, Sequence[Record]] = field(default_factory=dict)  # by seed

    def rows(self, split: str) -> list[Record]:
        """Scores for all labels together, then for each label."""
        return [row for row in self.record["scores"] if row["split"] == split]

    @property
    def test(self) -> Record:
        return self.rows("test")[0]


def variant_name(name: str, views: Record) -> str:
    """Reused vectors are another method than the paper's, so the name always says so."""
    return f"{name} (reused vectors)" if views["vectors"] == "reuse" else name


def describe_variant(views: Record, encoder: Record, vote: Record) -> str:
    parts = [f"a neural tagger that reads {_METHODS.get(views['method'], views['method'])}"]
    if views["n_aug"] > 1:
        parts.append(f"with a vote over {views['n_aug']} views")
    if views["vectors"] == "reuse":
        parts.append("whose views copy the sentence's vectors and are not encoded afresh")
    if encoder["tune_layers"]:
        parts.append("with the encoder fine-tuned")
    if other := _OTHER_CORPUS.get(views["other"]):
        parts.append(other)
    if vote["across_seeds"]:
        parts.append("voting across seeds")
    return ", ".join(parts)
