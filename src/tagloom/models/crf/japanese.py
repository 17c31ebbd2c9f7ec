"""Parts of speech for Japanese, which come from the words alone, in training and tagging alike."""

import logging
from collections.abc import Iterable
from itertools import accumulate, pairwise

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.text.breaks import japanese_parts_of_speech
from tagloom.text.document import Sentence
from tagloom.text.language import detect_language


def parts_of_speech(sentence: Sentence) -> list[str]:
    """MeCab reads the sentence whole, so a cut at a span's edge does not give the span away."""
    gaps = [*(end < start for (_, end), (start, _) in pairwise(sentence.offsets)), False]
    # A file of tokens may have spaces between Japanese words, where new text will have none.
    spaced = [
        word + " " if gap and word[-1].isascii() else word
        for word, gap in zip(sentence.words, gaps, strict=True)
    ]
    return japanese_parts_of_speech("".join(spaced), accumulate(map(len, spaced[:-1]), initial=0))


def can_be_analysed(sentences: Iterable[Sentence]) -> bool:
    """Whether the text is Japanese, and MeCab is there. A file of tokens can train without it."""
    if detect_language(" ".join(sentence.words) for sentence in sentences) != "ja":
        return False
    try:
        japanese_parts_of_speech("", ())
    except TagloomError as error:
        logging.getLogger("tagloom").warning(
            tr("The CRF has no parts of speech. {error}", error=error)
        )
        return False
    return True
