"""Context views (after Luoma and Pyysalo, 2020): a sentence among its real neighbours.

The encoder reads a window of whole sentences once, and every sentence in it is a view.
"""

from collections.abc import Sequence
from itertools import chain, repeat

from tagloom.core.batching import runs_of
from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.view import Excerpt, View, merge_equal


def context_views(sentences: Sequence[tuple[str, ...]], plan: ViewPlan) -> list[list[View]]:
    """The views of each sentence of one document."""
    reach = min(plan.window, sum(map(len, sentences)))
    views: list[list[View]] = [[] for _ in sentences]
    for number in range(plan.n_aug):
        rooms = chain([reach - number * reach // plan.n_aug], repeat(plan.window))
        for window in runs_of([*map(len, sentences)], rooms.__next__):
            passage = tuple(word for at in window for word in sentences[at])
            start = 0
            for at in window:
                size = len(sentences[at])
                views[at].append(View((Excerpt(passage, start, start + size),), tuple(range(size))))
                start += size
    return [merge_equal(each) for each in views]
