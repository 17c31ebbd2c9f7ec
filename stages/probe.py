"""Names each variant's encoder. Where its language has a short list, the labels choose."""

import logging
from functools import cache

from tagloom.core.files import atomic_folder, write_json
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.models.probe.settings import ProbeSettings
from tagloom.text.document import on_common_labels


def main(project: Layout) -> None:
    corpus, scores = Prepared(project.corpus), {}

    @cache
    def chosen(*names: str) -> str:
        if len(names) == 1:
            return names[0]
        from tagloom.models.probe.choice import (  # only now is torch needed
            best_encoder,
            probe_scores,
        )

        found = probe_scores(names, on_common_labels(corpus.split("train")), project.vectors_in_use)
        scores.update(found)
        listed = ", ".join(f"{name} {100 * f1:.1f}" for name, f1 in found.items())
        logging.getLogger("tagloom").info(tr("F in the probe: {listed}.", listed=listed))
        logging.getLogger("tagloom").warning(
            tr("The encoder {encoder} suits your labels best.", encoder=best_encoder(found))
        )
        return best_encoder(found)

    with atomic_folder(project.probe) as draft:
        for variant, encoder in ProbeSettings.load(project.part("probe")).encoders.items():
            named = encoder.named(chosen(*encoder.shortlist(corpus.language)))
            place = project.encoder(variant).relative_to(project.probe)
            write_json(draft / place, named.model_dump(mode="json"))
        write_json(draft / "scores.json", scores)
