"""What a user asks `init` for, and the check of their files before anything is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from tagloom.core.errors import Option, TagloomError, as_flag, options_named
from tagloom.core.translation import counted, tr
from tagloom.corpus.archive import ARCHIVE, archive_documents
from tagloom.corpus.settings import ArchiveSettings, CorpusSettings, language_code
from tagloom.corpus.sources import Source, tell_outside_splits
from tagloom.formats.containers.files import name_of, shown
from tagloom.formats.containers.folders import splits_in
from tagloom.formats.glossary import described, read_glossary
from tagloom.formats.options import ReadOptions
from tagloom.project.validation import validation_text
from tagloom.text.account import count_events
from tagloom.text.document import SPLITS, labels_of
from tagloom.text.language import settled_language

Paths = Path | Sequence[Path] | None


@dataclass(frozen=True)
class Request:
    train: Paths = None
    dev: Paths = None
    test: Paths = None
    other: Paths = None
    language: str | None = None
    encoding: str | None = None
    encoder: str | None = None
    # How to read the user's own corpus, where its content leaves that open: keys of `corpus`.
    layout: Mapping[str, object] = field(default_factory=dict)
    glossary: Path | None = None
    archive: Path | None = None
    archive_column: str | None = None
    archive_encoding: str | None = None

    @property
    def wants_japanese(self) -> bool:
        return self.language is not None and language_code(self.language) == "ja"

    def reading(self, section: str) -> dict[str, object]:
        """The keys that the user chose for a corpus's section of params.yaml."""
        keys: dict[str, object] = {"language": self.language, "encoding": self.encoding}
        if section == "corpus":
            keys |= self.layout if self.train else {}
            # With no corpus, the reading options can only be the archive's.
            archive = {} if self.train else dict(self.layout)
            archive |= {"text_key": self.archive_column} if self.archive_column else {}
            archive |= {"encoding": self.archive_encoding} if self.archive_encoding else {}
            keys["archive"] = archive or None
        return {key: value for key, value in keys.items() if value is not None}


@dataclass(frozen=True)
class CorpusFile:
    section: str  # of params.yaml
    split: str
    path: Path
    description: str
    remarks: Sequence[str] = ()  # on how it was read
    language: str = "und"


def checked_corpora(request: Request, root: Path) -> list[CorpusFile]:
    """Every file or folder that the request names, each read once to find trouble now."""
    settings = {section: _settings(request, section) for section in ("corpus", "other")}
    given = {"corpus": _listed(request.train), "other": _listed(request.other)}
    paths = {section: _splits_of(each) for section, each in given.items()}
    if request.train:
        held_out = {"dev": _listed(request.dev), "test": _listed(request.test)}
        paths["corpus"] |= {split: each for split, each in held_out.items() if each}
    elif (
        request.dev
        or request.test
        or (not request.archive and (request.layout or request.glossary))
    ):
        raise TagloomError(tr("These options describe a corpus of your own. Name it with --train."))
    elif not request.archive and settings["corpus"].language not in ("auto", "en", "ja"):
        raise TagloomError(
            tr(
                "There is no sample in {language!r}, only in en and ja. Give your corpus with "
                "--train.",
                language=request.language,
            )
        )
    files = [
        _checked(section, split, path, settings[section], root, given[section])
        for section, splits in paths.items()
        for split in SPLITS
        for path in splits.get(split, ())
    ]
    if request.archive:
        files.append(_checked_archive(request.archive, settings["corpus"], root))
    elif request.archive_column:
        raise TagloomError(tr("--archive-column describes an archive. Name one with --archive."))
    if glossary := request.glossary:
        if not glossary.is_file():
            raise TagloomError(
                tr(
                    "--glossary {glossary} is not a file. Check the path.",
                    glossary=name_of(glossary),
                )
            )
        terms = read_glossary(glossary, settings["corpus"].encoding)
        files.append(CorpusFile("corpus", "glossary", glossary, described(terms)))
    return files


def _settings(request: Request, section: str) -> CorpusSettings:
    keys = request.reading(section)
    if (
        request.archive
        and not request.train
        and request.layout.keys() - ArchiveSettings.model_fields.keys()
    ):
        raise TagloomError(tr("These options describe a corpus of your own. Name it with --train."))
    if not request.train and not request.archive:
        keys.pop("archive", None)
    try:
        ReadOptions(**{k: v for k, v in keys.items() if k in ReadOptions.__dataclass_fields__})  # type: ignore[arg-type]
        return CorpusSettings.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        flags = (f"--{key}: ".replace("_", "-") for key in first["loc"][:1])
        problem = validation_text(first).rstrip(".。")
        raise TagloomError("".join(flags) + tr("{problem}.", problem=problem)) from None


def _listed(paths: Paths) -> list[Path]:
    return [paths] if isinstance(paths, Path) else list(paths or ())


def _splits_of(paths: Sequence[Path]) -> dict[str, list[Path]]:
    if len({path.resolve() for path in paths}) < len(paths):
        raise TagloomError(tr("A file is named twice, and would count twice. Name each once."))
    splits: dict[str, list[Path]] = {}
    for path in paths:
        for split, found in splits_in(path).items():
            splits.setdefault(split, []).extend(found)
    return splits


def _check_place(path: Path, root: Path) -> None:
    name = name_of(path)
    if not path.exists():
        raise TagloomError(tr("{name} does not exist. Check the path.", name=name))
    if not path.is_file() and not path.is_dir():
        raise TagloomError(
            tr("{name} is not a file or a folder. Save the corpus to one first.", name=name)
        )
    if root.resolve().is_relative_to(path.resolve()):
        raise TagloomError(
            tr("The project would lie inside the corpus {name}. Put it elsewhere.", name=name)
        )


def _checked_archive(path: Path, settings: CorpusSettings, root: Path) -> CorpusFile:
    """Only its start is read, as it may be huge."""

    def flag(option: Option) -> str:
        own = {"text_key": "--archive-column", "encoding": "--archive-encoding"}
        return as_flag(option, own.get(option.key))

    _check_place(path, root)
    with options_named(flag):
        documents = archive_documents(path, settings.archive_options(settings.language))
        texts = [each.text for each in islice(documents, 1000)]
    if not texts:
        raise TagloomError(tr("{name} has no text. Check the path.", name=name_of(path)))
    description = tr("unlabelled text, such as {text}", text=shown(texts[0]))
    language = settled_language(settings.language, texts)
    return CorpusFile("corpus", ARCHIVE, path, description, language=language)


def _checked(
    section: str,
    split: str,
    path: Path,
    settings: CorpusSettings,
    root: Path,
    given: Sequence[Path],
) -> CorpusFile:
    _check_place(path, root)
    name, source = name_of(path), Source.read([path], settings)
    spans = sum(len(document.spans or ()) for document in source.documents)
    if not spans:
        raise TagloomError(
            tr(
                "{name} has no labelled spans (it was read as {format}).",
                name=name,
                format=source.format,
            )
            + " "
            + (
                " ".join(map(str, source.remarks.notices))
                or tr("Export the corpus with its labels.")
            )
        )
    if (
        split == "train"
        and path.parent in given
        and (inside := splits_in(path.parent))["train"][0] == path
    ):
        tell_outside_splits(path.parent, inside, source.remarks)
    labels = labels_of(source.documents)
    documents = counted(len(source.documents), "document")
    counts = (documents, counted(spans, "span"), counted(len(labels), "label"))
    description = f"{source.format}: {', '.join(counts)}"
    remarks = [*source.remarks.lines(name), *(f"  {e}" for e in count_events(source.account))]
    language = settled_language(settings.language, (each.text for each in source.documents))
    return CorpusFile(section, split, path, description, remarks, language)
