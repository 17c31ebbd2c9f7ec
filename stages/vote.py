"""Joins the predictions for each sentence's views, and so completes the variant's system."""

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.augment.ballots import load_ballots
from tagloom.models.augment.examples import load_examples, views_by_sentence
from tagloom.models.augment.vote import vote
from tagloom.models.driver import run_rounds
from tagloom.models.finetuned.system import join_seeds
from tagloom.models.neural.blueprint import FINAL, FIRST_ROUND
from tagloom.models.neural.settings import Variant
from tagloom.models.neural.system import Voters, variant_system
from tagloom.models.protocol import AlreadyFitted
from tagloom.models.recorded import Recorded
from tagloom.project.plan import Plan
from tagloom.text.tags import tag_set


def main(project: Layout, variant: str) -> None:
    settings = Variant(**{e: read_json(project.part(e, variant)) for e in Variant.model_fields})
    corpus, seeds = Prepared(project.corpus), Plan.load(project.part("seeds")).seeds
    plan, trained = corpus.resampling, {seed: project.trained(variant, seed) for seed in seeds}
    if settings.fine_tune:
        join_seeds([*trained.values()], project.variants / variant)
        return
    system = variant_system(project.variants / variant, variant, settings, trained)
    for run in system.runs:
        voting, votes = system.settings[run]["seeds"], Recorded(corpus.labels)
        for part, documents in (("held-out", plan.held_out), ("test", plan.test)):
            if documents:
                views = views_by_sentence(load_examples(project.views / variant, part))
                ballots = [load_ballots(project.ballots(variant, seed, part)) for seed in voting]
                votes.add(documents, vote(views, ballots, tag_set(corpus.labels), settings.vote))
        # Of the rounds' networks, the driver saves only the first's.
        kept = {fit.name: FINAL if fit is plan.final else FIRST_ROUND for fit in plan.fits}
        voters = {
            fit: Voters([trained[seed] / network for seed in voting], settings, votes)
            for fit, network in kept.items()
        }
        run_rounds(system, AlreadyFitted(voters), plan, run)
