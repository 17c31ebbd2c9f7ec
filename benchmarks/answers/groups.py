"""How much the largest suggested groups cover, and how many sampled joins are right.

python -m benchmarks.answers.groups --corpora FOLDER --work FOLDER

The rules were written from the first 900 training notices and the first 3,500 work orders. The
joins are sampled from wordings that those lack. `labels/joins.json` has the verdicts on them, by a
hash of each join. They are model-labelled: a language model judged each, and no person checked it.
A join that has no verdict is printed.

A plain join is right if both wordings name the same thing or event, so that an engineer would
count them as one. A broad one is right if the wording is a case of what its group's name says.
"""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import typer

from benchmarks.answers.archives import Corpora, Work, tagged_file
from tagloom.answers.grouping import suggested_rows
from tagloom.answers.groups.meaning import SentenceEncoder, usual_encoder
from tagloom.answers.groups.sheet import mark_of
from tagloom.answers.opening import Source
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import SPLITS, Document, with_only

TOP = SAMPLED = 100
VERDICTS = Path(__file__).with_name("labels") / "joins.json"


def wordings_in(documents: list[Document]) -> Counter[tuple[str, str]]:
    return Counter(
        (s.label, d.text[s.start : s.end]) for d in documents for s in d.spans_or_guesses
    )


def measure(name: str, file: Path, seen: int) -> None:
    documents, verdicts = read_corpus(file).documents, json.loads(VERDICTS.read_text())
    wordings = wordings_in(documents)
    known = {(label, text.lower()) for label, text in wordings_in(documents[:seen])}
    covered = sum(count for _, count in wordings.most_common(TOP)) / wordings.total()
    print(f"{name}: the top {TOP} wordings cover {covered:.1%} of {wordings.total():,} mentions")
    with Source.plain(file).opened() as archive:
        encoder = SentenceEncoder(usual_encoder(archive.about.language))
        for is_broad in (False, True):
            archive.regroup([])
            rows = list(suggested_rows(archive, set(), encoder, is_broad=is_broad))
            archive.regroup([row.entry for row in rows])
            covered = archive.database.value(
                f"""SELECT sum(mentions) FROM (
                    SELECT count(*) AS mentions FROM spans GROUP BY phrase ORDER BY 1 DESC
                    LIMIT {TOP}
                )"""
            )
            joins = [
                r.entry
                for r in rows
                if r.why and (r.entry.label, r.entry.term.lower()) not in known
            ]
            sample = random.Random(0).sample(joins, min(SAMPLED, len(joins)))
            marks = [mark_of(*sorted((each.term, each.preferred))) for each in sample]
            for mark, each in zip(marks, sample, strict=True):
                if mark not in verdicts:
                    print(f"  {mark} {each.term} -> {each.preferred}")
            print(
                f"{name}{' --broad' * is_broad}: the top {TOP} groups cover "
                f"{covered / wordings.total():.1%}; {sum(verdicts.get(each, 0) for each in marks)} "
                f"of {len(sample)} joins are right"
            )


def main(corpora: Corpora, work: Work) -> None:
    folder = corpora / "ja_car_recall/causal"
    notices = [each for split in SPLITS for each in read_corpus(folder / split).documents]
    arguments = with_only({"Argument"}, notices)
    write_corpus(work / "arguments.jsonl", (replace(d, id=n) for n, d in enumerate(arguments)))
    measure("ja_car_recall", work / "arguments.jsonl", 900)
    measure("excavator_orders", tagged_file(work, "excavator_orders"), 3_500)


if __name__ == "__main__":
    typer.run(main)
