"""Which keys of a record hold its text and its tokens."""

from collections.abc import Mapping, Sequence

from tagloom.formats.clues import ADDRESS, is_token_key, role_of, text_rank, whole_number
from tagloom.formats.containers.key_paths import KeyPath, is_named, paths_in, value_at
from tagloom.formats.containers.records import Record
from tagloom.formats.mapping.mappings import SpanLists
from tagloom.formats.mapping.span_items import Item
from tagloom.formats.mapping.text_choice import candidates_in, question, sure_text
from tagloom.formats.mapping.tokens import aligned
from tagloom.formats.mapping.word_lists import are_tags, sentences_in
from tagloom.formats.options import ReadOptions

Found = Sequence[tuple[Record, Mapping[KeyPath, list[Item]]]]  # records, with their lists of spans

_PLACES = ("start", "end", "range")


def _quotes(item: Item, text: str) -> list[str]:
    """A span with no offsets is a phrase, whatever its fields are called."""
    strings = {key: value for key, value in item.items() if isinstance(value, str)}
    named = [value for key, value in strings.items() if role_of(key) == "quote"]
    return named or [v for v in strings.values() if len(strings) == len(item) and v != text]


def _fit(text: object, lists: Mapping[KeyPath, list[Item]]) -> tuple[int, int]:
    """How many of the spans quote this text, and how many end inside it."""
    items = [item for each in lists.values() for item in each]
    if not isinstance(text, str):
        return 0, 0
    quoted = sum(any(quote in text for quote in _quotes(item, text)) for item in items)
    ends = [
        max(
            (whole_number(v) or 0 for k, v in i.items() if role_of(k) in _PLACES or k.isdecimal()),
            default=0,
        )
        for i in items
    ]
    return quoted, sum(end <= len(text) for end in ends)


def find_text_keys(sample: Found, options: ReadOptions) -> SpanLists:
    """A mapping with no lists yet. The text is the string that the spans fit best."""
    strings: dict[KeyPath, int] = {}
    word_lists: dict[KeyPath, int] = {}
    for record, lists in sample[:50]:
        for path, value in paths_in(record.fields):
            if any(path[: len(spans)] == spans for spans in lists):
                continue
            if isinstance(value, str) or (value is None and options.text_key):
                strings[path] = strings.get(path, 0) + len(value or "")
            elif (sentences := sentences_in(value)) and not are_tags(value):
                word_lists[path] = word_lists.get(path, 0) + sum(map(len, sentences))
    tokens = max(word_lists, key=lambda p: (is_token_key(p[-1]), word_lists[p]), default=None)
    first = sample[0][0]
    candidates = [
        each for each in candidates_in(r.fields for r, _ in sample[:50]) if each.path in strings
    ]
    if name := options.text_key:
        named = [path for path in (*word_lists, *strings) if is_named(path, name)]
        named = [path for path in named if ".".join(path) == name] or named
        if not named:
            raise question(*first.place, candidates, name)
        if named[0] in word_lists:
            return SpanLists(None, named[0])
        strings = {path: strings[path] for path in named}

    spans = sum(len(items) for _, lists in sample[:50] for items in lists.values())
    support = {}
    for path in strings:
        fits = [_fit(value_at(record.fields, path), lists) for record, lists in sample[:50]]
        support[path] = sum(quoted for quoted, _ in fits), sum(inside for _, inside in fits)

    def rank(path: KeyPath) -> tuple[object, ...]:
        quoted, inside = support[path]
        return (
            quoted,
            text_rank(path[-1]) > 0 and inside > 0,
            # Where no string can be the text, a file's name leads to the right refusal.
            inside * 2 > spans,
            inside * 2 <= spans and bool(ADDRESS.fullmatch(str(value_at(first.fields, path)))),
            inside,
            text_rank(path[-1]),
            strings[path],
        )

    text = max(strings, key=rank, default=None)
    has_name = bool(text and (name or text_rank(text[-1])))
    if (
        tokens
        and not is_token_key(tokens[-1])
        and (has_name or strings.get(text or (), 0) > 4 * word_lists[tokens])
    ):
        tokens = None
    if text and tokens:
        pairs = [
            (value_at(r.fields, text), sentences_in(value_at(r.fields, tokens))) for r, _ in sample
        ]
        if all(not words or (isinstance(t, str) and aligned(t, words)) for t, words in pairs):
            return SpanLists(text, tokens)
        # The tokens are not the text's own, so the offsets count in one or the other.
        most = max(sum(map(len, words or ())) for _, words in pairs)
        fit = all(_fit("x" * most, each)[1] == sum(map(len, each.values())) for _, each in sample)
        is_wanted = name and (options.text_only or not spans)
        if not is_wanted and (fit or not has_name):
            return SpanLists(None, tokens)
    elif tokens:
        return SpanLists(None, tokens)
    if text is None:
        raise question(*first.place, candidates)
    rivals = [c for c in candidates if c.path in support and support[c.path] >= support[text]]
    if rivals[1:] and support[text] != (0, 0):  # the spans fit another key at least as well
        text = sure_text(rivals, *first.place).path
    return SpanLists(text, None)
