import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tagloom.corpus.model import Document, Span
from tagloom.evaluation.scores import score_documents
from tagloom.messages import Message
from tagloom.neural.settings import Variant
from tagloom.neural.system import describe_variant
from tagloom.report.mistakes import count_confusions, find_outcomes
from tagloom.report.page import render_page
from tagloom.report.results import described
from tagloom.report.scales import linear_scale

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


def test_the_verdict_comes_first_in_plain_words(results_of):
    summary = render_page(results_of(), True).split('id="differences"')[0]
    assert "The chosen model is <em>baseline</em>" in summary
    assert "it found\n  <b>25%</b>" in summary
    assert "<b>perfect</b> gains 75.0 points of F over baseline" in summary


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
    shown = re.search(r"capped at ([\d,]+) of the 2,100 errors", page)[1]
    assert page.count("<li data-kind") == int(shown.replace(",", "")) < 2000
    assert "first 30 of 40 labels" in page


def test_a_run_with_nothing_to_show(results_of):
    results = results_of()
    del results.summary.results["perfect"], results.summary.models["model-crf"]
    results.chosen.system.curves = {}
    nothing = {"outcomes": [], "findings": [], "steps": [], "speeds": {}}
    page = render_page(replace(results, sharing_off=Message("disabled"), **nothing), True)
    for words in ("Nothing was compared", "No system", "no errors", "was off", "No stage"):
        assert words in page


def test_reused_vectors_are_named_as_such(tmp_path):
    def system(vectors):
        variant = Variant(views={"method": "cycle", "n_aug": 3, "vectors": vectors})
        return describe_variant(tmp_path, "cycle", variant, [1])

    assert (system("reuse").title, system("encode").title) == ("cycle (reused vectors)", "cycle")
    assert "over 3 views, whose views copy" in described(system("reuse"))
