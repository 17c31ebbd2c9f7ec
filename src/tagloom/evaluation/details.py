"""How good a model's relations and attributes are, on text that it did not learn from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from tagloom.core.prose import sentences
from tagloom.core.translation import tr
from tagloom.evaluation.counts import SystemScores, score_system
from tagloom.evaluation.estimate import Estimate
from tagloom.evaluation.summary import score_rows
from tagloom.evaluation.verdict import judge
from tagloom.models.details.rounds import HeldOutDetails
from tagloom.text.details import (
    ATTRIBUTE,
    RELATION,
    details_of,
    speaks_of,
    topic_of,
    with_attributes,
)
from tagloom.text.document import Document
from tagloom.text.match_rule import Match


def scores_of_details(
    held_out: HeldOutDetails,
    found: Sequence[Document],
    topics: Mapping[str, set[str]],
    match: Match,
) -> dict[str, Any]:
    """By kind, for the tested split. `found` is that split with the model's own spans and details.

    `topics` has, by kind, those that the model learned.
    """
    plan, record = held_out.plan, {}
    split = plan.tested_name
    gold = plan.scored[split]
    runs = {"own_spans": found, "gold_spans": held_out.found(split, gold)}
    if topics[RELATION]:
        own = [replace(each, spans=each.guesses, guesses=None) for each in found]
        runs["nearest"] = held_out.found(split, own, by_nearness=True)
    for kind in (RELATION, ATTRIBUTE):
        is_checked = [any(speaks_of(each, topic) for topic in topics[kind]) for each in gold]
        checked = [_with_only(each, kind, topics[kind]) for each in compress(gold, is_checked)]
        if not any(each.kind == kind for document in checked for each in details_of(document)):
            continue
        scores: dict[str, SystemScores] = {
            name: score_system(
                {split: checked},
                {"": {split: [*compress(run, is_checked)]}},
                match,
                plan.folds,
                kind,
            )
            for name, run in runs.items()
            if kind == RELATION or name != "nearest"
        }
        record[kind] = {
            name: Estimate.of(each.splits[split], "").model_dump()
            | {"rows": [*score_rows(each, split)]}
            for name, each in scores.items()
        }
        if "nearest" in scores:
            pair = scores["nearest"].splits[split], scores["own_spans"].splits[split]
            verdict = judge({kind: pair})[kind].record()
            record[kind]["verdict"] = {
                key: verdict[key] for key in ("verdict", "difference", "low", "high")
            }
    return record


def _with_only(document: Document, kind: str, topics: set[str]) -> Document:
    """An attribute that is too rare or too varied to learn would only hide how the others do."""
    if kind == RELATION:
        return document
    return with_attributes(document, lambda name: topic_of(ATTRIBUTE, name) in topics)


def detail_lines(record: Mapping[str, Any]) -> Iterator[str]:
    """A few sentences on each kind in that record."""
    templates = {RELATION: tr("Relations: F {own}."), ATTRIBUTE: tr("Attributes: F {own}.")}
    for kind, scores in record.items():
        if (own := Estimate.model_validate(scores["own_spans"])).too_few:
            continue
        said = [templates[kind].format(own=own)]
        if verdict := scores.get("verdict"):
            verdicts = {
                "helps": tr(
                    "That is better than linking nearest neighbours, which scores {f1:.1f}."
                ),
                "hurts": tr(
                    "That is worse than linking nearest neighbours, which scores {f1:.1f}."
                ),
                "cannot tell": tr(
                    "Linking nearest neighbours scores {f1:.1f}. The difference may be chance."
                ),
            }
            said.append(verdicts[verdict["verdict"]].format(f1=100 * scores["nearest"]["f1"]))
        given = tr("Given your labelled spans, the model would score {f1:.1f}.")
        yield sentences(*said, given.format(f1=100 * scores["gold_spans"]["f1"]))
