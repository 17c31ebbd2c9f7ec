"""Joins the predictions for a sentence's views into one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tagloom.models.augment.plan import VotePlan
from tagloom.models.augment.settings import VoteSettings
from tagloom.models.augment.view import NO_ORIGIN, View
from tagloom.models.lattice import (
    begins_span,
    best_paths,
    continues_span,
    label_numbers,
    legal_starts,
    legal_transitions,
)
from tagloom.models.predictions import SentencePrediction, stacked, with_raw_scores
from tagloom.text.tags import tags_to_spans

_TINY = 1e-30


@dataclass(frozen=True, slots=True)
class Ballot:
    """One network's prediction for one view."""

    tags: NDArray[np.int16]  # (positions,), numbered as in `tag_set`
    marginals: NDArray[np.float32]  # (positions, tags)
    inner: tuple["Ballot", ...] = ()  # for each deeper layer of spans

    @property
    def layers(self) -> tuple["Ballot", ...]:
        return (self, *self.inner)


def ballots_of(
    layers: Sequence[tuple[NDArray[np.int16], NDArray[np.float32]]], cuts: NDArray[np.int64]
) -> list[Ballot]:
    """From each layer's tags and marginals, with the views end to end."""
    flat = (map(Ballot, np.split(tags, cuts), np.split(table, cuts)) for tags, table in layers)
    return [replace(outer, inner=tuple(inner)) for outer, *inner in zip(*flat, strict=True)]


def vote(
    views: Sequence[Sequence[View]],
    runs: Sequence[Sequence[Ballot]],
    tags: Sequence[str],
    settings: VoteSettings | VotePlan,
) -> list[SentencePrediction]:
    """`views` holds each sentence's views, and each run a ballot for all of them, in order."""
    depths = range(len(runs[0][0].layers) if views else 1)
    layers = ([[each.layers[depth] for each in run] for run in runs] for depth in depths)
    return list(stacked([_vote_on_layer(views, each, tags, settings) for each in layers], tags))


def _vote_on_layer(
    views: Sequence[Sequence[View]],
    runs: Sequence[Sequence[Ballot]],
    tags: Sequence[str],
    settings: VoteSettings | VotePlan,
) -> list[SentencePrediction]:
    transitions, starts = legal_transitions(tags), legal_starts(tags)
    predictions = []
    first = 0
    for own in views:
        ballots = [ballot for run in runs for ballot in run[first : first + len(own)]]
        first += len(own)
        tally = _Tally([*own] * len(runs), ballots, len(tags))
        if settings.rule == "soft":
            scores = np.log(tally.marginals.astype(np.float64) + _TINY)
            path = best_paths(scores, [len(scores)], transitions, starts)
        else:
            path = tally.majority_path()
        spans = tags_to_spans([tags[tag] for tag in path])
        scored = with_raw_scores(spans, tally.marginals, tags)
        predictions.append(SentencePrediction(scored, tally.marginals, tally.dissent(path)))
    return predictions


class _Tally:
    """Every position whose origin is a word of the sentence casts a vote for that word."""

    def __init__(self, views: Sequence[View], ballots: Sequence[Ballot], tag_count: int) -> None:
        origin = np.concatenate([view.origin for view in views])
        weights = np.repeat([view.count for view in views], [len(view) for view in views])
        tags = np.concatenate([ballot.tags for ballot in ballots])
        types = label_numbers(tags)
        length = origin.max() + 1

        # A vote on a boundary counts only where the view gave both words this type, or
        # began inside the span. Otherwise a span that began late would cut a longer one.
        inside = continues_span(tags)
        cuts = begins_span(tags) & (types == np.roll(types, 1))
        cuts[np.cumsum([0, *(len(view) for view in views[:-1])])] = False

        cast = origin != NO_ORIGIN
        origin, weights, types = origin[cast], weights[cast], types[cast]
        self.votes = np.zeros((length, tag_count // 2 + 1), np.int64)  # (words, types)
        np.add.at(self.votes, (origin, types), weights)
        self.cuts_less_joins = np.zeros_like(self.votes)
        np.add.at(self.cuts_less_joins, (origin, types), weights * (1 * cuts - inside)[cast])
        summed = np.zeros((length, tag_count))  # (words, tags)
        marginals = np.concatenate([ballot.marginals for ballot in ballots])[cast]
        np.add.at(summed, origin, marginals * weights[:, None])
        self.marginals = (summed / self.votes.sum(axis=1, keepdims=True)).astype(np.float32)

    def majority_path(self) -> NDArray[np.int64]:
        """The type first and the boundary second, which always gives a legal sequence."""
        types = np.array(self._winning_types())
        joined = (types == np.roll(types, 1)) & (
            self.cuts_less_joins[range(len(types)), types] <= 0
        )
        joined[0] = False
        return np.where(types == 0, 0, 2 * types - 1 + joined)

    def dissent(self, path: NDArray[np.int64]) -> NDArray[np.float32]:
        agreeing = self.votes[range(len(path)), label_numbers(path)]
        shares: NDArray[np.float32] = (1 - agreeing / self.votes.sum(axis=1)).astype(np.float32)
        return shares

    def _winning_types(self) -> list[int]:
        """A tie goes to a type that continues a neighbour's span, or else to the likeliest."""
        leading = self.votes == self.votes.max(axis=1, keepdims=True)
        winners = self.votes.argmax(axis=1).tolist()
        tied = np.flatnonzero(leading.sum(axis=1) > 1).tolist()
        open_words = set(tied)

        def join(word: int, neighbour: int) -> None:
            if word in open_words and neighbour not in open_words and 0 <= neighbour < len(winners):
                kind = winners[neighbour]
                if kind and leading[word, kind]:
                    winners[word] = kind
                    open_words.remove(word)

        for word in tied:
            join(word, word - 1)
        for word in reversed(tied):
            join(word, word + 1)
        for word in tied:
            join(word, word - 1)
            if word in open_words:
                mass = np.bincount(
                    label_numbers(np.arange(self.marginals.shape[1])), self.marginals[word]
                )
                winners[word] = int(np.where(leading[word], mass, -1).argmax())
                open_words.remove(word)
        return [int(winner) for winner in winners]
