"""Tags segmented documents with a saved neural model, just as the pipeline does."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.models.augment.examples import load_pads
from tagloom.models.augment.maker import ViewMaker
from tagloom.models.augment.plan import VotePlan
from tagloom.models.augment.view import View, passages_of
from tagloom.models.augment.vote import vote
from tagloom.models.encoding import SharedEncoder, shared_encoder
from tagloom.models.neural.blueprint import network_folder, read_manifest
from tagloom.models.neural.decode import predict_views
from tagloom.models.neural.network import Network, load_network
from tagloom.models.predictions import SentencePrediction
from tagloom.models.protocol import Loading
from tagloom.text.document import Document

POSITIONS_IN_MEMORY = 40_000  # about 250 MB of a base encoder's vectors


class NeuralTagger:
    def __init__(
        self, encoder: SharedEncoder, networks: list[Network], maker: ViewMaker, voting: VotePlan
    ) -> None:
        self._encoder, self._networks, self._maker, self._voting = encoder, networks, maker, voting
        self._tags = networks[0].blueprint.scheme.own_tags
        self.labels = [tag.removeprefix("B-") for tag in self._tags[1::2]]

    @classmethod
    def load(cls, folder: Path, loading: Loading | None = None) -> Self:
        loading = loading or Loading()
        try:
            manifest = read_manifest(folder, loading.encoder)
            maker = ViewMaker(manifest.views, load_pads(folder))
        except (ValueError, TypeError, KeyError, FileNotFoundError) as error:
            raise TagloomError(
                tr(
                    "the model in {folder} is incomplete or damaged. Copy the whole folder again.",
                    folder=folder,
                )
            ) from error
        frozen = shared_encoder(manifest.encoder, loading)
        below = frozen.encoder if manifest.encoder.precision == "auto" else None
        folders = [network_folder(folder, number) for number in range(manifest.networks)]
        return cls(
            frozen, [load_network(each, manifest, below) for each in folders], maker, manifest.vote
        )

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        for sentences in self._groups(documents):
            views = [view for own in sentences for view in own]
            read = self._encoder.vectors(passages_of(views))
            runs = [predict_views(network, views, read) for network in self._networks]
            yield from vote(sentences, runs, self._tags, self._voting)

    def _groups(self, documents: Sequence[Document]) -> Iterator[list[list[View]]]:
        group: list[list[View]] = []
        positions = 0
        for views in self._maker.views(documents):
            group.append(views)
            positions += sum(map(len, views))
            if positions >= POSITIONS_IN_MEMORY:
                yield group
                group, positions = [], 0
        if group:
            yield group
