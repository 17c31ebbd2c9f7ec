"""Suggests which of a label's phrases mean the same. Each step joins groups that the last left."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tagloom.answers.groups.forms import Forms, plainly
from tagloom.answers.groups.meaning import SentenceEncoder
from tagloom.answers.groups.spelling import corrections
from tagloom.answers.groups.telling import (
    PREPOSITIONS,
    Telling,
    may_be_opposites,
    must_agree,
    telling_words,
)
from tagloom.core.translation import marked

SAME_WORDS, SPELLING = marked("suggested: the same words"), marked("suggested: spelling")
MEANING, BROAD = marked("suggested: close in meaning"), marked("suggested: the same main words")

LEAST_LIKENESS = 0.85  # of two phrases
LEAST_WORD_LIKENESS = 0.78  # of the words in which they differ
_MOST_LEADERS, _CANDIDATES, _ROWS_AT_ONCE = 3_000, 5, 1_000
_KANJI, _JAPANESE = re.compile("[一-鿿]"), re.compile("[ぁ-鿿]")
# A broad group needs this share of its label's mentions, and takes in only rarer phrases.
_BROAD_SHARE, _LEAST_IN_A_BROAD_GROUP = 0.002, 2
_MOST_MAIN_WORDS = 4


@dataclass(eq=False)
class Group:
    """At first, one phrase."""

    name: str
    mentions: int
    is_settled: bool  # by the user. Others may join it, but it joins none.
    wording: str = ""  # its commonest, if the user has given it another name
    telling: Telling = field(init=False)
    joined: list[tuple["Group", str]] = field(default_factory=list)  # each with the reason

    def take(self, other: "Group", why: str) -> None:
        self.mentions += other.mentions
        self.joined += [(other, why), *((each, why) for each, _ in other.joined)]


def suggested(
    phrases: Sequence[Group], forms: Forms, encoder: SentenceEncoder | None, *, is_broad: bool
) -> list[Group]:
    """`phrases` has the commonest first, and so has the result."""
    for each in phrases:
        each.telling = telling_words(each.wording or each.name, forms)
    groups = _by_words(list(phrases), forms, SAME_WORDS)
    words = ((word, each.mentions) for each in groups for word in each.telling.words)
    meant = corrections(words, forms.language)
    corrected = {each for each in groups if not meant.keys().isdisjoint(each.telling.stems)}
    for each in corrected:
        own = (replace(word, stem=meant.get(word.stem, word.stem)) for word in each.telling.words)
        each.telling = replace(each.telling, words=tuple(own))
    # The first of a group names it, so the wordings that needed no correction go first.
    groups = _by_words(sorted(groups, key=lambda each: each in corrected), forms, SPELLING)
    if encoder:
        groups = _by_meaning(groups, encoder)
    return _by_main_words(groups, forms.language) if is_broad else groups


def _commonest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda each: -each.mentions)


def _by_key(groups: list[Group], key_of: Callable[[Group], Hashable], why: str) -> list[Group]:
    leaders: dict[Hashable, Group] = {}
    for each in sorted(groups, key=lambda each: not each.is_settled):
        leaders.setdefault(key_of(each), each)
    left = []
    for each in groups:
        if each.is_settled or (leader := leaders[key_of(each)]) is each:
            left.append(each)
        else:
            leader.take(each, why)
    return _commonest_first(left)


def _by_words(groups: list[Group], forms: Forms, why: str) -> list[Group]:
    """A clause joins the same words in another order, but "oil pump" is not "pump oil"."""
    groups = _by_key(groups, lambda each: forms.joined(list(each.telling.stems)), why)

    def unordered(group: Group) -> tuple[str, ...] | None:
        stems, marks = group.telling.stems, must_agree(group.telling.words)
        return tuple(sorted(stems)) if PREPOSITIONS.isdisjoint(stems) and not marks[1:] else None

    plain = {unordered(each): each for each in reversed(groups) if not each.telling.is_clause}

    def key_of(group: Group) -> Hashable:
        key = unordered(group)
        return key if key and (group.telling.is_clause or plain[key] is group) else group

    return _by_key(groups, key_of, why)


def _differing(first: Telling, second: Telling) -> tuple[str, str] | None:
    """The one word in which two phrases differ, if that could leave their meaning the same."""
    if len(first.words) != len(second.words) or must_agree(first.words) != must_agree(second.words):
        return None
    pairs = [(a, b) for a, b in zip(first.words, second.words, strict=True) if a.stem != b.stem]
    if len(pairs) != 1 or may_be_opposites(*(word.stem for word in pairs[0])):
        return None
    own, other = (word.written for word in pairs[0])
    if not _JAPANESE.search(own + other):
        return own, other
    # To a multilingual encoder, all Japanese names of parts are alike. So it judges only a clause's
    # last word, and only if the two share a kanji, as 進展 and 進行 do.
    is_predicate = pairs[0][0] is first.words[-1] and first.words[1:] and not pairs[0][0].is_bound
    return (own, other) if is_predicate and set(_KANJI.findall(own)) & set(other) else None


def _by_meaning(groups: list[Group], encoder: SentenceEncoder) -> list[Group]:
    """An encoder finds "bolt broke" much like "nut broke", so the odd words must agree too."""
    vectors, pairs = encoder.vectors([each.wording or each.name for each in groups]), []
    for start in range(0, len(groups), _ROWS_AT_ONCE):
        likeness = vectors[start : start + _ROWS_AT_ONCE] @ vectors[:_MOST_LEADERS].T
        for at, row in enumerate(likeness, start):
            alike = np.flatnonzero(row[:at] >= LEAST_LIKENESS)
            for leader in alike[np.argsort(-row[alike], kind="stable")][:_CANDIDATES]:
                if words := _differing(groups[at].telling, groups[leader].telling):
                    pairs.append((groups[at], groups[leader], *words))
    texts = sorted({text for pair in pairs for text in pair[2:]})
    vector_of, gone = dict(zip(texts, encoder.vectors(texts), strict=True)), set[Group]()
    for group, leader, own, other in pairs:
        is_free = not (group.is_settled or group in gone or leader in gone)
        if is_free and vector_of[own] @ vector_of[other] >= LEAST_WORD_LIKENESS:
            leader.take(group, MEANING)
            gone.add(group)
    return _commonest_first([each for each in groups if each not in gone])


def _main_words(group: Group, language: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Runs of words that hold the phrase's head word: the key and the name of a group for each.

    A run never parts a word from its negation, or from what tells it from its opposite.
    """
    words, text = group.telling.words, plainly(group.name)
    if language == "ja":
        for at in range(max(0, len(words) - _MOST_MAIN_WORDS), len(words)):
            if not words[at].is_bound and (start := text.rfind(words[at].written)) >= 0:
                yield ("…", *group.telling.stems[at:]), f"…{text[start:]}"
        return
    words = words[: next((n for n, w in enumerate(words) if n and w.stem in PREPOSITIONS), None)]
    opens_with_verb = words[0].is_verb and group.telling.is_clause
    for count in range(1, min(len(words), _MOST_MAIN_WORDS) + 1):
        run = words[:count] if opens_with_verb else words[-count:]
        if must_agree(run) == must_agree(words) and not all(word.is_name for word in run):
            name, stems = " ".join(word.written for word in run), [word.stem for word in run]
            yield ((*stems, "…"), f"{name} …") if opens_with_verb else (("…", *stems), f"… {name}")


def _by_main_words(groups: list[Group], language: str) -> list[Group]:
    """Gathers rare phrases under the longest run of their main words that is common."""
    least = max(_LEAST_IN_A_BROAD_GROUP, _BROAD_SHARE * sum(each.mentions for each in groups))
    rare = (each for each in groups if each.mentions < least and not each.is_settled)
    runs, broad = {each: dict(_main_words(each, language)) for each in rare}, []
    for length in range(_MOST_MAIN_WORDS + 1, 1, -1):
        having = defaultdict(list)
        for group, own in runs.items():
            for key in (key for key in own if len(key) == length):
                having[key].append(group)
        for key, members in having.items():
            if members[1:] and sum(each.mentions for each in members) >= least:
                broad.append(Group(runs[members[0]][key], 0, is_settled=False))
                for each in members:
                    broad[-1].take(each, BROAD)
                    del runs[each]
    gone = {each for group in broad for each, _ in group.joined}
    return _commonest_first([*(each for each in groups if each not in gone), *broad])
