"""Renders a template as one HTML page that needs nothing else, in the reader's language."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from math import ceil
from typing import cast

from babel.dates import format_date
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tagloom.core.pages.scales import linear_scale
from tagloom.core.prose import sentence_gap
from tagloom.core.translation import catalogue, current_locale, tr


def clipped(value: object, longest: int = 80) -> str:
    text = str(value)
    return text if len(text) <= longest else f"{text[: longest // 2]} … {text[-longest // 2 :]}"


def _filled(template: str, values: dict[str, object]) -> Markup:
    """Our own wording may mark `code` and **bold**. Values are escaped, and mark nothing."""
    html = re.sub(r"`(.+?)`", r"<code>\1</code>", str(escape(template)))
    return Markup(re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html)).format_map(values)


def _tr(template: str, /, **values: object) -> Markup:
    return _filled(tr(template), values)


def _trn(one: str, several: str, count: int, /, **values: object) -> Markup:
    template = catalogue(current_locale()).ngettext(one, several, count)
    return _filled(template, {"count": count, **values})


def _sentences(*parts: object) -> Markup:
    """A part that is false is left out, so a template can write `condition and tr(...)`."""
    return Markup(sentence_gap()).join(map(escape, filter(None, parts)))


_FILTERS: dict[str, Callable[..., object]] = {
    "points": lambda fraction: f"{100 * fraction:.1f}",
    "signed": lambda fraction: f"{100 * fraction:+.1f}".replace("-", "−"),
    "percent": lambda fraction: f"{fraction:.0%}",
    "number": lambda count: f"{count:,.0f}",
    "dated": lambda day: format_date(day, "long", locale=current_locale()),
    "clipped": clipped,
}


@cache
def _environment(package: str) -> Environment:
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("tagloom.core.pages")])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= _FILTERS
    environment.globals |= {"tr": _tr, "trn": _trn, "sentences": _sentences}
    environment.globals |= {"linear_scale": linear_scale, "ceil": ceil}
    return environment


def render(package: str, name: str, /, **context: object) -> str:
    """`package` has the templates NAME.html and NAME.css, and perhaps NAME.js."""
    environment = _environment(package)
    loader = cast(ChoiceLoader, environment.loader)

    def inline(suffix: str) -> dict[str, str]:
        """Our own style or script, with the hash by which the page's policy allows it alone."""
        files = [
            each for each in (f"page{suffix}", name + suffix) if each in loader.list_templates()
        ]
        text = "".join(loader.get_source(environment, each)[0] for each in files)
        digest = b64encode(hashlib.sha256(text.encode()).digest()).decode()
        return {"text": Markup(text), "hash": f"sha256-{digest}"}

    return environment.get_template(f"{name}.html").render(
        context,
        style=inline(".css"),
        script=inline(".js"),
        locale=current_locale(),
        generator=f"Tagloom {name}",
    )
