"""Views of a sentence, and the vote that joins their predictions."""
