import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.files import write_json
from tagloom.core.messages import Message
from tagloom.core.pages.scales import linear_scale
from tagloom.evaluation.curve.forecast import Curve, Point
from tagloom.evaluation.summary import Choice
from tagloom.models.kinds import described
from tagloom.models.neural.blueprint import BLUEPRINT_FILE, FINAL
from tagloom.models.neural.settings import Variant
from tagloom.models.neural.system import variant_system
from tagloom.report.advice import advise
from tagloom.report.examples import choose_examples
from tagloom.report.mistakes import count_confusions, find_outcomes
from tagloom.report.page import render_page
from tagloom.text.document import Document, Span
from tagloom.text.scores import score_documents

spans = st.lists(
    st.builds(
        lambda start, size, label: Span(2 * start, 2 * (start + size) - 1, label),
        st.integers(0, 5),
        st.integers(1, 3),
        st.sampled_from("AB"),
    ),
    max_size=5,
).map(tuple)


@given(spans, spans, st.sampled_from(["exact", "head", "overlap"]))
def test_outcomes_cover_each_span_once_and_agree_with_the_score(gold, said, match):
    documents = [[Document(1, "a b c d e f g h", each)] for each in (gold, said)]
    outcomes = find_outcomes(*documents, match)
    assert sorted(each.gold for each in outcomes if each.gold) == sorted(gold)
    assert sorted(each.predicted for each in outcomes if each.predicted) == sorted(said)
    right = sum(each.kind == "right" for each in outcomes)
    assert right == score_documents(*documents, match).correct
    for each in outcomes:
        if len(each.spans) == 2:
            assert (each.gold.label != each.predicted.label) == (each.kind == "label")


def test_kinds_and_confusions(results_of):
    outcomes = results_of(documents=4).outcomes
    assert [each.kind for each in outcomes] == ["missed", "right", "spurious", "boundary", "label"]
    confusions = count_confusions(outcomes)
    assert confusions.boundary == {"Part": 1}
    pairs = [("Part", None), ("Part", "Part"), (None, "Part"), ("Part", "Trouble")]
    assert confusions.pairs == dict.fromkeys(pairs, 1)


@given(st.lists(st.integers(-(10**6), 10**6).map(lambda n: n / 1000), min_size=1, max_size=4))
def test_a_scale_covers_its_values_with_a_few_ticks(values):
    ticks = linear_scale(values).ticks
    assert ticks[0] <= min(values) <= max(values) <= ticks[-1]
    assert 2 <= len(set(ticks)) == len(ticks) <= 8


def test_the_first_screen_needs_no_training(results_of):
    first = re.search(r'<section id="summary">.*?</section>', render_page(results_of(), True), re.S)
    words = " ".join(re.sub("<.*?>", "", first[0]).split())
    assert "This model marks Part and Trouble in text." in words
    assert "How much it finds25%" in words
    assert "These figures are rough. They come from 24 labelled phrases" in words
    assert "to test it: 24." in words
    assert "Label more text." in words
    assert not re.search(r"\b(span|F|precision|recall|baseline|dev|seed|CRF)s?\b", words)


def test_four_test_documents_give_no_figure_until_a_part_is_opened(results_of):
    page = render_page(results_of(documents=4), True)
    first = re.search(r'<section id="summary">.*?</section>', page, re.S)[0]
    assert "too little test text for a score" in first
    assert "to test it: 4." in first
    assert "%" not in first
    assert not re.search("F would likely go|at an F of", page)


def test_the_next_step_follows_from_the_results(results_of):
    results = results_of()
    assert advise(replace(results, findings=results.findings * 5)).step == "review"
    results.summary.models["model"].corrected = {"f1": 0.9, "f1_low": 0.88, "f1_high": 0.92}
    assert (advise(results).step, advise(results).trust) == ("tag", "steady")
    steep = Curve(words=9, points=[Point(words=n, f1=1 - 0.9 / n) for n in (1, 2, 4)])
    assert advise(replace(results, curve=steep)).step == "label"


def test_a_verdict_keeps_its_caveat_and_a_higher_test_score_is_owned(results_of):
    page = render_page(results_of(), True)
    assert re.search(r"Helped: perfect.\s*That may be the luck of one training run", page)
    assert "does not cover the luck of training" in page
    assert "perfect scored higher than the saved system" in page


def test_words_inside_another_span_are_not_said_to_have_none():
    text, whole = "feed pump seal", Span(0, 14, "Part")
    outcomes = find_outcomes(
        [Document(1, text, (whole,))],
        [Document(1, text, (Span(0, 4, "Part"), Span(10, 14, "Part")))],
        "exact",
    )
    (spurious,) = (each for each in choose_examples(outcomes, 9) if each.kind == "spurious")
    assert (spurious.gold.marked, spurious.gold.label) == (text, "Part")


def test_one_switch_leaves_out_all_corpus_text(results_of):
    results = results_of(word="zqsecret")
    assert "zqsecret" in render_page(results, True)
    page = render_page(results, False)
    assert "zqsecret" not in page
    assert "Trouble" in page


def test_the_page_stays_small_and_says_what_it_left_out(results_of):
    labels = [f"label {number}" for number in range(40)]
    page = render_page(results_of("&" * 500, labels, documents=2100), True)
    assert len(page.encode()) < 5_000_000
    shown = re.search(r"Only ([\d,]+) of 2,100 are shown", page)[1]
    assert page.count(" data-kind") == int(shown.replace(",", "")) < 2000
    assert "Only 30 of 40 are shown" in page


def test_the_model_offered_for_an_archive_is_the_best_of_the_fast_ones(results_of):
    results = results_of()
    summary, weak = results.summary, results.summary.results["baseline"]
    renamed = weak.system.model_copy(update={"name": "weak", "title": "weak"})
    summary.results["weak"] = weak.model_copy(update={"system": renamed})
    summary.models["model-fast"] = summary.models["model-crf"]
    summary.models["model-crf"] = Choice(system="weak", run="1")
    speeds = {"model": 400, "model-fast": 20_000, "model-crf": 30_000}
    assert "model-fast</code> is 50 times" in render_page(replace(results, speeds=speeds), True)
    assert "times as fast" not in render_page(replace(results, speeds={"model": 400}), True)


def test_a_run_with_nothing_to_show(results_of):
    results = results_of()
    del results.summary.results["perfect"], results.summary.models["model-crf"]
    results.chosen.system.curves = {}
    nothing = {"outcomes": [], "findings": [], "steps": [], "speeds": {}, "curve": None}
    page = render_page(replace(results, sharing_off=Message("disabled"), **nothing), True)
    for words in (
        "Nothing was compared",
        "no errors",
        "No label looks wrong",
        "too little labelled",
    ):
        assert words in page


def test_reused_vectors_are_named_as_such(tmp_path):
    write_json(tmp_path / FINAL / BLUEPRINT_FILE, {"encoder": Variant().encoder.model_dump()})
    write_json(tmp_path / "curve.json", [])

    def system(vectors):
        variant = Variant(views={"method": "cycle", "n_aug": 3, "vectors": vectors})
        return variant_system(tmp_path, "cycle", variant, {1: tmp_path})

    assert (system("reuse").title, system("encode").title) == ("cycle (reused vectors)", "cycle")
    assert "over 3 views, whose views copy" in described(system("reuse"))
