"""Tags segmented documents with a saved neural model, just as the pipeline does."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from tagloom.augment.examples import load_pads
from tagloom.augment.maker import ViewMaker
from tagloom.augment.plan import VotePlan
from tagloom.augment.view import View, passages_of
from tagloom.augment.vote import vote
from tagloom.corpus.model import Document
from tagloom.encoding.encoder import Encoder
from tagloom.encoding.record import EncoderRecord
from tagloom.errors import TagloomError
from tagloom.neural.blueprint import network_folder, read_manifest
from tagloom.neural.decode import predict_views
from tagloom.neural.network import Network, load_network
from tagloom.predictions import SentencePrediction
from tagloom.translation import tr

POSITIONS_IN_MEMORY = 40_000  # about 250 MB of a base encoder's vectors


def open_encoder(record: EncoderRecord) -> Encoder:
    """A saved model's encoder: fetched if need be, and checked against its hash."""
    try:
        return Encoder(record)
    except TagloomError as error:
        raise TagloomError(
            tr("{error}\n`--encoder FOLDER` points a model at its encoder.", error=error)
        ) from error


class NeuralTagger:
    def __init__(
        self, encoder: Encoder, networks: list[Network], maker: ViewMaker, voting: VotePlan
    ) -> None:
        self._encoder, self._networks, self._maker, self._voting = encoder, networks, maker, voting
        self._tags = networks[0].blueprint.scheme.own_tags
        self.labels = [tag.removeprefix("B-") for tag in self._tags[1::2]]

    @classmethod
    def load(cls, folder: Path, encoder: str | None = None) -> Self:
        """`encoder` names another copy of the model's encoder."""
        try:
            manifest = read_manifest(folder, encoder)
            maker = ViewMaker(manifest.views, load_pads(folder))
        except (ValueError, TypeError, KeyError, FileNotFoundError) as error:
            raise TagloomError(
                tr(
                    "the model in {folder} is incomplete or damaged. Copy the whole folder again.",
                    folder=folder,
                )
            ) from error
        frozen = open_encoder(manifest.encoder)
        folders = [network_folder(folder, number) for number in range(manifest.networks)]
        return cls(frozen, [load_network(each, manifest) for each in folders], maker, manifest.vote)

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        for sentences in self._groups(documents):
            views = [view for own in sentences for view in own]
            passages = passages_of(views)
            read = dict(zip(passages, self._encoder.encode(passages), strict=True)).__getitem__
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
