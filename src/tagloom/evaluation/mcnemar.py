"""McNemar's exact test between two taggers' predicted spans."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import bdtr

from tagloom.text.document import Document, Span
from tagloom.text.match_rule import Match
from tagloom.text.matching import match_spans


@dataclass(frozen=True, slots=True)
class McNemar:
    better: int  # cases that only the new tagger gets right
    worse: int  # cases that only the old one does

    @property
    def p(self) -> float:
        """Two-sided: the chance of a split this uneven, were each case a coin toss."""
        fewer, cases = min(self.better, self.worse), self.better + self.worse
        return min(1.0, 2 * float(bdtr(fewer, cases, 0.5)))


def _outcomes(gold: Document, predicted: Document, match: Match) -> tuple[set[int], set[Span]]:
    """The gold spans that were found, and the predictions that are wrong."""
    spans = predicted.spans or ()
    pairs = match_spans(gold, spans, match)
    right = {index for _, index in pairs}
    wrong = {span for index, span in enumerate(spans) if index not in right}
    return {index for index, _ in pairs}, wrong


def compare_predictions(
    gold: Sequence[Document], old: Sequence[Document], new: Sequence[Document], match: Match
) -> McNemar:
    """The test on precision: the cases are the spans that either tagger predicts.

    A tagger gets a case right by predicting a right span, or by leaving out a wrong one.
    """
    better = worse = 0
    for document, before, after in zip(gold, old, new, strict=True):
        found_before, wrong_before = _outcomes(document, before, match)
        found_after, wrong_after = _outcomes(document, after, match)
        better += len(found_after - found_before) + len(wrong_before - wrong_after)
        worse += len(found_before - found_after) + len(wrong_after - wrong_before)
    return McNemar(better, worse)
