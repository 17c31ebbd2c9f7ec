"""A document as models read it: the words of its cleaned view, each at its place in the text.

Training text and new text are cut by the same rules, whatever tokens their files gave.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from tagloom.text.affixes import Affixes
from tagloom.text.breaks import has_word_splitter
from tagloom.text.cleaning import cleaned
from tagloom.text.document import Document, Sentence
from tagloom.text.language import checked_language, settled_language
from tagloom.text.segment import joined_across, sentences_in

CLEANING = 1  # the version of these rules, which a saved model records
_IN_CAPITALS = 0.75  # of a sentence's words that have letters


def as_read(
    document: Document,
    language: str,
    affixes: Affixes | None = None,
    *,
    respect_spans: bool = False,
) -> Document:
    """As `segment`, but of a file's own sentences only their ends are kept."""
    spans = document.spans if respect_spans and document.spans else ()
    language = settled_language(checked_language(language), [document.text])
    given = document.sentences and joined_across(document.sentences, spans)
    if given is None:
        found = sentences_in(cleaned(document.text), language, affixes, spans)
    elif given and has_word_splitter(language):
        ends = [each.end for each in given]
        cut = sentences_in(cleaned(document.text), language, affixes, spans, ends)
        found = [_with_source(each, given[_place(ends, each.start)]) for each in cut]
    else:
        found = list(given)
    return document.with_sentences(tuple(map(_out_of_capitals, found)))


def _place(ends: Sequence[int], offset: int) -> int:
    return min(bisect_right(ends, offset), len(ends) - 1)


def _with_source(sentence: Sentence, given: Sentence) -> Sentence:
    """Each word takes the line and the part of speech of the file's token that it is in."""
    if sentence.offsets == given.offsets:
        return replace(given, words=sentence.words)
    ends = [end for _, end in given.offsets]
    places = [_place(ends, start) for start, _ in sentence.offsets]
    pos = given.pos and tuple(given.pos[at] for at in places)
    tokens = tuple(given.tokens[at] if given.tokens else at for at in places)
    return replace(sentence, pos=pos, line=given.line, one_line=given.one_line, tokens=tokens)


def _out_of_capitals(sentence: Sentence) -> Sentence:
    """Such capitals say nothing of a word, and encoders know few words in them."""
    words = sentence.words
    if not (capitals := sum(map(str.isupper, words))):
        return sentence
    lettered = sum(word[0].isalpha() or word.isupper() for word in words)
    return in_lower_case(sentence) if capitals >= _IN_CAPITALS * lettered else sentence


def in_lower_case(sentence: Sentence) -> Sentence:
    return replace(sentence, words=tuple(map(str.lower, sentence.words)))


def is_caseless(words: Sequence[str]) -> bool:
    """Whether it has letters in lower case, and no capital."""
    return "".join(words).islower()


def leans_on_case(words: Sequence[str]) -> bool:
    """Whether it has a capital that might mark a name. Models learn from a copy without it."""
    return words[0][0].isupper() and any(word[0].isupper() for word in words[1:])
