"""A user's cues, as a saved model holds them."""

from tagloom.core.stored import Stored

SPAN = "..."  # where the span stands in a cue


class OwnCues(Stored):
    enabled: bool = True
    denied: tuple[str, ...] = ()
    in_doubt: tuple[str, ...] = ()
    neither: tuple[str, ...] = ()
