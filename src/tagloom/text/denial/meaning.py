"""Which attributes say that a span is denied or in doubt, in any corpus's words for that."""

import re
from functools import lru_cache

from tagloom.text.details import is_set, spelled
from tagloom.text.document import Span

DENIED, IN_DOUBT = "denied", "in_doubt"
_WORDS = {
    DENIED: "denied|negated|negation|neg|absent|否定|陰性",
    IN_DOUBT: r"in.?doubt|doubt|uncertain(ty)?|speculat(ion|ed)|possible|suspected|疑い|推定",
}
_OWN_NAMES = {DENIED: "|(polarity|certainty|factuality)=negative", IN_DOUBT: ""}
_SPELLINGS = {
    meaning: re.compile(f"(?i)(is_?)?({words})(=(yes|true|1))?|.+=({words}){_OWN_NAMES[meaning]}")
    for meaning, words in _WORDS.items()
}


@lru_cache(maxsize=4096)
def meaning_of(attribute: str) -> str | None:
    """Of an attribute as it is `spelled`, such as `Negation` or `assertion=absent`."""
    return next((key for key, each in _SPELLINGS.items() if each.fullmatch(attribute)), None)


def is_denied(span: Span) -> bool:
    attributes = (spelled(*each) for each in span.attributes.items() if is_set(each[1]))
    return DENIED in map(meaning_of, attributes)
