"""What an ensemble says of itself."""

from tagloom.core.messages import Wording

WORDS = Wording(
    ensemble="a weighted mean of several taggers' opinions",
    member="{title} {weight:.0%}",
)
