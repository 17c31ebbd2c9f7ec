"""Refuses what any reader may have misread, and says what it passed over."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.clues import ADDRESS
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.mapping.builder import address_error
from tagloom.formats.mapping.counting import MarkedText, better_counting, misfits
from tagloom.formats.mapping.offsets import CHARACTERS, NO_RETURNS, Mark, cuts_word
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading
from tagloom.formats.suspects import Suspects, span_keys
from tagloom.text.document import Document

_ENOUGH = 3  # spans or words; fewer may be so by chance
_NO_WORD = re.compile(r"\d+([-.:]\d+)?|O|[BI]-\S+| ")


def _check_words(labelled: Sequence[Document]) -> None:
    if all(ADDRESS.fullmatch(each.text) for each in labelled) and any(
        span.end - span.start < len(each.text) for each in labelled for span in each.spans or ()
    ):
        raise address_error(labelled[0])
    words = [
        word for each in labelled[:20] for s in (each.sentences or ())[:50] for word in s.words
    ]
    if len(words) >= _ENOUGH and all(map(_NO_WORD.fullmatch, words)):
        raise bad_input(
            labelled[0].file,
            labelled[0].line,
            tr(
                "the words are all numbers, tags or blanks, such as {words}. Give the column or "
                "key of the words with {option}."
            ),
            words=shown(" ".join(words[:5])),
            option=Option("text_key"),
        )


def _check_edges(path: Path, reading: Reading) -> None:
    """Spans inside words are a sign of offsets that count in another way."""
    if reading.options.offsets != "auto" or reading.options.ends != "auto":
        return
    samples = [MarkedText(text, list(map(Mark.of, spans))) for text, spans in reading.unvouched]
    spans = [(sample.text, mark.start, mark.end) for sample in samples for mark in sample.marks]
    cut = [span for span in spans if cuts_word(*span)]
    if not spans or max(len(cut), misfits(samples, CHARACTERS)) * 2 <= len(spans):
        return
    better = better_counting(samples)
    if not better and (len(cut) < _ENOUGH or len(cut) * 2 <= len(spans)):
        return
    cause = tr("Correct them, or check that the text is as it was when it was labelled.")
    remedy = []
    if better and better.unit.endswith(NO_RETURNS):
        cause = tr(
            "Offsets that do not count carriage returns would explain it: remove those from the "
            "text."
        )
    elif better:
        cause = tr("They would fit with {remedy}.")
        remedy = [Option("offsets", better.unit)] * (better.unit != CHARACTERS.unit)
        remedy += [Option("ends", "included")] * better.ends_included
    text, start, end = (cut or spans)[0]
    raise bad_input(
        path,
        0,
        " ".join(
            [
                tr("most spans cut a word, as {phrase} does in {around}."),
                cause,
                tr("If they are meant to, add {keep}."),
            ]
        ),
        phrase=shown(text[start:end]),
        around=shown(text[max(0, start - 10) : end + 10]),
        remedy=tuple(remedy),
        keep=Option("offsets", "code-points"),
    )


def with_unique_ids(documents: Iterable[Document]) -> Iterator[Document]:
    first_uses: dict[str, tuple[str, int]] = {}
    for document in documents:
        if (key := str(document.id)) in first_uses:
            file, line = first_uses[key]
            place = tr("line {line}", line=line) if file == document.file else file
            raise bad_input(
                document.file,
                document.line,
                tr(
                    "the id {id} was used before, in {place}. Give each document an id of its own; "
                    "one without an id is numbered by its place.",
                    id=shown(document.id),
                    place=place,
                ),
            )
        first_uses[key] = (document.file, document.line)
        yield document


def guarded(path: Path, documents: Iterable[Document], reading: Reading) -> Iterator[Document]:
    """The documents of one file or folder. A refusal may come after the last."""
    first: list[Document] = []
    has_spans, events, suspects = False, len(reading.account), Suspects()
    for count, document in enumerate(documents, 1):
        has_spans = has_spans or bool(document.spans_or_guesses)
        if document.spans and len(first) < SAMPLED_DOCUMENTS:
            first.append(document)
        if not has_spans:
            suspects.look_at(document)
        if has_spans and document.meta and (count <= SAMPLED_DOCUMENTS or not document.spans):
            for key in span_keys(document):
                reading.tell_other_spans([key])
        yield document
    if not has_spans and len(reading.account) == events:
        reading.suspicion = reading.suspicion or suspects.refusal()
        if reading.suspicion:
            raise reading.suspicion
    _check_words(first)
    _check_edges(path, reading)
