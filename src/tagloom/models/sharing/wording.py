"""Why sharing is off, in words."""

from tagloom.core.messages import Wording

WORDS = Wording(
    disabled="`sharing.enabled` is false",
    no_second_corpus="there is no second corpus (`other.files`)",
    languages_differ="the corpora are in different languages ({a} and {b}). "
    "If that is wrong, set `corpus.language` and `other.language`",
    all_held_out="all of corpus {corpus}'s training text is in corpus {other}'s dev or test split",
    some_held_out="{count} of corpus {corpus}'s training sentences are in corpus {other}'s dev or "
    "test split. Sharing does not train on them; reports/sharing/leakage.csv will list them.",
)
