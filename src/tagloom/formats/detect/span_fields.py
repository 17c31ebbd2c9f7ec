"""Which of a span's fields are its start, end and label, by their names or else their values."""

from collections.abc import Sequence
from itertools import combinations

from tagloom.formats.clues import LABEL_WORDS, Role, role_of, whole_number, words_of
from tagloom.formats.mapping.mappings import SpanFields
from tagloom.formats.mapping.span_items import BROKEN, GROUP, KEY_LABEL, LINE, Item, is_range
from tagloom.formats.mapping.span_lists import plain

_TOKEN_WORDS = frozenset({"token", "tokens", "tok", "word"})


def names_tokens(name: str) -> bool:
    return bool(_TOKEN_WORDS & words_of(name))


def _named(names: Sequence[str], *roles: Role) -> str | None:
    """Characters come before tokens, and a span's own field before that of what holds it."""
    found = [name for name in names if role_of(name) in roles]
    return min(found, key=lambda n: (names_tokens(n), -n.count(".")), default=None)


def _quote_field(
    names: Sequence[str], pairs: Sequence[tuple[Item, str]], least: float
) -> str | None:
    def share(name: str) -> float:
        quotes = [(item.get(name), text) for item, text in pairs]
        return sum(isinstance(q, str) and plain(q) in text for q, text in quotes) / len(pairs)

    shares = {name: share(name) for name in names if role_of(name) not in ("label", "id")}
    fitting = [name for name in shares if shares[name] >= least or role_of(name) == "quote"]
    return max(fitting, key=lambda name: (shares[name], role_of(name) == "quote"), default=None)


def _label_field(names: Sequence[str], items: Sequence[Item]) -> str | None:
    def rank(name: str) -> tuple[int, int, int]:
        words = words_of(name)
        by_name = next((at for at, word in enumerate(LABEL_WORDS) if word in words), 10)
        by_name -= role_of(name) == "label" or "entity" in words
        is_number = all(whole_number(item.get(name)) is not None for item in items)
        return (is_number, by_name, len({str(item.get(name)) for item in items}))

    return KEY_LABEL if KEY_LABEL in names else min(names, key=rank, default=None)


def _ordered_pair(numbers: Sequence[str], items: Sequence[Item]) -> tuple[str | None, str | None]:
    for start, end in combinations([n for n in numbers[:10] if not role_of(n)], 2):
        pairs = ((whole_number(item.get(start)), whole_number(item.get(end))) for item in items)
        if all((first or 0) <= (last or 0) for first, last in pairs):
            return start, end
    return None, None


def find_fields(pairs: Sequence[tuple[Item, str]], given: Sequence[str]) -> SpanFields:
    """From a sample of spans, each with its text made `plain`. The user may have `given` them."""
    items = [item for item, _ in pairs]
    values: dict[str, list[object]] = {}
    for item in items:
        for name, value in item.items():
            if value not in (None, "") and name not in (LINE, BROKEN):
                values.setdefault(name, []).append(value)

    def mostly(name: str, count: int) -> bool:
        return count * 2 > len(values[name])

    numbers = [n for n in values if mostly(n, sum(whole_number(v) is not None for v in values[n]))]
    ranges = [name for name in values if mostly(name, sum(map(is_range, values[name])))]
    texts = [n for n in values if isinstance(values[n][0], str | tuple) and n not in ranges]
    start = _named(numbers, "start") or _named(numbers, "range")
    if (offset := _named(numbers, "range")) and offset.count(".") > (start or "").count("."):
        start = offset
    end = _named(numbers, "end") or _named(numbers, "length")
    if not (start and end):
        start, end = _named(ranges, "range") or next(iter(ranges), None), None
    if not start:
        start, end = _ordered_pair([name for name in numbers if name != GROUP], items)
    if given:
        spelt = {name.casefold(): name for name in values}
        spelt |= {name.rpartition(".")[2].casefold(): name for name in values}
        given = [spelt.get(name.casefold(), name) for name in given]
        start, end = (given[0], given[1]) if len(given) == 3 else (None, None)
        if len(given) == 2 and given[0] in ranges:
            start = given[0]
    others = [name for name in texts if name not in (start, end, *given[-1:])]
    quote = given[0] if given and not start else _quote_field(others, pairs, 0.8 if start else 0.4)
    labels = [n for n in others if n != quote and n not in numbers and role_of(n) != "id"]
    labels += [name for name in numbers if role_of(name) == "label" or name.isdecimal()]
    labels = [name for name in labels if name not in (start, end, quote)]
    if quote and not labels and not given and role_of(quote) != "quote":
        labels = [quote]  # a label that happens to be in the text
        quote = None
    return SpanFields(
        start,
        end,
        given[-1] if given else _label_field(labels, items),
        quote,
        _named(list(values), "score"),
        _named(numbers, "sentence"),
        end_is_length=role_of(end or "") == "length",
        is_index_list=start in ranges
        and any(isinstance(each, tuple) and len(each) != 2 for each in values[start or ""]),
    )
