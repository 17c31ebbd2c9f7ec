"""One reader or writer for each corpus format."""
