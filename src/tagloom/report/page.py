"""Renders the report as one HTML page that needs nothing else."""

import hashlib
from base64 import b64encode
from collections import Counter
from importlib.resources import files
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tagloom.report.examples import choose_examples, clipped, described_place
from tagloom.report.mistakes import KINDS, RIGHT, count_confusions
from tagloom.report.results import Results, described
from tagloom.report.scales import linear_scale
from tagloom.sharing.wording import WORDS as SHARING_WORDS

MAX_BYTES = 4_900_000
MAX_EXAMPLES = 2000
# The other parts that grow with the corpus. Together they stay well under MAX_BYTES.
MAX_ROWS = 200
MAX_CONFUSED_LABELS = 30
MAX_FINDINGS = 5
MAX_CURVE_POINTS = 60


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("tagloom.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "points": lambda fraction: f"{100 * fraction:.1f}",
        "signed": lambda fraction: f"{100 * fraction:+.1f}".replace("-", "−"),
        "percent": lambda fraction: f"{fraction:.0%}",
        "number": lambda count: f"{count:,.0f}",
        "counted": lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        "sentence": lambda text: f"{text[:1].upper()}{text[1:]}.",
        "thinned": lambda points: points[:: -ceil(len(points) / MAX_CURVE_POINTS) or 1],
        "clipped": clipped,
        "described": described,
        "why_off": SHARING_WORDS,
        "duration": _duration,
    }
    environment.globals |= {
        "linear_scale": linear_scale,
        "described_place": described_place,
        "ceil": ceil,
    }
    return environment


def _inline(name: str) -> dict[str, str]:
    """Our own style or script, with the hash by which the page's policy allows it alone."""
    text = (files("tagloom.report") / "templates" / name).read_text(encoding="utf-8")
    digest = b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return {"text": Markup(text), "hash": f"sha256-{digest}"}


def render_page(results: Results, include_text: bool) -> str:
    """Without `include_text`, the page holds labels and counts, and nothing else of the corpus."""
    template = _environment().get_template("report.html")
    examples = choose_examples(results.outcomes, MAX_EXAMPLES) if include_text else []
    context = {
        "results": results,
        "include_text": include_text,
        "language": results.corpora["a"]["language"],
        "style": _inline("report.css"),
        "script": _inline("report.js"),
        "kinds": KINDS,
        "errors": Counter(each.kind for each in results.outcomes if each.kind != RIGHT),
        "confusions": count_confusions(results.outcomes),
        "findings": results.findings[:MAX_FINDINGS] if include_text else [],
        "max_rows": MAX_ROWS,
        "max_confused": MAX_CONFUSED_LABELS,
    }
    while True:
        page = template.render(context, examples=examples)
        if len(page.encode()) <= MAX_BYTES or not examples:
            return page
        examples = examples[: len(examples) * 2 // 3]
