"""randpad (Yamasaki): the sentence between random words that are never in a span."""

import random
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.encoders.passage import content_key
from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.view import NO_ORIGIN, Excerpt, View, merge_equal, seeded_by, whole
from tagloom.text.document import Document, sentences_of
from tagloom.text.words import word_spans_of


def find_pads(train: Sequence[Document], plan: ViewPlan) -> list[Excerpt]:
    """The paper's W0. To reuse vectors, each word comes with one sentence that holds it."""
    if plan.method != "randpad" or plan.pads != "words":
        return []
    sentences = [sentence.words for sentence in sentences_of(train)]
    tagged = {
        word
        for words, spans in zip(sentences, word_spans_of(train), strict=True)
        for span in spans
        for word in words[span.start : span.end]
    }
    pads: dict[str, Excerpt] = {}
    for words in sorted(sentences, key=content_key):
        for at, word in enumerate(words):
            if word not in tagged and word not in pads:
                reused = plan.vectors == "reuse"
                pads[word] = Excerpt(words, at, at + 1) if reused else Excerpt((word,), 0, 1)
    if not pads:
        raise TagloomError(
            tr("randpad has no word to pad with: each occurs in a span. Set `views.pads: vectors`.")
        )
    return list(pads.values())


class PadRing:
    """Draws pads by consistent hashing, so that a few new words change few draws.

    Drawing by index would change every view, and so rerun the encoder on all of them.
    """

    def __init__(self, pads: Iterable[Excerpt]) -> None:
        self._pads = {content_key(pad.passage[pad.start]): pad for pad in pads}
        self._keys = sorted(self._pads)

    def draw(self, chance: random.Random) -> Excerpt:
        at = bisect_left(self._keys, content_key(chance.random()))
        return self._pads[self._keys[at % len(self._keys)]]


def randpad_views(words: tuple[str, ...], plan: ViewPlan, ring: PadRing) -> list[View]:
    chance = seeded_by(words, plan.seed)
    width = plan.n_pad
    origin = (*[NO_ORIGIN] * width, *range(len(words)), *[NO_ORIGIN] * width)
    views = []
    for _ in range(plan.n_aug):
        if plan.pads == "vectors":
            pads = [Excerpt((chance.getrandbits(48),), 0, 1) for _ in range(2 * width)]
        else:
            pads = [ring.draw(chance) for _ in range(2 * width)]
        excerpts = (*pads[:width], Excerpt(words, 0, len(words)), *pads[width:])
        if plan.vectors == "reuse":
            views.append(View(excerpts, origin))
        else:
            views.append(whole(tuple(word for each in excerpts for word in each.passage), origin))
    return merge_equal(views)
