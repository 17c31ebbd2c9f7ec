"""Whether more labels are worth it: F against the amount of labelled text."""
