"""Makes a variant's views, and the label-free list of passages that the encoder must read."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.augment.build import build_examples
from tagloom.augment.settings import ViewSettings
from tagloom.corpus.store import load_documents, load_splits
from tagloom.encoding.passage import save_passages
from tagloom.errors import TagloomError
from tagloom.files import read_json

JOINT = Path("out/sharing/correction")


def main(variant: str) -> None:
    views = settings(ViewSettings, f"variants/{variant}/views")
    info = read_json(Path("out/corpus/a/info.json"))
    joint = None
    if views.other != "none":
        status = read_json(JOINT / "status.json")
        if not status["active"]:
            raise TagloomError(
                f"{variant} trains on the second corpus, but sharing is off: {status['reason']}. "
                "Take it out of `run`."
            )
        joint = load_documents(JOINT / "a.jsonl"), load_documents(JOINT / "b.jsonl")
    examples = build_examples(load_splits(Path("out/corpus/a")), info["labels"], views, joint)
    examples.save(Path("out/views", variant))
    save_passages(Path(f"out/passages/{variant}.json"), examples.passages(), info["language"])


if __name__ == "__main__":
    run(main)
