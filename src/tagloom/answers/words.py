"""The words inside spans, to count where whole phrases seldom repeat."""

import re
from dataclasses import replace

from tagloom.text.document import Document, sentences_of
from tagloom.text.language import FUNCTION_WORDS
from tagloom.text.segment import segment

_MORE_ENGLISH = "a an is are be been has had have it its as or but not into out up off over"
_GRAMMAR = {code: set(words.split()) for code, words in FUNCTION_WORDS.items()}
_GRAMMAR["en"] |= set(_MORE_ENGLISH.split())
_TELLING = re.compile(r"[^\W\d_ぁ-ゖ]")  # a letter; words of hiragana alone are mostly grammar


def by_word(document: Document, language: str) -> Document:
    """The document with a span for each telling word of its spans."""
    if not (spans := document.spans_or_guesses):
        return document
    words = {
        span.at(span.start + start, span.start + end)
        for span in spans
        for phrase in [Document(0, document.text[span.start : span.end])]
        for sentence in sentences_of([segment(phrase, language)])
        for word, (start, end) in zip(sentence.words, sentence.offsets, strict=True)
        if _TELLING.search(word) and word.lower() not in _GRAMMAR.get(language, ())
    }
    # A span's words all have its id, so no relation can tell them apart.
    if document.is_guessed:
        return replace(document, guesses=tuple(sorted(words)), relations=None)
    return replace(document, spans=tuple(words), relations=None)
