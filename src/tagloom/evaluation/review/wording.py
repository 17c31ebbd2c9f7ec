"""The evidence for a finding, in words."""

from tagloom.core.messages import Wording

KINDS = Wording({k: k for k in ("missing span", "spurious span", "wrong label", "wrong boundary")})

WORDS = Wording(
    no_model_prefers="No held-out model prefers the suggestion by itself.",
    the_model_prefers="The held-out model prefers the suggestion.",
    one_model_prefers="1 of {total} held-out models prefers the suggestion.",
    models_prefer="{agreeing} of {total} held-out models prefer the suggestion.",
    views_disagree="Views disagree here: up to {share:.0%} were outvoted.",
    other_corpus_prefers="The other corpus's model prefers the suggestion.",
    labelled_once="The same phrase is labelled {label} in 1 other place.",
    labelled_often="The same phrase is labelled {label} in {count:,} other places.",
    unlabelled_once="The same phrase has no label in 1 other place.",
    unlabelled_often="The same phrase has no label in {count:,} other places.",
    as_written="{text}",  # a list that release 0.1 wrote has words and no codes
)
