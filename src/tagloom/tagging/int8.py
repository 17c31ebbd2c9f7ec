"""Whether a system may tag with its encoder in 8-bit integers."""

from tagloom.corpus.resampling import Resampling
from tagloom.encoders.device import INTEGER_LEVELS, faster_integers
from tagloom.models.fast.teaching import first_words
from tagloom.models.kinds import KINDS
from tagloom.models.predictions import load_spans, twins_of
from tagloom.models.protocol import Loading, predictions_of
from tagloom.models.systems import System
from tagloom.text.match_rule import Match
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans

MOST_LOSS = 0.005
CHECKED_WORDS = 10_000


def harmless_integers(system: System, run: str, plan: Resampling, match: Match) -> list[str]:
    """The kind that is faster here, and any finer, if the first round's tagger keeps its F."""
    if (kind := faster_integers()) is None:
        return []
    kinds = [each for each, levels in INTEGER_LEVELS.items() if levels >= INTEGER_LEVELS[kind]]
    first = plan.rounds[0]
    gold = first_words(iter(first.predicts), CHECKED_WORDS)
    said = {each.id: each for each in load_spans(system.predictions(run), plan.held_out_name)}
    tagger = KINDS[system.kind].load(system.tested_tagger(run, plan), Loading(integers=kinds))
    found = predictions_of(tagger, gold, twins_of(first.learns))
    exact, rough = [said[d.id] for d in gold], with_word_spans(gold, (e.spans for e in found))
    before, after = (score_documents(gold, each, match).f1 for each in (exact, rough))
    return kinds if after >= before - MOST_LOSS else []
