"""Reads and writes corpora.

A file is read in four steps. `containers` turns its bytes into records, rows or lines. `detect`
looks at a sample of those, and proposes a `Mapping`, which says where the text and the labels are.
`mapping` applies it, and its `DocumentBuilder` makes each document. Then `guard` refuses what may
have been misread. A labelling tool's own format needs no detection, and has a reader in `tools`.
"""
