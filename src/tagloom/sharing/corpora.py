"""The two corpora as the sharing chain sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tagloom.corpus.model import Document
from tagloom.corpus.store import load_documents, load_splits, save_documents
from tagloom.crf.learner import Example, examples_of
from tagloom.files import read_json, write_json
from tagloom.sharing.joint import SIDES, Side, opposite
from tagloom.sharing.leakage import Leak, find_leaks, without_leaks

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


def load_corpora(prepared: Path, leaks: Path | None = None) -> Corpora:
    """Corpora `a` and `b`, with the leaks that `save_leaks` wrote, or else newly found."""
    corpora = {
        side: SharedCorpus(
            **load_splits(prepared / side),  # type: ignore[arg-type]
            labels=read_json(prepared / side / "info.json")["labels"],
        )
        for side in SIDES
    }
    if leaks is None:
        return with_leaks(corpora)
    saved = read_json(leaks)
    return {s: replace(corpora[s], leaks=[Leak(**leak) for leak in saved[s]]) for s in SIDES}


def with_leaks(corpora: Corpora) -> Corpora:
    return {
        side: replace(corpus, leaks=find_leaks(corpus.train, corpora[opposite(side)].scored))
        for side, corpus in corpora.items()
    }


def save_leaks(path: Path, corpora: Corpora) -> None:
    write_json(path, {side: [asdict(leak) for leak in corpora[side].leaks] for side in SIDES})


def save_relabelled(folder: Path, relabelled: Relabelled) -> None:
    for side in SIDES:
        save_documents(folder / f"{side}.jsonl", relabelled[side])


def load_relabelled(folder: Path) -> Relabelled:
    return {side: load_documents(folder / f"{side}.jsonl") for side in SIDES}
