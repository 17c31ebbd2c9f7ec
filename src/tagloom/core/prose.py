"""Joins sentences as the reader's language does."""

from tagloom.core.translation import current_locale


def sentence_gap() -> str:
    return "" if current_locale() == "ja" else " "


def sentences(*parts: str) -> str:
    """Empty parts are left out."""
    return sentence_gap().join(filter(None, parts))
