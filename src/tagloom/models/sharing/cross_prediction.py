"""Step 1: train on each corpus alone, to tag the other."""

from tagloom.models.crf.learner import fit_all
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.sharing.corpora import Corpora
from tagloom.models.sharing.joint import SIDES, Side


def fit_originals(
    corpora: Corpora, settings: CrfSettings, on_all_of_a: CrfModel | None = None
) -> dict[Side, CrfModel]:
    """The ORG models. `on_all_of_a` serves as A's unless some of A must be kept out."""
    models: dict[Side, CrfModel] = {}
    if on_all_of_a is not None and not corpora["a"].leaks:
        models["a"] = on_all_of_a
    missing = [side for side in SIDES if side not in models]
    fitted = fit_all([corpora[side].examples() for side in missing], settings)
    models.update(zip(missing, fitted, strict=True))
    return {side: models[side].answering(corpora[side].labels) for side in SIDES}
