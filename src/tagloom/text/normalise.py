"""What the encoder sees of a word. Stored text is never changed."""

import unicodedata


def normalise_word(word: str) -> str:
    """Fold half-width kana, full-width digits, ㈱ and ℃ into the forms that vocabularies hold."""
    return word if word.isascii() else unicodedata.normalize("NFKC", word)
