"""The CRFsuite tagger."""
