"""Texts that nobody opened, which doccano and brat store just as those with nothing to label."""

from collections.abc import Sequence

from tagloom.formats.reading import Reading

_BY_CHANCE = 0.001


def count_unopened(have_spans: Sequence[bool], reading: Reading) -> int:
    """How many of the last documents lie past the place where the labeller stopped.

    They have no spans, and are too many for chance, given how often the earlier ones have none.
    """
    if reading.options.reviewed or reading.options.text_only:
        return 0
    done = max((number for number, has in enumerate(have_spans, 1) if has), default=0)
    share_without = (done - sum(have_spans) + 1) / (done + 2)
    count = len(have_spans) - done
    if share_without**count >= _BY_CHANCE:
        return 0
    reading.notify("unopened", count=count, option="reviewed", choice=True)
    return count
