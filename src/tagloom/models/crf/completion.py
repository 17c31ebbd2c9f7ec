"""CRFsuite needs every word's tag, so the labels that nobody looked for are guessed first.

The guesses are only trained on. Each comes from a CRF that learned from the documents that were
checked for that label.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tagloom.models.crf.learner import examples_of, fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.text.document import Document, Span, labels_of
from tagloom.text.glossary import Glossary
from tagloom.text.words import in_layer


def completed(
    documents: Sequence[Document], settings: CrfSettings, glossary: Glossary | None = None
) -> Sequence[Document]:
    """A guess is left out wherever it touches a person's span."""
    by_evidence: dict[tuple[bool, ...], set[str]] = defaultdict(set)
    for label in labels_of(documents):
        if not all(checked := tuple(each.speaks_of(label) for each in documents)):
            by_evidence[checked].add(label)
    if not by_evidence:
        return documents
    sets = [
        examples_of(in_layer((d for d, is_in in zip(documents, checked, strict=True) if is_in), 0))
        for checked in by_evidence
    ]
    spans = [list(each.spans or ()) for each in documents]
    models = fit_all(sets, settings, glossary)
    for (checked, labels), model in zip(by_evidence.items(), models, strict=True):
        places = [at for at, is_in in enumerate(checked) if not is_in]
        guessed = CrfTagger(model).tag([documents[at] for at in places])
        for at, document in zip(places, guessed, strict=True):
            found = (span for span in document.spans or () if span.label in labels)
            spans[at] += [span for span in found if _is_clear(span, spans[at])]
    return [
        replace(each, spans=tuple(own), checked_for=None)
        for each, own in zip(documents, spans, strict=True)
    ]


def _is_clear(span: Span, others: Sequence[Span]) -> bool:
    return not any(map(span.overlaps, others))
