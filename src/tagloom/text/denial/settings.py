"""The cues that a user adds to Tagloom's own."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from tagloom.core.settings import Settings
from tagloom.core.translation import tr
from tagloom.text.denial.own import SPAN


def _with_one_gap(cue: str) -> str:
    cue = re.sub(r"[…‥]+|[～〜~]|[.・･．。]{3,}", SPAN, cue).strip()
    if cue.count(SPAN) != 1 or not cue.replace(SPAN, "").strip():
        raise ValueError(
            tr(
                "a cue has words, and ... once where the span stands, as in 'clear of ...' or "
                "'... ruled out'"
            )
        )
    return cue


_Cues = Annotated[
    tuple[Annotated[str, Field(max_length=100), AfterValidator(_with_one_gap)], ...],
    Field(max_length=1_000),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given or ()),
]


class CueSettings(Settings):
    """A user's cues come before Tagloom's own, and `neither` before the others."""

    enabled: bool = True
    """With `false`, no span is marked as denied or in doubt by cues."""
    denied: _Cues = ()
    """Cues such as `clear of ...`."""
    in_doubt: _Cues = ()
    """Cues such as `... to be confirmed`."""
    neither: _Cues = ()
    """Cues that give no mark, such as `no ... test`. They win over the others."""
