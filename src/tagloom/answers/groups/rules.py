"""Applies the user's groups: rows of a term, its label and the form that it counts as."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tagloom.answers.groups.forms import Forms, tidy

DROPPED = "-"  # as a preferred form: the phrase is left out of every count
_DASHES = re.compile("^[-‐‑–—―−ーｰ－]+$")  # which Excel or a Japanese keyboard makes of it


class Entry(NamedTuple):
    term: str
    label: str
    preferred: str  # blank where the term is to stay by itself


class Rule(NamedTuple):
    label: str
    spelling: str  # in lower case. A rule for a wording's own spelling wins over one for its key.
    key: str
    group_key: str
    name: str


def rules_of(entries: Iterable[Entry], forms: Forms) -> Iterator[Rule]:
    """A later entry wins. A preferred form that is itself a term leads on to that term's."""
    given = [
        each._replace(preferred=_DASHES.sub(DROPPED, tidy(each.preferred))) for each in entries
    ]
    leads_to = {(each.label, forms.key(each.term)): each.preferred for each in given}
    for term, label, preferred in given:
        preferred = _final_form(preferred, label, leads_to, forms)
        for key in dict.fromkeys(forms.key(term, each) for each in (False, True)):
            # "… pump", which names a broad group, is not "pump".
            group_key = forms.key(preferred) + "…" * ("…" in preferred) if preferred else key
            yield Rule(label, tidy(term).lower(), key, group_key, preferred)


def _final_form(form: str, label: str, leads_to: dict[tuple[str, str], str], forms: Forms) -> str:
    """So a group is renamed by changing the one row whose term is its name."""
    seen: list[str] = []
    while form not in seen:
        seen.append(form)
        following = leads_to.get((label, forms.key(form)))
        if form in ("", DROPPED) or "…" in form or not following or following == DROPPED:
            return form
        form = following
    return min(seen[seen.index(form) :])  # Rows that lead in a circle are one group.
