"""A cautious guess at a corpus's language, which picks the segmenter and the encoder.

Terse plant logs have few function words and fool statistical detectors, so text in plain
Latin letters is English unless another language's function words clearly win.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

UNDETERMINED = "und"
_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")
_SAMPLE_CHARACTERS = 100_000
_CHARACTERS_PER_TEXT = 10_000
_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
_HAN = re.compile("[一-鿿]")
_WORD = re.compile(r"[^\W\d_]+")
FUNCTION_WORDS = {
    "en": "the of and to in was is for on with that at by were from",
    "es": "de la el en y que los del se las por con una para al",
    "nl": "de het van een en dat op te niet zijn voor met ook aan werd",
    "de": "der die und das den von zu mit ist nicht im dem ein wurde auf",
    "fr": "de la le les et des du un une est dans pour que au sur",
    "it": "di il la che e del della un per con non una è nel sono",
    "pt": "de o que e do da em um com não uma os dos para foi",
}


@lru_cache
def checked_language(language: str) -> str:
    """`auto`, or the code without its region: `ja-JP` is `ja`."""
    if language == "auto":
        return language
    found = _CODE.fullmatch(language.lower())
    if not found or found[1] in ("jp", "jpn"):
        raise TagloomError(
            tr(
                "{language!r} is not a language code. Use auto, or one such as en, es or ja.",
                language=language,
            )
        )
    return found[1]


def settled_language(language: str, texts: Iterable[str]) -> str:
    return detect_language(texts) if language == "auto" else language


def _sample(texts: Iterable[str]) -> str:
    parts, size = [], 0
    for text in texts:
        parts.append(text[:_CHARACTERS_PER_TEXT])
        size += len(parts[-1]) + 1
        if size >= _SAMPLE_CHARACTERS:
            break
    return "\n".join(parts)


def detect_language(texts: Iterable[str]) -> str:
    """A language code from the first texts, or `und` where none stands out."""
    sample = _sample(texts)
    words = _WORD.findall(sample.lower())
    letters = "".join(words)
    kana, han = len(_KANA.findall(sample)), len(_HAN.findall(sample))
    if kana + han > 0.1 * len(letters):
        # A few lines of Japanese may be all kanji; a page of it never is.
        return "ja" if kana >= 0.02 * han or han < 200 else "zh"
    counts = Counter(words)
    hits = {
        language: sum(counts[word] for word in common.split())
        for language, common in FUNCTION_WORDS.items()
    }
    best = max(hits, key=hits.__getitem__)
    if hits[best] >= max(3, 0.08 * len(words)):
        return best
    plain = len(letters.encode("ascii", "ignore"))
    return "en" if plain >= 0.98 * len(letters) else UNDETERMINED
