from dataclasses import replace
from pathlib import Path

import pytest

from tagloom.core.messages import Message
from tagloom.corpus.describe import corpus_counts
from tagloom.corpus.prepare import PreparedCorpus
from tagloom.evaluation.counts import score_system
from tagloom.evaluation.curve.forecast import Curve, Point
from tagloom.evaluation.review.findings import Finding, Quote
from tagloom.evaluation.summary import Choice, summarise
from tagloom.models.neural.settings import Variant
from tagloom.models.systems import System
from tagloom.project.choice import Option
from tagloom.project.commands import Commands
from tagloom.project.history.differences import Differences
from tagloom.project.history.runs import Change, Run
from tagloom.report.mistakes import find_outcomes
from tagloom.report.results import Results
from tagloom.tagging.manifest import HeldOut, Step
from tagloom.text.document import Document, Sentence, Span
from tests.models.resamplings import with_dev

CURVE = [{"updates": n, "dev_f1": n / 10, "dev_loss": 1 / n} for n in (1, 2, 3)]
EARLIER = Run(number=1, time=0, documents=9, spans=9, system="crf", f1=0.1, held_out="")


def around(score):
    ends = {"": score, "_low": score - 0.02, "_high": score + 0.02}
    return {name + end: x for name in ("f1", "precision", "recall") for end, x in ends.items()}


def build_results(word="pump", labels=("Part", "Trouble"), documents=24, language="en", f1=None):
    """A run in which `baseline` makes each kind of error in turn, and `perfect` makes none.

    `f1` takes the place of the headline's scores, which are otherwise those of a weak model.
    """
    gold, answers = [], []
    for number in range(documents):
        text, size = f"{word} {word} no{number}", len(word)
        offsets = ((0, size), (size + 1, 2 * size + 1), (2 * size + 2, len(text)))
        sentence = Sentence(tuple(text[start:end] for start, end in offsets), offsets)
        label, other = (labels[(number // 4 + step) % len(labels)] for step in (0, 1))
        span = Span(0, size, label)
        gold.append(Document(f"{word}{number}", text, (span,), (sentence,), file=f"{word}.jsonl"))
        wrong = [
            (),
            (span, Span(*offsets[1], label)),
            (Span(0, 2 * size + 1, label),),
            (Span(0, size, other),),
        ]
        answers.append(replace(gold[-1], spans=wrong[number % 4]))
    splits = {"dev": gold[:24], "test": gold[:24]}
    scores = {
        name: score_system(splits, {"1": dict.fromkeys(splits, said[:24])}, "exact")
        for name, said in (("baseline", answers), ("perfect", gold))
    }
    common = {
        "folder": Path(),
        "kind": "neural",
        "settings": {"1": Variant().model_dump()},
        "curves": {"1": CURVE},
    }
    systems = [
        System(name=name, title=name, entry=("variants", name), against=against, **common)
        for name, against in (("baseline", None), ("perfect", "baseline"))
    ]
    summary = summarise([(each, scores[each.name]) for each in systems], {})
    summary.models = {
        "model": Choice(system="baseline", run="1", corrected=f1 and around(f1)),
        "model-crf": Choice(system="perfect", run="1"),
    }
    notice = Message("overruled", {"count": 1, "example": word})
    corpus = PreparedCorpus(
        language, {"train": gold, **splits}, notices=[notice], resampling=with_dev(gold, **splits)
    )
    quote = Quote(0, len(word), labels[0], word)
    joint = {"a": labels[0], "b": None, "count_a": 1, "count_b": 0, "agreement": 0.1}
    return Results(
        summary=summary,
        outcomes=find_outcomes(gold, answers, "exact"),
        corpora={"a": corpus_counts(corpus, []), "b": None},
        sharing_off=None,
        joint_labels=[joint | {"adopted": False, "replaced_by": labels[:1], "examples": [word]}],
        findings=[
            Finding(0.9, "missing span", (), (quote,), f"a [[{word}]]", (), "dev", word, 1, word)
        ],
        commands=Commands(
            "out/model",
            f"tagloom tag out/model {word}.csv -o tagged.jsonl",
            options=[Option("model", loss=0, seconds=60)],
            has_unlabelled=True,
            is_quick=False,
            batch="batch-1.xlsx",
            review_sheet="review-1.xlsx",
            corpus_sheet="labels-1.xlsx",
        ),
        differences=Differences(EARLIER, documents, documents, ["run"]),
        steps=[
            {"stage": "train", "arguments": {"variant": name}, "seconds": 50} for name in scores
        ],
        name="plant",
        curve=Curve(words=900, points=[Point(words=n, f1=n / 1000) for n in (100, 200, 400)]),
        change=Change(
            against=1,
            documents=9,
            verdict="helps",
            difference=0.1,
            low=0.05,
            high=0.15,
            seeds_covered=True,
        ),
        held_out={
            labels[0]: HeldOut(gold=40, right=30, steps=[Step(score=0.7, right=24, bound=0.9)])
        },
        speeds={"model": 400, "model-crf": 30_000},
    )


@pytest.fixture(scope="session")
def results_of():
    return build_results
