"""The two corpora as the sharing chain sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.layout import Layout
from tagloom.core.switch import why_off, write_off
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.completion import completed
from tagloom.models.crf.learner import LabelledSentence, examples_of
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.sharing.joint import SIDES, Side, opposite
from tagloom.models.sharing.leakage import Leak, find_leaks, without_leaks
from tagloom.text.document import Document
from tagloom.text.store import load_documents, save_documents
from tagloom.text.words import in_layer

# Each corpus's training documents, whole and in order, with spans of some scheme.
Relabelled = Mapping[Side, Sequence[Document]]


@dataclass(frozen=True)
class SharedCorpus:
    """One corpus, as one fit of corpus A may see it."""

    train: Sequence[Document]
    held_out: Sequence[Document]
    labels: Sequence[str]
    leaks: Sequence[Leak] = ()

    def examples(self, relabelled: Sequence[Document] | None = None) -> list[LabelledSentence]:
        """What a learner may see of the training split, or of a relabelled copy of it."""
        return examples_of(without_leaks(relabelled or self.train, self.leaks))


Corpora = Mapping[Side, SharedCorpus]


def corpora_by_fit(a: Prepared, b: Prepared) -> dict[str, Corpora]:
    """The chain runs for each of A's fits, so that joint labels owe nothing to held-out ones."""
    own, other, by_fit = a.resampling, b.resampling, dict[str, Corpora]()
    for fit in own.fits:
        # Fixed settings, as every step must come to the same guesses.
        whole = completed(fit.learns, CrfSettings())
        train = in_layer(whole, 0) if a.layers > 1 else whole
        scored = {own.held_out_name: fit.predicts, "test": own.test}
        by_fit[fit.name] = {
            "a": SharedCorpus(train, fit.predicts, a.labels, find_leaks(train, other.scored)),
            "b": SharedCorpus(
                other.train, other.held_out, b.labels, find_leaks(other.train, scored)
            ),
        }
    return by_fit


def fits_to_share(project: Layout, output: Path) -> dict[str, Corpora]:
    """The fits that a later step works on. If the first step found no work, `output` says why."""
    if reason := why_off(project.cross_predict):
        write_off(output, reason)
        return {}
    return corpora_by_fit(Prepared(project.corpus), Prepared(project.other))


def predicted_by_other(folder: Path, side: Side) -> Path:
    """Where step 1 keeps what the other corpus's model says of this one."""
    return folder / f"{side}-by-{opposite(side)}"


def save_relabelled(folder: Path, relabelled: Relabelled) -> None:
    for side in SIDES:
        save_documents(folder / f"{side}.jsonl", relabelled[side])


def load_relabelled(folder: Path) -> Relabelled:
    return {side: load_documents(folder / f"{side}.jsonl") for side in SIDES}
