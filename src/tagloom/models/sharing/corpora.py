"""The two corpora as the sharing chain sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tagloom.core.files import read_json, write_json
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.learner import Example, examples_of
from tagloom.models.sharing.joint import SIDES, Side, opposite
from tagloom.models.sharing.leakage import Leak, find_leaks, without_leaks
from tagloom.text.document import Document
from tagloom.text.store import load_documents, save_documents
from tagloom.text.words import in_layer

_LEAKS = "leaks.json"

# Each corpus's training documents, whole and in order, with spans of some scheme.
Relabelled = Mapping[Side, Sequence[Document]]


@dataclass(frozen=True)
class SharedCorpus:
    train: Sequence[Document]
    dev: Sequence[Document]
    test: Sequence[Document]
    labels: Sequence[str]
    leaks: Sequence[Leak] = ()

    @property
    def scored(self) -> dict[str, Sequence[Document]]:
        return {"dev": self.dev, "test": self.test}

    def examples(self, relabelled: Sequence[Document] | None = None) -> list[Example]:
        """What a learner may see of the training split, or of a relabelled copy of it."""
        return examples_of(without_leaks(relabelled or self.train, self.leaks))


Corpora = Mapping[Side, SharedCorpus]


def load_corpora(a: Path, b: Path, leaks: Path | None = None) -> Corpora:
    """Two prepared corpora, with the leaks that `save_leaks` wrote, or else newly found."""
    corpora: dict[Side, SharedCorpus] = {}
    for side, prepared in zip(SIDES, map(Prepared, (a, b)), strict=True):
        train, dev, test = prepared.splits().values()
        train = in_layer(train, 0) if prepared.layers > 1 else train
        corpora[side] = SharedCorpus(train, dev, test, prepared.labels)
    if leaks is None:
        found = {s: find_leaks(corpora[s].train, corpora[opposite(s)].scored) for s in SIDES}
    else:
        found = {s: [Leak(**leak) for leak in read_json(leaks / _LEAKS)[s]] for s in SIDES}
    return {side: replace(corpora[side], leaks=found[side]) for side in SIDES}


def save_leaks(folder: Path, corpora: Corpora) -> None:
    write_json(folder / _LEAKS, {s: [asdict(leak) for leak in corpora[s].leaks] for s in SIDES})


def predicted_by_other(folder: Path, side: Side) -> Path:
    """Where step 1 keeps what the other corpus's model says of this one."""
    return folder / f"{side}-by-{opposite(side)}"


def save_relabelled(folder: Path, relabelled: Relabelled) -> None:
    for side in SIDES:
        save_documents(folder / f"{side}.jsonl", relabelled[side])


def load_relabelled(folder: Path) -> Relabelled:
    return {side: load_documents(folder / f"{side}.jsonl") for side in SIDES}
