"""The paper's pseudo corpora: two halves of one corpus, each with some labels hidden.

A training document keeps its true joint spans in its metadata, for the ORACLE condition.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tagloom.models.sharing.conditions import TRUTH_KEY
from tagloom.models.sharing.joint import SIDES, Side, label_name, project
from tagloom.text.document import SPLITS, Document, Sentence, Span, sentences_of
from tagloom.text.words import character_span, word_spans_of

# What each half calls a CoNLL label. A label that is not listed keeps its name.
RECIPES: dict[str, dict[Side, dict[str, str]]] = {
    "biased": {"a": {"LOC": "MISC"}, "b": {"PER": "MISC"}},
    "detailed": {"a": {}, "b": {"LOC": "MISC", "ORG": "MISC", "PER": "MISC"}},
}


def _alone(name: str, sentence: Sentence, spans: Iterable[Span]) -> Document:
    offsets, start = [], 0
    for word in sentence.words:
        offsets.append((start, start + len(word)))
        start += len(word) + 1
    moved = replace(sentence, offsets=tuple(offsets))
    in_text = tuple(character_span(moved, span) for span in spans)
    return Document(name, " ".join(sentence.words), in_text, (moved,))


def make_pseudo_corpora(
    splits: Mapping[str, Sequence[Document]], recipe: str
) -> dict[Side, dict[str, list[Document]]]:
    """Contiguous halves of train, a sentence to a document. Both get all of dev and test."""
    in_a, in_b = RECIPES[recipe]["a"], RECIPES[recipe]["b"]

    def joint(span: Span) -> Span:
        label = label_name(in_a.get(span.label, span.label), in_b.get(span.label, span.label))
        return replace(span, label=label)

    corpora: dict[Side, dict[str, list[Document]]] = {side: {} for side in SIDES}
    for split in SPLITS:
        pairs = zip(sentences_of(splits[split]), word_spans_of(splits[split]), strict=True)
        documents = [
            _alone(f"{split}-{number}", sentence, map(joint, spans))
            for number, (sentence, spans) in enumerate(pairs, 1)
        ]
        parts = [documents, documents]
        if split == "train":
            documents = [
                replace(d, meta={TRUTH_KEY: [[s.start, s.end, s.label] for s in d.spans or ()]})
                for d in documents
            ]
            parts = [documents[: len(documents) // 2], documents[len(documents) // 2 :]]
        for side, part in zip(SIDES, parts, strict=True):
            corpora[side][split] = project(part, side)
    return corpora
