from dataclasses import dataclass, field

from tagloom.models.cascade.learner import doubt_above_share
from tagloom.models.cascade.tagger import CascadeTagger
from tagloom.models.predictions import from_spans, twins_of, with_known_twins
from tagloom.models.protocol import predictions_of
from tagloom.text.document import Document, Span, sentences_of
from tagloom.text.tags import tag_set
from tests.tiny import document

LABELS = ["Quick", "Slow"]


@dataclass
class SureAsItsWord:
    label: str
    labels = LABELS
    asked: list = field(default_factory=list)

    def predict(self, documents):
        self.asked += [each.words[0] for each in sentences_of(documents)]
        return [[Span(0, 1, self.label, int(e.words[0]) / 100)] for e in sentences_of(documents)]


def test_only_the_least_sure_share_of_the_words_goes_to_the_slow_tagger():
    documents = [
        document([[n] for n in each.split()]) for each in ("99 60 95", "90", "85 55 70 97")
    ]
    quick, slow = SureAsItsWord("Quick"), SureAsItsWord("Slow")
    most = doubt_above_share(list(predictions_of(quick, documents)), 0.3)
    found = CascadeTagger(quick, slow, most).predict(documents)
    assert "".join(each.spans[0].label[0] for each in found) == "QSQQQSQQ"
    assert slow.asked == ["60", "55"]


def test_a_span_has_two_labels_only_if_training_had_that_pair():
    spans = [Span(0, 1, "Quick", 0.6), Span(0, 1, "Slow", 0.8), Span(0, 2, "Quick", 0.9)]
    found = from_spans(spans, 2, tag_set(LABELS))
    nested, doubled = (twins_of([Document(0, "ab", tuple(e))]) for e in (spans[1:], spans))
    assert with_known_twins(found, nested).spans == tuple(spans[1:])
    assert with_known_twins(found, doubled).spans == tuple(spans)
