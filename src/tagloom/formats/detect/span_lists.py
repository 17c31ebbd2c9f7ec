"""Proposes, from a sample of records, which lists hold their spans and how those are read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.clues import are_model_scores, is_guess_key, is_span_key, role_of
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.key_paths import KeyPath, is_named, paths_in, value_at
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.detect.span_fields import find_fields, names_tokens
from tagloom.formats.detect.text_keys import Found, find_text_keys
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.counting import MarkedText, for_any_file, misfits
from tagloom.formats.mapping.mappings import SpanList, SpanLists
from tagloom.formats.mapping.offsets import CHARACTERS, Counting
from tagloom.formats.mapping.span_items import GROUP, Item, is_plain_span, items_of, span_lists
from tagloom.formats.mapping.span_lists import (
    PHRASE_GAP,
    builder_of,
    marks_of,
    plain,
    sentence_starts,
    with_sure_quotes,
)
from tagloom.formats.options import ReadOptions, listed
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading, several_keys

Use = tuple[Record, list[Item], DocumentBuilder]  # a record, its items in one list, and its text

_TWO_NUMBERS = re.compile(r"\d\D{1,3}\d")


@dataclass(frozen=True, slots=True)
class _ListCandidate:
    spans: SpanList
    is_sure: bool = True  # to hold spans, by its names or shape
    rival_countings: Sequence[Counting] = ()  # that fit as well, which the user is told


def _lists(record: Record, options: ReadOptions) -> dict[KeyPath, list[Item]]:
    if not options.spans_key:
        return span_lists(record.fields)
    found = {}
    for name in listed(options.spans_key):
        for path, value in paths_in(record.fields):
            if is_named(path, name) and value and (items := items_of(value)):
                found[path] = items
                break
    return found


def _likely_counting(spans: SpanList, keys: SpanLists) -> Counting:
    """GLiNER, DyGIE and Prodigy count a span's last token; most others do not."""
    fields = spans.fields
    by_tokens = not keys.text or fields.is_index_list or names_tokens(fields.start or "")
    is_gliners = spans.path[-1] == "ner" and (fields.start or "").isdecimal()
    is_included = fields.is_index_list or fields.end == "token_end" or is_gliners
    return Counting("tokens" if by_tokens else "code-points", is_included)


def _candidate(
    path: KeyPath, uses: Sequence[Use], keys: SpanLists, options: ReadOptions
) -> _ListCandidate | None:
    """None where the list turns out to hold no spans."""
    texts = [(items, plain(builder.text)) for _, items, builder in uses]
    pairs = [(item, text) for items, text in texts for item in items]
    fields, first = find_fields(pairs, listed(options.span_fields)), pairs[0][0]
    is_scored = are_model_scores([item.get(fields.score or "") for item, _ in pairs])
    is_guessed = is_scored or is_guess_key(".".join(path))
    spans = SpanList(path, replace(fields, sentence=None), is_guessed=is_guessed)
    is_sure = bool(options.spans_key or options.span_fields) or is_plain_span(first)
    if not fields.start:
        if (is_sure or is_span_key(path[-1])) and not options.span_fields:
            _check_no_offsets(uses[0][0], first)
        quotes = [(item.get(fields.quote or ""), text) for item, text in pairs]
        parts = ((p, text) for q, text in quotes if isinstance(q, str) for p in PHRASE_GAP.split(q))
        return _ListCandidate(spans) if any(plain(part) in text for part, text in parts) else None
    try:
        has_sentences = any(len(builder.sentences or ()) > 1 for *_, builder in uses)
        if has_sentences and (fields.sentence or _counts_by_sentence(spans, uses)):
            spans = replace(spans, fields=replace(fields, sentence=fields.sentence or GROUP))
        samples = [_sample(spans, *use) for use in uses]
    except InputError:
        if is_sure:
            raise
        return None
    likely = _likely_counting(spans, keys)
    counting, rivals = for_any_file(samples, options, likely, bool(keys.tokens))
    has_clues = is_span_key(path[-1]) or fields.quote or keys.tokens or counting == CHARACTERS
    if not is_sure and (misfits(samples, counting) * 5 > len(pairs) or not has_clues):
        return None
    is_stated = counting.unit == "tokens" and fields.end == "token_end"
    return _ListCandidate(replace(spans, counting=counting), is_sure, () if is_stated else rivals)


def _check_no_offsets(record: Record, item: Item) -> None:
    """Looking for a span's phrase would label other places than its unread offsets mean."""
    for key, value in item.items():
        is_place = role_of(key) in ("start", "range") or key == "spans"
        if is_place and isinstance(value, str) and _TWO_NUMBERS.search(value):
            cause = tr(
                "the offsets under {key} ({value}) cannot be read. Give each span a start and an "
                "end of its own."
            )
            raise record.error(cause, key=shown(key), value=shown(value))


def _sample(
    spans: SpanList, record: Record, items: list[Item], builder: DocumentBuilder
) -> MarkedText:
    marks = [mark for mark in marks_of(record, items, spans, builder) if not mark.refusal]
    text = builder.text
    return MarkedText(text, with_sure_quotes(marks, text, insist=False), builder.tokens())


def _counts_by_sentence(spans: SpanList, uses: Sequence[Use]) -> bool:
    """Whether a span that is listed for a later sentence starts before that sentence does."""
    for record, items, builder in uses:
        firsts = sentence_starts(builder)
        for item in (each for each in items if 0 < each.get(GROUP, 0) < len(firsts)):
            if marks_of(record, [item], spans, builder)[0].start < firsts[item[GROUP]]:
                return True
    return False


def _the_one(
    candidates: Sequence[_ListCandidate], found: Found, reading: Reading
) -> _ListCandidate:
    """People's spans come before a model's, and offsets before phrases. Equals need a choice."""

    def rank(each: _ListCandidate) -> tuple[bool, ...]:
        is_likely = each.is_sure or is_span_key(each.spans.path[-1])
        return not each.spans.is_guessed, bool(each.spans.fields.start), is_likely

    best = max(candidates, key=rank)
    equals = [each.spans for each in candidates if rank(each) == rank(best)]
    own = best.spans.path
    if rivals := [e.name for e in equals if any(at.get(e.path) != at.get(own) for _, at in found)]:
        raise several_keys(found[0][0].place, "spans_key", [best.spans.name, *rivals])
    reading.tell_other_spans([each.spans.name for each in candidates if each is not best])
    return best


def find_span_lists(records: Records, reading: Reading, options: ReadOptions) -> SpanLists:
    looked_at = records.peek() if options.text_only else records.search()
    with_lists = ((record, lists) for record in looked_at if (lists := _lists(record, options)))
    found = list(islice(with_lists, SAMPLED_DOCUMENTS))
    keys = find_text_keys(found or [(record, {}) for record in records.peek(50)], options)
    paths = dict.fromkeys(path for _, lists in found for path in lists)
    if options.text_only:
        return replace(keys, ignored=tuple(path for path in paths if is_span_key(path[-1])))
    texts = [(record, lists, builder_of(record, keys, reading)) for record, lists in found]
    uses = {path: [(r, at[path], text) for r, at, text in texts if path in at] for path in paths}
    chosen = [each for path in paths if (each := _candidate(path, uses[path], keys, options))]
    for name in listed(options.spans_key):
        if not any(is_named(each.spans.path, name) for each in chosen):
            _check_absent_key(name, records, found)
    if chosen and not options.spans_key:
        chosen = [_the_one(chosen, found, reading)]
    for each in (each for each in chosen if each.rival_countings):
        if each.spans.counting.unit != "tokens":
            reading.notify("unit_assumed", option="offsets", choice="tokens")
        else:
            other = "excluded" if each.spans.counting.ends_included else "included"
            reading.notify("ends_assumed", option="ends", choice=other)
    return replace(keys, lists=tuple(each.spans for each in chosen))


def _check_absent_key(name: str, records: Records, found: Found) -> None:
    """A key that was named and gave no spans must be there, and empty."""
    for record, lists in found:
        for path in (path for path in lists if is_named(path, name)):
            cause = tr(
                "{span} under {key} has no offsets, nor a phrase of the text. Name a span's fields "
                "with {option}."
            )
            option = Option("span_fields", "START,END,LABEL")
            span = shown(value_at(record.fields, path))
            raise record.error(cause, span=span, key=shown(name), option=option)
    for record in records.peek(1):
        if not any(is_named(p, name) for r in records.peek() for p, _ in paths_in(r.fields)):
            cause = tr("there is no key {key}, only {keys}. Correct {option}.")
            keys = shown(list(record.fields))
            raise record.error(cause, key=shown(name), keys=keys, option=Option("spans_key"))
