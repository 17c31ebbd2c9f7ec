import pytest
from playwright.sync_api import expect

from tagloom.core.translation import in_locale
from tagloom.report.page import render_page

MARKUP = '<img/src="x"><script>document.title="run"</script>'
SHOWN = "#examples li:visible"


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and fails the test on any other request or any message in the console."""
    path, requests, messages = tmp_path / "index.html", [], []
    page = browser.new_page(offline=True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", messages.append)

    def open_report(results, include_text=True, unfold=True):
        path.write_bytes(render_page(results, include_text).encode())
        page.goto(path.as_uri())
        if unfold:
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        return page

    yield open_report
    page.close()
    assert (set(requests) - {"about:blank"}, messages) == ({path.as_uri()}, [])


def test_filters(visit, results_of):
    page = visit(results_of())
    assert page.inner_text("#shown") == "Showing 10 of 24"
    page.click("#more")
    assert page.locator(SHOWN).count() == 24
    assert page.evaluate("document.activeElement === document.querySelectorAll('#examples li')[10]")
    page.select_option("#kind", "missed")
    assert page.locator(f"{SHOWN} > p > b").all_inner_texts() == ["missed"] * 6
    page.select_option("#label", label="Trouble")
    assert page.locator(f"{SHOWN} mark.gold b").all_inner_texts() == ["Trouble"] * 3
    page.fill("#search", "ＰＵＭＰ pump no12")
    assert page.locator(SHOWN).count() == 1
    page.click("#clear")
    assert (page.inner_text("#shown"), page.input_value("#kind")) == ("Showing 10 of 24", "")
    page.fill("#search", "line")  # as every card's heading says
    assert page.inner_text("#shown") == "None match"


def test_after_back_the_list_agrees_with_its_filters(visit, results_of):
    page = visit(results_of())
    page.select_option("#kind", "missed")
    page.goto("about:blank")
    page.go_back()
    expected = 6 if page.input_value("#kind") else 10
    expect(page.locator("#examples li:not(.filtered)")).to_have_count(expected)


def test_the_first_screen_answers_and_the_rest_is_folded(visit, results_of):
    page = visit(results_of(), unfold=False)
    for width, height in ((1280, 720), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        box = page.locator("#next").bounding_box()
        assert box["y"] + box["height"] < height
    assert page.locator("table:visible").count() == 0


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_on_a_phone_every_figure_of_200_labels_is_on_screen(visit, results_of, locale):
    with in_locale(locale):
        page = visit(results_of(labels=[f"Label number {n}" for n in range(200)], documents=800))
    page.set_viewport_size({"width": 390, "height": 844})
    edges = page.locator(".plot td:visible, .matrix thead .extra").evaluate_all(
        "cells => cells.map(cell => cell.getBoundingClientRect().right)"
    )
    assert max(edges) <= 390 >= page.evaluate("document.documentElement.scrollWidth")
    assert (
        page.locator(".verdicts .badge.helps").inner_text()
        == {"en": "helps", "ja": "効果あり"}[locale]
    )


def test_dark_mode_and_print(visit, results_of):
    page = visit(results_of(), unfold=False)
    ink = "Number(getComputedStyle(document.body).color.match(/\\d+/)[0])"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(ink) > 200
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(ink) < 50
    assert (
        page.locator(SHOWN).count(),
        page.locator("#filters, #more").locator("visible=true").count(),
    ) == (24, 0)
    dashes = page.locator(".legend svg").evaluate_all(
        "all => all.map(each => getComputedStyle(each).strokeDasharray)"
    )
    assert len(set(dashes)) == 2


def test_print_keeps_to_the_filter(visit, results_of):
    page = visit(results_of(documents=400))
    page.select_option("#kind", "missed")
    page.emulate_media(media="print")
    assert page.locator(f"{SHOWN} > p > b").all_inner_texts() == ["missed"] * 50
    assert page.inner_text("#chosen") == "missed"
    assert page.is_visible("#cut")


BROKEN_WORDS = """() => {
  const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/[A-Za-z]{2,}/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_no_word_breaks_on_a_phone(visit, results_of, locale):
    with in_locale(locale):
        page = visit(results_of(labels=("Malfunction", "Observation"), f1=0.7))
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_markup_stays_text(visit, results_of):
    page = visit(results_of(MARKUP, (MARKUP, '"></option><i>')))
    assert page.title() == "Tagloom report: plant"
    assert page.locator("img, i, main script").count() == 0
    assert page.locator("#examples mark.gold").first.text_content() == MARKUP * 2
    page.select_option("#label", label='"></option><i>')
    assert page.inner_text("#shown") == "Showing 10 of 15"


def test_japanese_with_many_labels_fits_a_phone(visit, results_of):
    labels = [f"不具合{number}" for number in range(24)]
    page = visit(results_of("給水ポンプ" * 40, labels, documents=96, language="ja"))
    page.set_viewport_size({"width": 400, "height": 800})
    mark = page.locator("#examples mark").first
    assert "給水ポンプ" in mark.inner_text()
    assert "Noto Sans CJK JP" in mark.evaluate("mark => getComputedStyle(mark).fontFamily")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_a_page_without_text_has_counts_and_no_filters(visit, results_of):
    page = visit(results_of(), include_text=False)
    assert page.locator(".kinds td.n").all_inner_texts() == ["6"] * 4
    assert page.locator("#filters").count() == 0
