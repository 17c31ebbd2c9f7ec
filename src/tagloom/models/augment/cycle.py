"""cycle (Yamasaki): the sentence repeated round a separator, from shifted starts."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from tagloom.encoders.passage import SEPARATOR
from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.view import NO_ORIGIN, Excerpt, View, merge_equal, whole


def cycle_views(words: tuple[str, ...], plan: ViewPlan) -> list[View]:
    size = len(words)
    positions = plan.f.positions(size)
    views = []
    for number in range(plan.n_aug):
        shift = number * positions // plan.n_aug
        if positions > size:
            turns = ((position - shift) % (size + 1) for position in range(positions))
            origins = [[NO_ORIGIN if word == size else word for word in turns]]
        else:
            origins = list(_windows(size, positions, shift))
        views += [_view(words, origin, plan) for origin in origins]
    return merge_equal(views)


def _windows(size: int, positions: int, shift: int) -> Iterator[list[int]]:
    """A sentence too long for a constant f is covered by windows, cut at shifted places."""
    for start, stop in pairwise(sorted({0, *range(shift, size, positions), size})):
        yield list(range(start, stop))


def _view(words: tuple[str, ...], origin: list[int], plan: ViewPlan) -> View:
    if plan.vectors == "encode":
        return whole(tuple(SEPARATOR if at == NO_ORIGIN else words[at] for at in origin), origin)
    runs = (list(run) for _, run in groupby(origin, key=NO_ORIGIN.__eq__))
    excerpts = (
        Excerpt((), 0, 1) if run[0] == NO_ORIGIN else Excerpt(words, run[0], run[-1] + 1)
        for run in runs
    )
    return View(tuple(excerpts), tuple(origin))
