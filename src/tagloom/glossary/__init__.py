"""A user's list of terms, as evidence for the taggers."""
