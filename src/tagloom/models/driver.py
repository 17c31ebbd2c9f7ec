"""Takes any learner through a corpus's rounds and its final fit, and writes it as a system."""

from tagloom.corpus.resampling import Resampling, sentence_numbers
from tagloom.models.details.evidence import Evidence
from tagloom.models.predictions import SentencePrediction, save_predictions, twins_of
from tagloom.models.protocol import Learner, ReadsDetails, predictions_of
from tagloom.models.systems import ONLY_RUN, System
from tagloom.text.tags import tag_set


def run_rounds(system: System, learner: Learner, plan: Resampling, run: str = ONLY_RUN) -> None:
    """Two taggers are kept: the final one, and the first round's, which may teach a student."""
    plan = system.own_rounds(plan)
    kept = {plan.rounds[0]: system.first_round_tagger(run), plan.final: system.tagger(run)}
    folder, held_out = system.predictions(run), dict[int, SentencePrediction]()
    taggers, evidence = iter(learner.fit(plan.fits)), Evidence(system.evidence(run))
    for fit in plan.fits:
        tagger = next(taggers)
        tags, twins = tag_set(tagger.labels), twins_of(fit.learns)
        has_head = isinstance(tagger, ReadsDetails) and tagger.save_head(evidence.head(fit.name))
        if fit.predicts:
            found = list(predictions_of(tagger, fit.predicts, twins))
            held_out.update(zip(sentence_numbers(plan.held_out, fit.predicts), found, strict=True))
            if has_head:
                evidence.keep(fit.predicts, found, f"{plan.held_out_name}-{fit.name}")
        if fit is plan.final and plan.test:
            found = list(predictions_of(tagger, plan.test, twins))
            save_predictions(folder, "test", plan.test, tags, found)
            if has_head:
                evidence.keep(plan.test, found, f"test-{fit.name}")
        if fit in kept and system.may_be_saved:
            tagger.save(kept[fit])
        del tagger  # or it would stay in memory while the next one trains
    if plan.held_out:
        in_order = (held_out[number] for number in range(len(held_out)))
        save_predictions(folder, plan.held_out_name, plan.held_out, tags, in_order)
    system.save()
