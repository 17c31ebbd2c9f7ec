"""Decides, from a sample of records, which lists hold their spans and how those count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.key_paths import KeyPath, is_named, paths_in, value_at
from tagloom.formats.containers.records import Record, Records, are_model_scores
from tagloom.formats.detect.span_fields import SpanFields, find_fields, plain
from tagloom.formats.detect.span_rows import PHRASE_GAP
from tagloom.formats.detect.text_keys import Body, TextKeys, find_text_keys
from tagloom.formats.mapping.builder import whole_number
from tagloom.formats.mapping.inference import Rule, Sample, best_rule, misfits
from tagloom.formats.mapping.offsets import FROM_ONE, NO_RETURNS, Mark
from tagloom.formats.mapping.span_items import (
    GROUP,
    Item,
    is_guess_key,
    is_plain_span,
    is_span_key,
    items_of,
    role_of,
    span_lists,
)
from tagloom.formats.options import ReadOptions, listed
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading

Found = list[tuple[Record, dict[KeyPath, list[Item]]]]

_TWO_NUMBERS = re.compile(r"\d\D{1,3}\d")
_CHARACTERS = Rule("code-points")
_SPANS_FOR_ENDS = 20  # among so many, some span is one token long


@dataclass(frozen=True, slots=True)
class Layer:
    """A list of spans, and how to read it."""

    path: KeyPath
    fields: SpanFields
    rule: Rule = _CHARACTERS
    sentence_key: str | None = None  # where tokens count from their sentence's start
    is_guessed: bool = False
    is_sure: bool = True  # to hold spans, by its names or shape
    ends_assumed: bool = False
    unit_assumed: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def marks(
        self, record: Record, items: Sequence[Item], body: Body, names: Sequence[str]
    ) -> list[Mark]:
        """As the file counts them, but from the start of the record's text."""
        firsts = [0, *accumulate(map(len, body.document.sentences or ()))]
        base = whole_number(record.fields.get("offset")) if self.fields.quote else None  # BioC
        marks = []
        for item in items:
            index = whole_number(item.get(self.sentence_key or "")) or 0
            for mark in self.fields.marks(record, item, self.path[-1], names):
                shift = firsts[index] if 0 <= index < len(firsts) else 0
                shift -= base if base and mark.start >= base else 0
                marks.append(
                    replace(mark, start=mark.start + shift, end=mark.end + shift) if shift else mark
                )
        return marks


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


def _sample(records: Records, options: ReadOptions) -> Found:
    found: Found = []
    for record in records.peek() if options.text_only else records.search():
        if lists := _lists(record, options):
            found.append((record, lists))
            if len(found) == SAMPLED_DOCUMENTS:
                break
    return found


def _rules(
    layer: Layer, keys: TextKeys, samples: Sequence[Sample], options: ReadOptions
) -> list[Rule]:
    """The ways in which the offsets may count, the likeliest first."""
    marks = [mark for sample in samples for mark in sample.marks]
    fields = layer.fields
    # GLiNER, DyGIE and Prodigy count a span's last token; most others do not.
    is_usually_included = (
        fields.is_index_list
        or fields.end == "token_end"
        or (layer.path[-1] == "ner" and (fields.start or "").isdecimal())
    )
    if len(marks) >= _SPANS_FOR_ENDS and all(mark.start < mark.end for mark in marks):
        is_usually_included = False
    tokens = [Rule("tokens", is_usually_included), Rule("tokens", not is_usually_included)]
    units = ("utf-16", f"code-points{NO_RETURNS}", "bytes", "graphemes")
    characters = [_CHARACTERS, *map(Rule, units)]
    odd = [Rule("code-points", True), Rule(FROM_ONE, True), Rule(FROM_ONE), Rule("utf-16", True)]
    if options.offsets != "auto":
        rules = (
            tokens
            if options.offsets == "tokens"
            else [Rule(options.offsets, e) for e in (False, True)]
        )
    elif keys.tokens and (not keys.text or fields.counts_tokens):
        rules = [*tokens, *characters, *odd]
    elif keys.tokens:
        rules = [*characters, *tokens, *odd]
    elif misfits(samples, _CHARACTERS) * 2 >= len(marks):
        rules = [*characters, *odd, *tokens]
    else:
        rules = characters
    if options.ends == "auto":
        return rules
    return list(dict.fromkeys(Rule(rule.unit, options.ends == "included") for rule in rules))


def _layer(path: KeyPath, found: Found, keys: TextKeys, options: ReadOptions) -> Layer | None:
    """None where the list turns out to hold no spans."""
    uses = [
        (record, lists[path], keys.body(record, (), options))
        for record, lists in found
        if path in lists
    ]
    texts = [(items, plain(body.document.text)) for _, items, body in uses]
    pairs = [(item, text) for items, text in texts for item in items]
    fields = find_fields(pairs, listed(options.span_fields))
    items = [item for item, _ in pairs]
    is_scored = are_model_scores([item.get(fields.score or "") for item in items])
    layer = Layer(path, fields, is_guessed=is_scored or is_guess_key(".".join(path)))
    is_sure = bool(options.spans_key or options.span_fields) or is_plain_span(items[0])
    if not fields.start:
        if (is_sure or is_span_key(path[-1])) and not options.span_fields:
            _check_no_offsets(uses[0][0], items[0])
        quotes = [(item.get(fields.quote or ""), text) for item, text in pairs]
        parts = ((p, text) for q, text in quotes if isinstance(q, str) for p in PHRASE_GAP.split(q))
        is_found = any(plain(part) in text for part, text in parts)
        return layer if is_found else None
    try:
        samples = _samples(layer, uses)
        sentence_key = fields.sentence or (GROUP if GROUP in items[0] else None)
        if sentence_key and any(len(body.document.sentences or ()) > 1 for *_, body in uses):
            apart = replace(layer, sentence_key=sentence_key)
            if fields.sentence or _counts_by_sentence(layer, uses):
                layer, samples = apart, _samples(apart, uses)
    except InputError:
        if is_sure:
            raise
        return None
    rules = _rules(layer, keys, samples, options)
    rule = best_rule(samples, rules)
    wrong = misfits(samples, rule)
    is_vague = (
        not is_span_key(path[-1]) and not fields.quote and rule != _CHARACTERS and not keys.tokens
    )
    if not is_sure and (wrong * 5 > len(items) or is_vague):
        return None
    other = replace(rule, ends_included=not rule.ends_included)
    is_open = rule.unit == "tokens" and other in rules and len(items) < _SPANS_FOR_ENDS
    by_tokens = [each for each in rules if each.unit == "tokens" and keys.tokens]
    return replace(
        layer,
        rule=rule,
        is_sure=is_sure,
        ends_assumed=is_open and fields.end != "token_end" and misfits(samples, other) == wrong,
        unit_assumed=rule.unit != "tokens" and any(misfits(samples, e) <= wrong for e in by_tokens),
    )


def _check_no_offsets(record: Record, item: Item) -> None:
    """Looking for a span's phrase would label other places than its unread offsets mean."""
    for key, value in item.items():
        is_place = role_of(key) in ("start", "range") or key == "spans"
        if is_place and isinstance(value, str) and _TWO_NUMBERS.search(value):
            cause = tr(
                "the offsets under {key} ({value}) cannot be read. Give each span a start and an "
                "end of its own.",
                key=shown(key),
                value=shown(value),
            )
            raise record.error(cause)


def _samples(layer: Layer, uses: Sequence[tuple[Record, list[Item], Body]]) -> list[Sample]:
    samples = []
    for record, items, body in uses:
        marks = [mark for mark in layer.marks(record, items, body, ()) if not mark.refusal]
        text = body.document.text
        samples.append(Sample(text, with_sure_quotes(marks, text, False), body.tokens))
    return samples


def _counts_by_sentence(layer: Layer, uses: Sequence[tuple[Record, list[Item], Body]]) -> bool:
    """Whether a span of a later sentence starts before that sentence does."""
    for record, items, body in uses:
        firsts = [0, *accumulate(map(len, body.document.sentences or ()))]
        for item in items:
            starts = [mark.start for mark in layer.marks(record, [item], body, ())]
            if item.get(GROUP, 0) < len(firsts) and min(starts) < firsts[item.get(GROUP, 0)]:
                return True
    return False


def with_sure_quotes(marks: Sequence[Mark], text: str, insist: bool) -> list[Mark]:
    """A quote in another case, or a synonym, cannot check its span. `insist` keeps the latter."""
    if all(mark.quote is None or mark.quote in text for mark in marks):
        return list(marks)
    squeezed, folded = "".join(text.split()), plain(text)

    def is_sure(quote: str) -> bool:
        return "".join(quote.split()) in squeezed or (insist and plain(quote) not in folded)

    return [m if m.quote is None or is_sure(m.quote) else replace(m, quote=None) for m in marks]


def several_span_keys(record: Record, names: Sequence[str]) -> InputError:
    return record.error(
        tr("several keys hold different spans. Choose with {offers}, or read them all with {all}."),
        offers=[Option("spans_key", name) for name in names],
        all=Option("spans_key", ",".join(names)),
    )


def _chosen(layers: Sequence[Layer], found: Found, reading: Reading) -> Sequence[Layer]:
    if reading.options.spans_key or len(layers) < 2:
        return layers
    own = [layer for layer in layers if not layer.is_guessed] or list(layers)
    own = [layer for layer in own if layer.fields.start] or own
    own = [layer for layer in own if layer.is_sure or is_span_key(layer.path[-1])] or own
    first = own[0].path
    rivals = [e for e in own if any(lists.get(e.path) != lists.get(first) for _, lists in found)]
    if rivals:
        raise several_span_keys(found[0][0], [each.name for each in (own[0], *rivals)])
    others = [layer.name for layer in layers if layer is not own[0]]
    reading.notify("other_spans", others=", ".join(others), option="spans_key", choice=others[0])
    return own[:1]


def find_layers(records: Records, reading: Reading) -> tuple[TextKeys, Sequence[Layer]]:
    options = reading.options
    found = _sample(records, options)
    keys = find_text_keys(found or [(record, {}) for record in records.peek(50)], options)
    paths = dict.fromkeys(path for _, lists in found for path in lists)
    if options.text_only:
        return keys, [
            Layer(path, SpanFields(None, None, None)) for path in paths if is_span_key(path[-1])
        ]
    layers = [layer for path in paths if (layer := _layer(path, found, keys, options))]
    for name in listed(options.spans_key):
        if not any(is_named(layer.path, name) for layer in layers):
            _check_absent_key(name, records, found)
    return keys, _chosen(layers, found, reading)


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
