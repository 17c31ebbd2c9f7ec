"""What is generated is current, and every link in the manual leads somewhere."""

import re

import pytest

from scripts.reference import every_command, pages
from scripts.sample_archive import composed
from tests.conftest import ROOT

PAGES = sorted(
    path for folder in ("", "docs", "data", "benchmarks") for path in (ROOT / folder).glob("*.md")
)


def test_the_tables_of_commands_and_settings_are_current():
    for path, wanted in pages().items():
        assert path.read_text("utf-8") == wanted, "run `python -m scripts.reference`"


def test_the_sample_archives_are_what_their_script_composes():
    for path, wanted in composed().items():
        assert path.read_bytes() == wanted, "run `python -m scripts.sample_archive`"


def prose(path):
    return re.sub("```.*?```", "", path.read_text("utf-8"), flags=re.S)


def anchors(path):
    """As GitHub makes them."""
    titles = re.findall("^#+ (.+)", prose(path), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)(.+?)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_option_that_the_manual_shows_with_a_command_is_one_of_its_own():
    options = {
        path: {"--help", *(flag for each in command.params for flag in each.opts)}
        for path, command in every_command()
    }
    text = "\n".join(page.read_text("utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    shown = re.findall(r"(?:^|[`$] ?)(tagloom (?:review )?[a-z]+)([^`#\n]*)", text, re.M)
    assert len(shown) > 50
    for command, rest in shown:
        assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= options[command], command + rest
