"""A copy of a model that holds its encoders, and so needs no network."""

import shutil
from pathlib import Path

from tagloom.core.outputs import check_outside, writing
from tagloom.encoders.locate import folder_of
from tagloom.encoders.record import EncoderRecord, packed_in
from tagloom.models.protocol import Loading
from tagloom.tagging.manifest import CARD, ENCODERS_FOLDER, MANIFEST, TAGGER_FOLDER
from tagloom.tagging.model import Model

# Settings, vocabularies, weights and licences. Pickles, code and other runtimes' weights stay out.
_ENCODER_SUFFIXES = ("", ".codes", ".json", ".md", ".model", ".safetensors", ".txt")


def pack_model(model: Model, destination: Path) -> None:
    check_outside(destination, [model.folder])
    card = [CARD] if (model.folder / CARD).is_file() else []
    with writing("pack", [model.folder]) as outputs:
        draft = outputs.draft(destination, is_folder=True)
        for name in (MANIFEST, *card, *model.manifest.files):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(model.folder / name, draft / name)
        for record in model.kind.encoders(draft / TAGGER_FOLDER, Loading(model.encoder_source)):
            _copy_encoder(record, draft / ENCODERS_FOLDER)
        Model(draft).load_weights()  # a fault shows here, and not where there is no network
        outputs.publish()


def _copy_encoder(record: EncoderRecord, encoders: Path) -> None:
    from tagloom.models.encoding import open_encoder

    if (copy := packed_in(encoders, record.sha256)).exists():
        return
    found = open_encoder(record).record
    copy.mkdir(parents=True)
    for path in folder_of(found.name, found.revision).iterdir():
        if path.is_file() and path.suffix in _ENCODER_SUFFIXES and not path.name.startswith("."):
            shutil.copyfile(path, copy / path.name)
