"""How like a model's labelled text another text is: in its script, and in its words."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tagloom.core.stored import Stored
from tagloom.core.translation import marked
from tagloom.text.cleaning import cleaned
from tagloom.text.document import Document
from tagloom.text.language import FUNCTION_WORDS

LATIN, JAPANESE = marked("Latin"), marked("Japanese or Chinese")
UTF_16 = "UTF-16"  # which, read as UTF-8, has a NUL beside each letter
KNOWN_SHARE = 0.1  # of the labelled text's letters. Japanese always has a few Latin ones.
FIRST_CHARACTERS = 2_000  # of a record, which are enough to judge it
MOST_TERMS = 1_500
LEAST_DOCUMENTS = 2  # that a usual term is in
# Text is unlike the labelled text if it has under this part of the expected share of usual terms.
LEAST_FAMILIARITY = 0.6
LEAST_TERMS, ENOUGH_TERMS = 300, 200_000  # to judge that on

_SENTENCES_A_DOCUMENT = 20
_JAPANESE_BLOCKS = ("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC")
_LETTERS = re.compile(r"[^\W\d_]")
_ASCII_LETTERS = re.compile("[A-Za-z]")
# A term is a word of three letters or more or, where words have no spaces, two kanji or katakana.
_TERM = re.compile(r"(?=([ァ-ー一-鿿]{2}))|\b([^\W\d_ぁ-鿿]{3,})\b")
_EVERYDAY = frozenset(" ".join(FUNCTION_WORDS.values()).split())


@lru_cache(maxsize=16_384)
def _script_of(letter: str) -> str:
    block = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "?").partition(" ")[0]
    return JAPANESE if block in _JAPANESE_BLOCKS else block.title()


def scripts_in(text: str) -> Counter[str]:
    """Its letters by script. A Japanese character says about as much as three letters."""
    if text.isascii():
        return Counter({LATIN: len(_ASCII_LETTERS.findall(text))})
    counts = Counter(map(_script_of, _LETTERS.findall(text)))
    counts[JAPANESE] *= 3
    return counts


def _terms_in(text: str) -> list[int]:
    """As hashes, so that a model does not list its text's words."""
    found = (pair or word for pair, word in _TERM.findall(cleaned(text).text.lower()))
    return [zlib.crc32(each.encode()) for each in found if each not in _EVERYDAY]


class Profile(Stored):
    """Of the labelled text."""

    scripts: list[str]
    terms: list[int]  # the usual ones
    share: float  # of a new document's terms, that those are expected to be

    @classmethod
    def of_documents(cls, documents: Iterable[Document]) -> "Profile":
        """A long document counts as several, since one file may hold all the records."""
        texts = [
            each.text[run[0].start : run[-1].end]
            for each in documents
            for at in range(0, len(each.sentences or ()), _SENTENCES_A_DOCUMENT)
            for run in [(each.sentences or ())[at : at + _SENTENCES_A_DOCUMENT]]
        ]
        letters = sum((scripts_in(cleaned(each).text) for each in texts), Counter[str]())
        by_text = list(map(_terms_in, texts))
        spread = Counter(term for terms in by_text for term in dict.fromkeys(terms))
        usual = {term: n for term, n in spread.most_common(MOST_TERMS) if n >= LEAST_DOCUMENTS}
        # A document's own use of a term must not count towards its being usual.
        hits = sum(usual.get(term, 0) > LEAST_DOCUMENTS for terms in by_text for term in terms)
        return cls(
            scripts=sorted(s for s, n in letters.items() if n >= KNOWN_SHARE * letters.total()),
            terms=sorted(usual),
            share=round(hits / max(1, sum(map(len, by_text))), 4),
        )


@dataclass
class Likeness:
    """Counts over the records of an archive. With no profile, every text passes."""

    profile: Profile | None
    records: int = 0  # that have letters
    strange: Counter[str] = field(default_factory=Counter)  # records, by their unknown script
    terms: int = 0
    usual_terms: int = 0

    @cached_property
    def _usual(self) -> frozenset[int]:
        return frozenset(self.profile.terms if self.profile else ())

    def strange_script(self, text: str) -> str | None:
        """The text's main script, if most of its letters are in scripts that the model lacks."""
        known = self.profile.scripts if self.profile else ()
        if known and 3 * text.count("\0") > len(text):
            return UTF_16
        if not known or (LATIN in known and text.isascii()):
            return None
        letters = scripts_in(cleaned(text[:FIRST_CHARACTERS]).text)
        unknown = Counter({script: n for script, n in letters.items() if script not in known})
        return unknown.most_common(1)[0][0] if 2 * unknown.total() > letters.total() else None

    def see(self, texts: Iterable[str]) -> None:
        for text in filter(_LETTERS.search, texts if self.profile else ()):
            self.records += 1
            if script := self.strange_script(text):
                self.strange[script] += 1
            # Ever fewer records are sampled, so a long archive costs little and all of it counts.
            if self.records % (1 + (4 * self.terms // ENOUGH_TERMS) ** 2) == 0:
                terms = _terms_in(text[:FIRST_CHARACTERS])
                self.terms += len(terms)
                self.usual_terms += sum(map(self._usual.__contains__, terms))

    @property
    def is_mostly_strange(self) -> bool:
        return 2 * self.strange.total() > self.records

    @property
    def usual_share(self) -> float:
        return self.usual_terms / max(1, self.terms)

    @property
    def is_unlike(self) -> bool:
        expected = self.profile.share if self.profile else 0.0
        is_rare = self.terms >= LEAST_TERMS and self.usual_share < LEAST_FAMILIARITY * expected
        return is_rare or self.is_mostly_strange
