"""What `tagloom tag` does, with a spaCy pipeline on every core.

python -m benchmarks.tagging_spacy PIPELINE LINES OUTPUT
"""

import json
import os
import sys
from pathlib import Path

import spacy


def main(pipeline: str, source: str, target: str) -> None:
    tagger = spacy.load(pipeline)
    with (
        Path(source).open(encoding="utf-8") as lines,
        Path(target).open("w", encoding="utf-8") as out,
    ):
        texts = (line.rstrip("\n") for line in lines)
        for each in tagger.pipe(texts, batch_size=256, n_process=len(os.sched_getaffinity(0))):
            spans = [(span.start_char, span.end_char, span.label_) for span in each.ents]
            out.write(json.dumps({"text": each.text, "spans": spans}, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
