"""What the fast model says of itself."""

from tagloom.core.messages import Wording

WORDS = Wording(
    student="a small network that needs no encoder, taught by {teacher} on {archive:,} words of "
    "unlabelled text and {altered:,} of altered copies",
    off="The fast model is switched off. It needs `fast.enabled: true` in params.yaml, and a "
    "neural variant in `run`.",
)
