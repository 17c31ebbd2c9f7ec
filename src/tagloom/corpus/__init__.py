"""A labelled corpus: how it is prepared, checked, and divided into rounds."""
