"""Makes a variant's views, and the label-free list of passages that the encoder must read."""

from tagloom.augment.build import build_examples
from tagloom.augment.settings import ViewSettings
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.store import load_documents
from tagloom.encoding.passage import save_passages
from tagloom.errors import TagloomError
from tagloom.layout import Layout
from tagloom.sharing.status import why_off
from tagloom.sharing.wording import WORDS
from tagloom.translation import tr


def main(project: Layout, variant: str) -> None:
    views, corpus = ViewSettings.load(project.part("views", variant)), Prepared(project.corpus)
    joint = None
    if views.other != "none":
        if reason := why_off(project.correction):
            raise TagloomError(
                tr(
                    "{variant} trains on the second corpus, but sharing is off: {reason}. Take it "
                    "out of `run`.",
                    variant=variant,
                    reason=WORDS(reason),
                )
            )
        a, b = (load_documents(project.correction / f"{side}.jsonl") for side in "ab")
        joint = a, b
    splits = corpus.splits() | {"train": corpus.trained()}
    examples = build_examples(splits, corpus.labels, views, joint, corpus.layers)
    examples.save(project.views / variant, corpus.glossary() if views.glossary else None)
    save_passages(project.passages / f"{variant}.json", examples.passages())
