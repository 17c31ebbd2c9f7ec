"""The query layer. Every count that Tagloom shows of an archive comes from here."""
