"""What Tagloom says, in the reader's language. The English is the key to a gettext catalogue."""

import gettext
import io
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

ENGLISH = "en"
LOCALES = (ENGLISH, "ja")
LOCALE_VARIABLE = "TAGLOOM_LOCALE"
CATALOGUES = Path(__file__).with_name("locales")

_VARIABLES = (LOCALE_VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order
_chosen: ContextVar[str | None] = ContextVar("locale", default=None)


def current_locale() -> str:
    if chosen := _chosen.get():
        return chosen
    # Windows sets none of the variables, and names its locale as "Japanese_Japan".
    named = next(filter(None, map(os.environ.get, _VARIABLES)), None) or locale.getlocale()[0]
    return code if (code := (named or "")[:2].lower()) in LOCALES else ENGLISH


@contextmanager
def in_locale(name: str) -> Iterator[None]:
    """Words the block in one language."""
    token = _chosen.set(name)
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def catalogue(name: str) -> gettext.NullTranslations:
    """Compiled at first use, so that no binary copy can go stale."""
    if name == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (CATALOGUES / f"{name}.po").open("rb") as source:
        write_mo(compiled, read_po(source), use_fuzzy=False)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def tr(template: str, /, **values: object) -> str:
    """With no `values` it is not formatted, so a caller may fill it in later."""
    translated = catalogue(current_locale()).gettext(template) if template else ""
    return translated.format_map(values) if values else translated


def trn(one: str, several: str, count: int, /, **values: object) -> str:
    """The templates may use `{count}`."""
    return catalogue(current_locale()).ngettext(one, several, count).format(count=count, **values)


def marked(template: str) -> str:
    """Puts a constant in the catalogue. `tr` translates it where it is used."""
    return template


def counted(count: int, noun: Literal["document", "span", "label"]) -> str:
    return {
        "document": trn("{count:,} document", "{count:,} documents", count),
        "span": trn("{count:,} span", "{count:,} spans", count),
        "label": trn("{count:,} label", "{count:,} labels", count),
    }[noun]
