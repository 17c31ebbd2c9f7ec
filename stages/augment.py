"""Makes a variant's views, and the label-free list of passages that the encoder must read."""

import shutil

from tagloom.core.errors import TagloomError
from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.core.switch import why_off
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.passage import save_passages
from tagloom.models.augment.build import build_examples
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.finetuned.settings import fine_tuning_of
from tagloom.text.glossary import GLOSSARY_FILE
from tagloom.text.store import load_documents


def main(project: Layout, variant: str) -> None:
    views, corpus = ViewSettings.load(project.part("views", variant)), Prepared(project.corpus)
    if fine_tuning_of(project, variant):
        # It cuts and alters the text anew at every pass, so it takes the documents as they are.
        copy = project.views / variant
        shutil.copytree(project.corpus, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
        write_json(copy / GLOSSARY_FILE, corpus.glossary() if views.glossary else {})
        save_passages(project.passages / f"{variant}.json", [])
        return
    joint = None
    if views.other != "none":
        if reason := why_off(project.correction):
            raise TagloomError(
                tr(
                    "{variant} trains on the second corpus, but sharing is off: {reason}. Take it "
                    "out of `run`.",
                    variant=variant,
                    reason=reason,
                )
            )
        joint = {}
        for fit in corpus.resampling.fits:
            a, b = (load_documents(project.correction / fit.name / f"{s}.jsonl") for s in "ab")
            joint[fit.name] = a, b
    examples = build_examples(corpus.resampling, corpus.labels, views, joint, corpus.layers)
    examples.save(project.views / variant, corpus.glossary() if views.glossary else None)
    save_passages(project.passages / f"{variant}.json", examples.passages())
