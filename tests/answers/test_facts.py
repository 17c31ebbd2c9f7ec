from dataclasses import replace

import pytest

from tagloom.answers.query.answer import Answer
from tagloom.answers.query.question import How, Question, Roles
from tagloom.answers.query.similar import leads, matches
from tagloom.core.errors import TagloomError
from tagloom.text.document import Relation
from tests.answers.records import archive_of, record


def linked(text, links, denied="", **phrases):
    own = record(text, **phrases)
    spans = (
        replace(each, id=words, attributes={"denied": words == denied})
        for each in own.guesses
        for words in [text[each.start : each.end]]
    )
    return replace(own, guesses=tuple(spans), relations=tuple(Relation(*each) for each in links))


def facts(records, **asked):
    with archive_of(records) as archive:
        answer = Answer(archive, Question(**asked))
        return [
            (*(p and p.name for p in fact.phrases), {h: n for h, n in fact.counts.items() if n})
            for fact in answer.facts(answer.fact_kinds[-1], 9)
        ]


def test_the_default_pair_meets_most_and_a_mere_candidate_ranks_lower():
    records = [
        *(
            record(f"lid hose split {n}. Ann", Part="lid,hose", Fault="split", By="Ann")
            for n in range(5)
        ),
        *(record(f"hose split {n}. Ann", Part="hose", Fault="split", By="Ann") for n in range(2)),
        record("pin bent", Part="pin", Fault="bent"),
    ]
    assert facts(records) == [
        ("split", "hose", {How.ALONE: 2, How.SEVERAL: 5}),
        ("bent", "pin", {How.ALONE: 1}),
        ("split", "lid", {How.SEVERAL: 5}),
    ]


def test_a_link_settles_a_pair_and_outranks_nearness():
    records = [
        linked("lid hose split", [("split", "hose", "of")], Part="lid,hose", Fault="split"),
        *(linked(f"pin bent {n}", [], Part="pin", Fault="bent") for n in range(3)),
    ]
    assert facts(records) == [("split", "hose", {How.LINKED: 1})]
    assert facts(records, pairs=("Part,Fault",)) == [
        ("hose", "split", {How.LINKED: 1}),
        ("pin", "bent", {How.ALONE: 3}),
    ]


CHAINS = [
    linked(
        "Rust made the trip. We paint. No smoke came of it.",
        [("Rust", "trip", "causes"), ("paint", "Rust", "fixes"), ("Rust", "smoke", "causes")],
        denied="smoke",
        Trouble="Rust,trip,smoke",
        Action="paint",
    ),
    linked("A jam. We grease it.", [("grease", "jam", "fixes")], Trouble="jam", Action="grease"),
]


def test_a_chain_runs_from_cause_to_trouble_to_the_action_on_either():
    assert facts(CHAINS) == [
        ("Rust", "trip", "paint", {How.LINKED: 1}),
        (None, "jam", "grease", {How.LINKED: 1}),
    ]


def test_a_cause_reaches_its_effect_through_a_connective():
    links = [("so", "wear", "REASON"), ("so", "play", "RESULT")]
    records = [linked("wear, so play", links, Argument="wear,play", Connective="so")]
    assert facts(records, roles=Roles("reason", "result")) == [("wear", "play", {How.LINKED: 1})]
    with pytest.raises(TagloomError, match="must name relations too"):
        facts(records, roles=Roles("Argument", "RESULT"))


def test_roles_without_relations_are_only_near():
    records = [record("Dust. A trip. Clean.", Why="Dust", What="trip", Fix="Clean")]
    roles = Roles("Why", "What", "Fix")
    assert facts(records, roles=roles) == [("Dust", "trip", "Clean", {How.NEAR: 1})]


def test_similar_reports_lead_to_their_causes_and_actions():
    with archive_of(CHAINS) as archive:
        Answer(archive, Question())
        found = matches(archive, "Another TRIP", 5)
        named = {role: own for _, role, own in leads(archive, found, Roles(), 5)}
        assert [each.record for each in found] == [0]
        assert {role: [(e.phrase.name, e.records) for e in own] for role, own in named.items()} == {
            "cause": [("Rust", [0])],
            "action": [("paint", [0])],
        }
