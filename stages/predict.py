"""Tags every dev and test view with each seed's network, or takes what its folds said."""

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.models.augment.ballots import HELD_OUT_FILE, load_ballots, save_ballots
from tagloom.models.augment.examples import FOLDS_FILE, load_examples
from tagloom.project.plan import Plan


def main(project: Layout, variant: str) -> None:
    folded = read_json(project.views / variant / FOLDS_FILE).keys() - {"train"}
    for seed in Plan.load(project.part("seeds")).seeds:
        for split in folded:
            ballots = load_ballots(project.network(variant, seed) / HELD_OUT_FILE)
            save_ballots(project.ballots(variant, seed, split), ballots)
        if unseen := sorted({"dev", "test"} - folded):
            tag(project, variant, seed, unseen)


def tag(project: Layout, variant: str, seed: int, splits: list[str]) -> None:
    # Imported late: a run with folds and no test file need not wait for torch.
    from tagloom.encoders.store import VectorStore
    from tagloom.models.neural.decode import predict_views
    from tagloom.models.neural.network import load_network

    store = VectorStore(project.vectors / variant)
    network = load_network(project.network(variant, seed))
    for split in splits:
        views = [example.view for example in load_examples(project.views / variant, split)]
        with progress_bar(tr("tagging {split}", split=split), len(views), tr("views")) as bar:
            ballots = predict_views(network, views, store.read, bar.update)
        save_ballots(project.ballots(variant, seed, split), ballots)
