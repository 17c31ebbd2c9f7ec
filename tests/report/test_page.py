import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.files import write_json
from tagloom.core.messages import Message
from tagloom.core.pages.scales import linear_scale
from tagloom.evaluation.curve.forecast import Curve, Point
from tagloom.evaluation.summary import Choice
from tagloom.evaluation.verdict import may_be_luck
from tagloom.models.kinds import described
from tagloom.models.neural.blueprint import BLUEPRINT_FILE, FINAL
from tagloom.models.neural.settings import Variant
from tagloom.models.neural.system import variant_system
from tagloom.report.descriptions import distinct_descriptions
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
    assert "It is saved in the folder out/model." in words
    assert "These figures are rough. They come from 24 documents" in words
    assert "Label more text." in words
    assert not re.search(r"\b(span|F|precision|recall|baseline|dev|seed|CRF)s?\b", words)


def test_four_test_documents_give_no_figure(results_of):
    page = render_page(results_of(documents=4), True)
    first = re.search(r'<section id="summary">.*?</section>', page, re.S)[0]
    assert "too little test text for a score" in first
    assert "Only 4 documents were hidden" in first
    assert "%" not in first
    assert not re.search("F would likely go|times as fast|How good is each", page)


def test_the_next_step_follows_from_the_results(results_of):
    weak, strong = results_of(), results_of(f1=0.9)
    assert replace(strong, findings=strong.findings * 5).advice.step == "review"
    assert replace(weak, findings=weak.findings * 5).advice.step == "label"
    assert (strong.advice.step, strong.advice.trust) == ("tag", "steady")
    steep = Curve(words=9, points=[Point(words=n, f1=1 - 0.9 / n) for n in (1, 2, 4)])
    assert replace(strong, curve=steep).advice.step == "label"


def test_a_steady_f_does_not_make_an_unsteady_precision_steady(results_of):
    results = results_of(f1=0.53)
    results.summary.models["model"].corrected |= {"precision_low": 0.39, "precision_high": 0.67}
    assert results.advice.trust == "rough"


def test_a_model_with_rough_scores_is_not_trusted_to_judge_labels(results_of):
    results = results_of(f1=0.6)
    results.summary.models["model"].corrected |= {"recall_low": 0.35, "recall_high": 0.85}
    assert replace(results, findings=results.findings * 5).advice.step == "label"


def test_a_headline_below_the_tables_says_why(results_of):
    assert "picked as the best of several" in render_page(results_of(f1=0.1), True)
    assert "picked as the best of several" not in render_page(results_of(), True)


def test_only_a_narrow_verdict_may_be_luck():
    assert may_be_luck(0.03, 0.01, 0.05, seeds_covered=False)
    assert not may_be_luck(0.03, 0.01, 0.05, seeds_covered=True)
    assert not may_be_luck(-0.14, -0.175, -0.105, seeds_covered=False)


def test_a_large_gain_is_not_called_luck_and_a_higher_test_score_is_owned(results_of):
    page = render_page(results_of(), True)
    assert "Helped: perfect.</span>" in page
    assert "luck of training" not in page
    assert "perfect scored higher than the saved system" in page


def test_systems_that_read_alike_are_told_apart_by_their_settings(results_of):
    first, second = (each.system for each in results_of().systems)
    second.settings = {"1": Variant(train={"epochs": 3}).model_dump()}
    said = distinct_descriptions([first, second])
    assert said["perfect"] == "like baseline, but with other settings for train.epochs"


def test_a_pair_below_the_threshold_is_not_stated_as_a_fact(results_of):
    results = results_of()
    pair = results.joint_labels[0] | {"adopted": True}
    rows = [pair | {"b": "Damage"}, pair | {"a": "Trouble", "b": "Fault", "agreement": 0.7}]
    page = render_page(replace(results, joint_labels=rows, threshold=0.4), True)
    mapping = re.sub("<.*?>", "", re.search('<ul id="mapping">.*?</ul>', page, re.S)[0])
    assert "No clear counterpart was found for your Part." in mapping
    assert "Your Trouble is called Fault there." in mapping
    assert "Damage" not in re.search('<div id="agreed".*?</div>', page, re.S)[0]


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
    results = results_of(word="zqsecret", f1=0.9)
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
    results = results_of(f1=0.9)
    results.corpora["a"]["labels"] = {label: {"train": 500} for label in ("Part", "Trouble")}
    del results.summary.results["perfect"], results.summary.models["model-crf"]
    results.chosen.system.curves = {}
    nothing = {"outcomes": [], "findings": [], "steps": [], "speeds": {}, "curve": None}
    page = render_page(replace(results, sharing_off=Message("disabled"), **nothing), True)
    assert re.findall(r'class="fold prints" id="(\w+)"', page) == ["change", "labels", "spans"]


def test_reused_vectors_are_named_as_such(tmp_path):
    write_json(tmp_path / FINAL / BLUEPRINT_FILE, {"encoder": Variant().encoder.model_dump()})
    write_json(tmp_path / "curve.json", [])

    def system(vectors):
        variant = Variant(views={"method": "cycle", "n_aug": 3, "vectors": vectors})
        return variant_system(tmp_path, "cycle", variant, {1: tmp_path})

    assert (system("reuse").title, system("encode").title) == ("cycle (reused vectors)", "cycle")
    assert "over 3 views, whose views copy" in described(system("reuse"))
