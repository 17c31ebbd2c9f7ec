"""One corpus's scores under each condition, and the condition that dev chooses."""

from collections.abc import Mapping, Sequence
from typing import Any

from tagloom.corpus.model import Document
from tagloom.evaluation.scores import score_documents
from tagloom.evaluation.settings import Match
from tagloom.sharing.conditions import CHOICES
from tagloom.sharing.mcnemar import compare_predictions

Splits = Mapping[str, Sequence[Document]]

TESTED_AGAINST = {"trans": "org", "trans_plus": "trans"}
LEAST_GAIN = 0.01  # a smaller one changes sign between two dev splits of one small corpus


def choose_best(dev_f1: Mapping[str, float | None]) -> str:
    """ORG stands unless dev shows a clear gain, so it also stands where there is no dev split."""
    scores = {name: dev_f1[name] or 0.0 for name in CHOICES}
    scores["org"] += LEAST_GAIN
    return max(CHOICES, key=scores.__getitem__)


def corpus_results(
    gold: Splits, predicted: Mapping[str, Splits], match: Match
) -> dict[str, Any] | None:
    """Test scores by condition, and `best`. A corpus with no test split has none."""
    if not gold["test"]:
        return None
    results: dict[str, Any] = {}
    for name, splits in predicted.items():
        dev_f1 = score_documents(gold["dev"], splits["dev"], match).f1 if gold["dev"] else None
        test = score_documents(gold["test"], splits["test"], match)
        results[name] = {**test.record(), "dev_f1": dev_f1}
        if against := TESTED_AGAINST.get(name):
            found = compare_predictions(
                gold["test"], predicted[against]["test"], splits["test"], match
            )
            results[name]["mcnemar"] = {
                "against": against,
                "better": found.better,
                "worse": found.worse,
                "p": found.p,
            }
    return results | {"best": choose_best({name: results[name]["dev_f1"] for name in CHOICES})}
