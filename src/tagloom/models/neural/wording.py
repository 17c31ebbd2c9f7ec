"""What neural systems say of themselves."""

from tagloom.core.messages import Wording

WORDS = Wording(
    plain="a neural tagger that reads single sentences",
    cycle="a neural tagger that reads sentences repeated in a cycle",
    randpad="a neural tagger that reads sentences with random padding",
    context="a neural tagger that reads sentences among their real neighbours",
    mention="a neural tagger that reads sentences with their spans swapped for others",
    vote="with a vote over {views} views",
    reuse="whose views copy the sentence's vectors and are not encoded afresh",
    glossary="with the glossary as evidence",
    tuned="with the encoder fine-tuned",
    joint="also trained on the other corpus, in joint labels",
    summed="also trained on the other corpus, summing over joint labels",
    heads="also trained on the other corpus, with a head for each",
    across_seeds="voting across seeds",
)
