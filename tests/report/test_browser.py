import pytest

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

    def open_report(results, include_text=True):
        path.write_bytes(render_page(results, include_text).encode())
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert (requests, messages) == ([path.as_uri()], [])


def test_filters(visit, results_of):
    page = visit(results_of())
    assert page.inner_text("#shown") == "Showing 10 of 24"
    page.click("#more")
    assert page.locator(SHOWN).count() == 24
    page.select_option("#kind", "missed")
    assert page.locator(f"{SHOWN} > p > b").all_inner_texts() == ["missed"] * 6
    page.select_option("#label", label="Trouble")
    assert page.locator(f"{SHOWN} mark.gold b").all_inner_texts() == ["Trouble"] * 3
    page.fill("#search", "ＰＵＭＰ pump no12")
    assert page.locator(SHOWN).count() == 1
    page.fill("#search", "valve")
    assert page.inner_text("#shown") == "None match"


def test_markup_stays_text(visit, results_of):
    page = visit(results_of(MARKUP, (MARKUP, '"></option><i>')))
    assert page.title() == "Tagloom report"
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
    assert page.locator("#errors td.n").all_inner_texts() == ["6"] * 4
    assert page.locator("#filters").count() == 0
