import re
from dataclasses import replace

import pytest

from tagloom.core.layout import MODELS
from tagloom.evaluation.estimate import Estimate
from tagloom.evaluation.summary import summarise
from tagloom.text.document import Span
from tests.evaluation.test_summary import scored
from tests.evaluation.test_verdict import HIGH, LOW
from tests.tiny import document


@pytest.mark.parametrize(
    ("documents", "sentences", "shown"),
    [
        (1, 2, "no score: 1 document is too few"),
        (9, 10, "no score: 9 documents are too few"),
        (10, 2, r"66\.7 \(4\d\.\d to 8\d\.\d\) on 10 documents"),
        (1, 100, r"66\.7 \(5\d\.\d to 7\d\.\d\) on 1 document"),
    ],
)
def test_an_f_needs_ten_documents_or_a_hundred_sentences(documents, sentences, shown):
    gold = document([["pump", "leaked"]] * sentences, [[Span(0, 1, "Part")]] * sentences)
    half = replace(gold, spans=gold.spans[::2])
    assert re.fullmatch(
        shown, str(Estimate.measured([gold] * documents, [half] * documents, "exact"))
    )


def test_the_range_is_the_saved_runs_own():
    summary = summarise([scored("baseline", [LOW, HIGH], [LOW, HIGH])], MODELS)
    saved = summary.estimate("model")
    assert summary.headline("model")["f1"] < saved.f1_low < saved.f1 == 0.8 < saved.f1_high
