"""The report as one HTML page, kept small enough to mail."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from math import ceil

from babel.lists import format_list

from tagloom.core.pages.render import clipped, render
from tagloom.core.translation import current_locale, tr
from tagloom.corpus.describe import count_lines, notice_lines
from tagloom.evaluation.curve.forecast import lacking_text
from tagloom.evaluation.details import detail_lines
from tagloom.evaluation.summary import Record
from tagloom.project.advice import NOTICEABLE
from tagloom.project.choice import loss_of
from tagloom.project.commands import TAGGED
from tagloom.project.history.change import change_text
from tagloom.report.descriptions import distinct_descriptions
from tagloom.report.examples import choose_examples, described_place
from tagloom.report.mistakes import KINDS, RIGHT, count_confusions
from tagloom.report.results import Results
from tagloom.tagging.thresholds import step_for

MAX_BYTES = 4_900_000
MAX_EXAMPLES = 2000
# The other parts that grow with the corpus. Together they stay well under MAX_BYTES.
MAX_ROWS = 200
MAX_CONFUSED_LABELS = 30
MAX_FINDINGS = 5
MAX_CURVE_POINTS = 60
MAX_NAMED = 6


def _duration(seconds: float) -> str:
    if seconds < 90:
        return tr("{seconds:.0f} s", seconds=seconds)
    return tr("{minutes:,.1f} min", minutes=seconds / 60)


def _listed(names: Sequence[str], style: str = "standard") -> str:
    shown = [clipped(name, 40) for name in names[:MAX_NAMED]]
    if rest := len(names) - len(shown):
        shown.append(tr("{count:,} more", count=rest))
    return format_list(shown, style, current_locale())  # type: ignore[arg-type]


def _count_lines(counts: Record, include_text: bool) -> list[str]:
    """A notice may name a file or a metadata value."""
    return [*count_lines(counts), *(notice_lines(counts) if include_text else ())]


def _joint_names(names: Sequence[str]) -> str:
    """Such as Part|Equipment, where O stands for no label."""
    pairs = (
        [tr("no label") if each == "O" else each for each in name.split("|")] for name in names
    )
    return "; ".join(" + ".join(dict.fromkeys(pair)) for pair in pairs)


def render_page(results: Results, include_text: bool) -> str:
    """Without `include_text`, the page holds labels and counts, and nothing else of the corpus."""
    examples = choose_examples(results.outcomes, MAX_EXAMPLES) if include_text else []
    advice, systems = results.advice, (each.system for each in results.summary.results.values())
    commands, descriptions = results.commands, distinct_descriptions(systems)
    context = {
        "results": results,
        "advice": advice,
        "commands": commands,
        # The archive's name is the user's own.
        "tag_command": commands.tag if include_text or not commands.options else None,
        "today": date.today(),
        "include_text": include_text,
        "language": results.corpora["a"]["language"],
        "kinds": KINDS,
        "errors": Counter(each.kind for each in results.outcomes if each.kind != RIGHT),
        "confusions": count_confusions(results.outcomes),
        "findings": advice.doubted[:MAX_FINDINGS] if include_text else [],
        "tagged": TAGGED,
        "noticeable": NOTICEABLE,
        "max_rows": MAX_ROWS,
        "max_confused": MAX_CONFUSED_LABELS,
        "translated": tr,  # for the terms of core/wording.py
        "listed": _listed,
        "duration": _duration,
        "thinned": lambda points: points[:: -ceil(len(points) / MAX_CURVE_POINTS) or 1],
        "described": lambda system: descriptions[system.name],
        "loss_of": lambda model: loss_of(results.summary, model),
        "described_place": described_place,
        "change_text": change_text,
        "lacking_text": lacking_text,
        "count_lines": _count_lines,
        "joint_names": _joint_names,
        "detail_lines": detail_lines,
        "step_for": step_for,
    }
    while True:
        page = render("tagloom.report", "report", **context, examples=examples)
        if len(page.encode()) <= MAX_BYTES or not examples:
            return page
        examples = examples[: len(examples) * 2 // 3]
