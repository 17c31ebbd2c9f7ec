"""Reads WebAnno TSV 3, as INCEpTION exports it. A file is a document; offsets count UTF-16."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, read_lines, shown
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark, utf16_offsets
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

SIGNATURE = "#FORMAT=WebAnno TSV 3"

_TOKEN = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")
_LINK = re.compile(r"\d+-\d+(\.\d+)?(\[\d+_\d+\])?")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnr])")
_GRAMMAR = frozenset({"POS", "Lemma", "Stem", "MorphologicalFeatures", "SurfaceForm", "Chunk"})
_LABEL_FEATURES = ("value", "label", "type", "category")
_LONGEST_GAP = 1_000_000


@dataclass
class _Column:
    """One feature of a layer, which is WebAnno's word for a kind of annotation."""

    layer: str
    feature: str
    # By the number that joins a span's tokens, or else by its one token.
    marks: dict[object, Mark] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.layer}.{self.feature}" if self.feature else self.layer

    @property
    def has_values(self) -> bool:
        return any(not mark.refusal for mark in self.marks.values())

    def add(self, cell: str, start: int, end: int, line: int) -> None:
        for place, (value, number) in enumerate(_VALUE.findall(cell) if cell != "_" else ()):
            if number in self.marks:
                self.marks[number] = replace(
                    self.marks[number], end=max(end, self.marks[number].end)
                )
                continue
            label = "" if value == "*" else _unescaped(value).strip()
            refusal = None if label else "no_label"
            self.marks[number or (line, place)] = Mark(
                start, end, label or self.layer, line=line, refusal=refusal
            )


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda e: {"t": "\t", "n": "\n", "r": "\r"}.get(e[1], e[1]), text)


def _parse(path: Path, reading: Reading) -> tuple[str, list[_Column]]:
    columns: list[_Column] = []
    pieces: list[str] = []
    sentence: list[str] = []
    length = 0
    for number, line in read_lines(path, reading.options.encoding):
        if line.startswith("#T_SP="):
            layer, *features = line.removeprefix("#T_SP=").rstrip().split("|")
            columns += [_Column(layer.rpartition(".")[2], each) for each in features or [""]]
        elif line.startswith("#Text="):
            sentence.append(_unescaped(line.removeprefix("#Text=")))
        elif token := _TOKEN.fullmatch(line):
            start, end = int(token[2]), int(token[3])
            if sentence:
                if not 0 <= start - length <= _LONGEST_GAP:
                    raise bad_input(
                        path,
                        number,
                        tr(
                            "the offsets do not follow from the sentence before. Export the file "
                            "again."
                        ),
                    )
                text, sentence = "\n".join(sentence), []
                pieces += ["\n" * (start - length), text]
                length = start + utf16_offsets(text)[-1]
            if len(cells := token[5].rstrip("\t").split("\t")) < len(columns):
                raise bad_input(
                    path, number, tr("the line lacks a layer's cell. Export the file again.")
                )
            for column, cell in zip(columns, cells, strict=False):
                column.add(cell, start, end, number)
            # A relation's layer comes after those of spans, and gives the token that it starts at.
            links = (link for cell in cells[len(columns) :] for link in cell.split("|"))
            reading.pass_over(relations=sum(bool(_LINK.fullmatch(link)) for link in links))
        elif line.strip() and line[0] != "#":
            raise bad_input(
                path,
                number,
                tr("{line} is not WebAnno TSV 3. Export the file again.", line=shown(line)),
            )
    return "".join(pieces), columns


def _label_column(features: Sequence[_Column]) -> _Column:
    def rank(column: _Column) -> tuple[bool, ...]:
        is_link = (
            column.feature == "identifier"
            or column.feature.startswith("ROLE_")
            or "." in column.feature
        )
        return column.has_values and not is_link, column.feature.lower() in _LABEL_FEATURES

    return max(features, key=rank)


def _chosen(path: Path, columns: Sequence[_Column], reading: Reading) -> list[_Column]:
    layers = {each.layer: [c for c in columns if c.layer == each.layer] for each in columns}
    by_name = {layer: _label_column(features) for layer, features in layers.items()}
    usual = [column for layer, column in by_name.items() if layer not in _GRAMMAR and column.marks]
    by_name = {c.feature: c for c in columns} | by_name | {c.name: c for c in columns}
    names = [each.layer for each in usual]
    chosen = reading.choose("tag_column", names, names or [*layers], by_name, (path, 0))
    return [by_name[name] for name in chosen]


def read(path: Path, reading: Reading) -> Iterator[Document]:
    text, columns = _parse(path, reading)
    chosen = _chosen(path, columns, reading)
    if chosen:
        reading.explain(Message("tags_under", {"keys": ", ".join(each.name for each in chosen)}))
    layers = {column.layer for column in chosen}
    features = (each for each in columns if each.layer in layers and each not in chosen)
    reading.pass_over(attributes=sum(not m.refusal for c in features for m in c.marks.values()))
    # A layer with no values at all is itself the label.
    marks = [
        m if c.has_values else replace(m, refusal=None) for c in chosen for m in c.marks.values()
    ]
    builder = DocumentBuilder(reading, name_of(path.stem), text, name_of(path), 1)
    # A text that nobody opened is exported with no layers.
    is_labelled = any(column.layer not in _GRAMMAR for column in columns) or chosen
    yield (builder.label(marks, "utf-16", vouched=True) if is_labelled else builder).build()
