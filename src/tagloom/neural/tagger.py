"""Tags segmented documents with a saved neural model, just as the pipeline does."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from tagloom.augment.examples import load_pads
from tagloom.augment.maker import ViewMaker
from tagloom.augment.settings import VoteSettings
from tagloom.augment.view import View, passages_of
from tagloom.augment.vote import vote
from tagloom.corpus.model import Document, Span
from tagloom.encoding.encoder import Encoder
from tagloom.errors import TagloomError
from tagloom.files import read_json
from tagloom.neural.blueprint import load_blueprint
from tagloom.neural.decode import predict_views
from tagloom.neural.export import FORMAT_VERSION, MANIFEST_FILE, Manifest, network_folder
from tagloom.neural.network import Network, load_network

POSITIONS_IN_MEMORY = 40_000  # about 250 MB of a base encoder's vectors


class NeuralTagger:
    def __init__(
        self, encoder: Encoder, networks: list[Network], maker: ViewMaker, voting: VoteSettings
    ) -> None:
        self._encoder, self._networks, self._maker, self._voting = encoder, networks, maker, voting

    @classmethod
    def load(cls, folder: Path, encoder: str | None = None) -> Self:
        """`encoder` names another copy of the model's encoder."""
        try:
            manifest = Manifest.model_validate(_of_known_version(folder / MANIFEST_FILE))
            maker = ViewMaker(manifest.views, load_pads(folder))
        except (ValueError, TypeError, KeyError, FileNotFoundError) as error:
            raise TagloomError(
                f"the model in {folder} is incomplete or damaged. Copy the whole folder again."
            ) from error

        record = load_blueprint(network_folder(folder, 0), encoder).encoder
        try:
            frozen = Encoder(record.settings, expected_sha256=record.sha256)
        except TagloomError as error:
            raise TagloomError(
                f"{error}\n`--encoder FOLDER` points a model at its encoder."
            ) from error
        folders = [network_folder(folder, number) for number in range(manifest.networks)]
        return cls(frozen, [load_network(each, encoder) for each in folders], maker, manifest.vote)

    def predict_spans(self, documents: Sequence[Document]) -> list[tuple[Span, ...]]:
        """Word spans with raw scores, for each of `sentences_of(documents)`."""
        tags = self._networks[0].blueprint.scheme.own_tags
        spans = []
        for sentences in self._groups(documents):
            views = [view for own in sentences for view in own]
            passages = passages_of(views)
            read = dict(zip(passages, self._encoder.encode(passages), strict=True)).__getitem__
            runs = [predict_views(network, views, read) for network in self._networks]
            spans += [each.spans for each in vote(sentences, runs, tags, self._voting)]
        return spans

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


def _of_known_version(path: Path) -> object:
    stored = read_json(path)
    if stored["version"] > FORMAT_VERSION:
        raise TagloomError(f"{path} was written by a newer Tagloom. Upgrade Tagloom to use it.")
    return stored
