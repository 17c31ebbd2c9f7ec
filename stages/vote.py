"""Joins the predictions for each sentence's views, and so completes the variant's system."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.augment.ballots import load_ballots
from tagloom.models.neural.system import describe_variant, load_variant, save_variant, save_votes
from tagloom.project.plan import Plan


def main(project: Layout, variant: str) -> None:
    parts, seeds = (
        project.part("vote", variant).parent,
        sorted(Plan.load(project.part("seeds")).seeds),
    )
    settings, corpus = load_variant(parts), Prepared(project.corpus)
    system = describe_variant(project.variants / variant, variant, settings, seeds)
    for split in ("dev", "test"):
        ballots = {seed: load_ballots(project.ballots(variant, seed, split)) for seed in seeds}
        documents, views = corpus.split(split), project.views / variant
        save_votes(system.folder, split, documents, views, ballots, settings.vote)
    save_variant(system, {seed: project.network(variant, seed) for seed in seeds}, parts)
