"""Tags every dev and test view with each seed's network."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.augment.ballots import save_ballots
from tagloom.augment.examples import load_examples
from tagloom.encoding.store import VectorStore
from tagloom.neural.decode import predict_views
from tagloom.neural.network import load_network
from tagloom.progress import progress_bar
from tagloom.workspace.plan import Plan


def main(variant: str) -> None:
    store = VectorStore(Path("out/vectors", variant))
    for seed in settings(Plan, "seeds").seeds:
        network = load_network(Path(f"out/trained/{variant}/{seed}"))
        for split in ("dev", "test"):
            views = [example.view for example in load_examples(Path("out/views", variant), split)]
            with progress_bar(f"tagging {split}", len(views), "views") as bar:
                ballots = predict_views(network, views, store.read, bar.update)
            save_ballots(Path(f"out/ballots/{variant}/{seed}/{split}.safetensors"), ballots)


if __name__ == "__main__":
    run(main)
