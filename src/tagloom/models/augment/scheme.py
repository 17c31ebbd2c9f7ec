"""The tags that a network predicts, and what each means in either corpus's own scheme."""

from collections.abc import Sequence
from typing import Literal

from pydantic import PositiveInt

from tagloom.core.stored import Stored
from tagloom.text.tags import tag_set

Side = Literal["network", "a", "b"]  # whose tags an example's targets are
BARRED = -1


class TagScheme(Stored):
    tags: list[str]
    own_tags: list[str]  # corpus A's, in which the tagger answers
    as_a: list[int]  # for each of `tags`, its place in A's tags, or BARRED from A's text
    as_b: Sequence[int] = ()  # likewise for B, which only training needs
    layers: PositiveInt = 1  # of nested spans; the network scores `tags` for each


def own_scheme(labels: Sequence[str]) -> TagScheme:
    tags = tag_set(labels)
    return TagScheme(tags=tags, own_tags=tags, as_a=list(range(len(tags))))


def two_head_scheme(labels_a: Sequence[str], labels_b: Sequence[str]) -> TagScheme:
    """Each corpus has tags of its own and is barred from the other's, which makes two heads."""
    tags_a, tags_b = tag_set(labels_a), tag_set(labels_b)
    return TagScheme(
        tags=[*tags_a, *(f"{tag}\tB" for tag in tags_b)],
        own_tags=tags_a,
        as_a=[*range(len(tags_a)), *[BARRED] * len(tags_b)],
        as_b=[*[BARRED] * len(tags_a), *range(len(tags_b))],
    )


def joint_scheme(
    pairs: dict[str, tuple[str | None, str | None]],
    labels_a: Sequence[str],
    labels_b: Sequence[str],
) -> TagScheme:
    """`pairs` gives each joint label's label in A and in B, or None for no span."""

    def restored(side: int, labels: Sequence[str]) -> list[int]:
        places = [0]
        for pair in pairs.values():
            label = pair[side]
            begin = 0 if label is None else 2 * labels.index(label) + 1
            places += [begin, begin and begin + 1]
        return places

    return TagScheme(
        tags=tag_set(pairs),
        own_tags=tag_set(labels_a),
        as_a=restored(0, labels_a),
        as_b=restored(1, labels_b),
    )
